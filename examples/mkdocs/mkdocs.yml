# First: warpscope course build ../course --out docs/warpscope
site_name: GPU programming
use_directory_urls: false
theme:
  name: mkdocs
  highlightjs: false
extra_javascript:
  - warpscope/embed.js
  - outcomes.js
nav:
  - Week 1: index.md
  - Homework: homework.md

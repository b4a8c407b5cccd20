"""A report as a cell's output, with the live window folded away below it."""

import html
import os
import re
import sys
from pathlib import Path

from warpscope._errors import InputError
from warpscope._window import FRAME_STYLE, Setup, page_with

#: One copy beside the notebook serves all its cells, and Jupyter's own server sends it.
PAGE_NAME = "warpscope-window.html"
#: Of what is saved with a cell for its window.
MAX_FRAGMENT_CHARACTERS = 100_000

# Three times, to outweigh the notebook's own rules for tables and headings.
_SCOPE = ".warpscope" * 3
_STYLE = f"""
{_SCOPE}{{font:14px/1.45 system-ui,sans-serif;color:#1b1f24;background:#fff;color-scheme:light;
max-width:none;margin:0;padding:.5rem 1rem}}
{_SCOPE} h1{{font-size:1.15rem;margin:.3rem 0}}{_SCOPE} h2{{font-size:1rem;margin:.8rem 0 .3rem}}
{_SCOPE} summary{{cursor:pointer;color:#0072b2;font-weight:600;padding:.3rem 0}}"""


def _scoped(style: str) -> str:
    def scope(rule: re.Match[str]) -> str:
        return ",".join(f"{_SCOPE} {selector.strip()}" for selector in rule[1].split(",")) + "{"

    return re.sub(r"([^{}]+)\{", scope, style)


def _notebook_folder() -> Path | None:
    """Where a Jupyter kernel started, which is the notebook's folder. None anywhere else."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not hasattr(shell, "kernel") or "google.colab" in sys.modules:
        return None
    return None if "VSCODE_PID" in os.environ else Path(shell.starting_dir)


def _window_html(setup: Setup) -> str:
    try:
        fragment = setup.fragment()
    except InputError as error:
        return f"<p class='note'>There is no live window: {html.escape(str(error))}.</p>"
    elsewhere = "<p class='note'>For the live window, call <code>.window()</code> on this.</p>"
    folder = _notebook_folder()
    if folder is None or len(fragment) > MAX_FRAGMENT_CHARACTERS:
        return elsewhere
    # Jupyter rewrites a frame's address and would spoil a fragment, so its name carries that.
    page, path = page_with("name").encode(), folder / PAGE_NAME
    try:
        if not path.exists() or path.read_bytes() != page:
            path.write_bytes(page)
    except OSError:
        return elsewhere
    return (
        "<details><summary>Live window</summary>"
        f"<iframe title='Warpscope' loading='lazy' style='{FRAME_STYLE}' name='{fragment}' "
        f"src='{PAGE_NAME}'></iframe></details>"
    )


def output_html(body: str, setup: Setup | None, style: str = "") -> str:
    # MathJax would take the text between two dollar signs for a formula.
    return (
        "<div class='warpscope tex2jax_ignore mathjax_ignore'>"
        f"<style>{_SCOPE} :where(:not(svg,svg *)){{all:revert}}{_scoped(style)}{_STYLE}</style>"
        f"{body}{'' if setup is None else _window_html(setup)}</div>"
    )


def report_html(page: str, setup: Setup) -> str:
    """`page` is the command line's, whose first section has the findings."""
    head, _, body = page.removesuffix("</html>\n").partition("</style>")
    headline, findings, *sections = body.split("<h2>")
    rest = "".join(f"<h2>{section}" for section in sections)
    folded = f"<details><summary>Figures and source</summary>{rest}</details>" if rest else ""
    return output_html(f"{headline}<h2>{findings}{folded}", setup, head.partition("<style>")[2])

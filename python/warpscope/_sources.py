"""Source text that is in no file."""

import linecache
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from warpscope._errors import ArgumentError

_PTX_START = re.compile(r"\ufeff?(?:\s|//[^\n]*|/\*.*?\*/)*+\.(?:version|target)\b", re.DOTALL)


def is_ptx(source: str) -> bool:
    return _PTX_START.match(source) is not None


def with_source(options: Mapping[str, Any], name: str, source: str) -> dict[str, Any]:
    if not isinstance(source, str):
        raise ArgumentError(f"the source must be a string, not {type(source).__name__}")
    if not name.endswith((".cu", ".cuh", ".cpp", ".cc", ".c", ".ptx", ".toml")):
        raise ArgumentError(f"name says what kind of source it is, as 'k.cu' does, unlike {name!r}")
    return {**options, "files": {**options["files"], name: source.encode()}}


def cells_among(paths: Iterable[str]) -> dict[str, bytes]:
    """The text of those that Python knows and the disk does not, such as a notebook's cells."""
    cells = [path for path in paths if path in linecache.cache and not os.path.exists(path)]
    texts = {path: "".join(linecache.getlines(path)) for path in cells}
    return {path: text.encode(errors="replace") for path, text in texts.items() if text}

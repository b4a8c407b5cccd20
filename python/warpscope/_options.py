"""The keyword options of `run`, `compile` and a launch."""

import operator
import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from warpscope._errors import ArgumentError
from warpscope._native import unknown_name

FilePath: TypeAlias = str | os.PathLike[str]


class LaunchOptions(TypedDict, total=False):
    scheduler: str
    seed: int
    threads: int | None
    max_cycles: int | None
    functional: bool
    sample: bool
    check: bool
    forgive_reads: bool
    explain: bool
    echo: bool


class CompileOptions(LaunchOptions, total=False):
    gpu: FilePath
    settings: Mapping[str, object]
    compiler_flags: str | Sequence[str]
    keep_branches: bool
    files: Mapping[str, str | bytes]


class RunOptions(CompileOptions, total=False):
    args: str | Sequence[object]
    stdin: str | bytes
    readable: Sequence[FilePath]
    more_sources: Sequence[FilePath]
    ptx: FilePath | None
    timed: str | None
    max_host_steps: int | None
    dump: Sequence[str]


def whole_number(value: Any, what: str, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or getattr(value, "ndim", 0) != 0:
        raise ArgumentError(f"{what} must be an integer, not {type(value).__name__}")
    number = operator.index(value)
    if not least <= number <= most:
        raise ArgumentError(f"{what} must be from {least} to {most}, not {number}")
    return number


def _require(value: Any, what: str, kind: Any, described: str) -> Any:
    if not isinstance(value, kind):
        raise ArgumentError(f"{what} must be {described}, not {type(value).__name__}")
    return value


def _flag(value: Any, what: str) -> bool:
    return bool(value if value in (True, False) else _require(value, what, bool, "True or False"))


def _text(value: Any, what: str) -> str:
    return os.fsdecode(_require(value, what, str | os.PathLike, "a string"))


def _bytes(value: Any, what: str) -> bytes:
    data = _require(value, what, str | bytes | bytearray, "a string or bytes")
    return data.encode() if isinstance(data, str) else bytes(data)


def _texts(value: Any, what: str) -> list[str]:
    return [
        _text(each, f"each of {what}") for each in _require(value, what, list | tuple, "a list")
    ]


def _words(value: Any, what: str) -> list[str]:
    if isinstance(value, str):
        return shlex.split(value)
    return [str(word) for word in _require(value, what, list | tuple, "a string or a list")]


def _settings(value: Any, what: str) -> list[str]:
    return [
        f"{key}={str(own).lower() if isinstance(own, bool) else own}"
        for key, own in _require(value, what, Mapping, "a dict").items()
    ]


def _files(value: Any, what: str) -> dict[str, bytes]:
    return {
        _text(path, f"each name in {what}"): _bytes(contents, f"{what}[{path!r}]")
        for path, contents in _require(value, what, Mapping, "a dict").items()
    }


def _number(least: int, most: int) -> Callable[[Any, str], int]:
    return lambda value, what: whole_number(value, what, least, most)


# Each option's default, and what checks and converts a value.
_OPTIONS: dict[str, tuple[object, Callable[[Any, str], object]]] = {
    "scheduler": ("gto", _text),
    "seed": (1, _number(0, 2**64 - 1)),
    "threads": (None, _number(1, 1024)),
    "max_cycles": (None, _number(1, 2**63 - 1)),
    "functional": (False, _flag),
    "sample": (False, _flag),
    "check": (False, _flag),
    "forgive_reads": (False, _flag),
    "explain": (False, _flag),
    "echo": (False, _flag),
    "gpu": ("rtx3090", _text),
    "settings": ((), _settings),
    "compiler_flags": ((), _words),
    "keep_branches": (False, _flag),
    "files": ({}, _files),
    "args": ((), _words),
    "stdin": (b"", _bytes),
    "readable": ((), _texts),
    "more_sources": ((), _texts),
    "ptx": (None, _text),
    "timed": (None, _text),
    "max_host_steps": (None, _number(1, 2**63 - 1)),
    "dump": ((), _texts),
}


def resolve(
    given: Mapping[str, object], allowed: type, earlier: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """Every option, as python/native/request.cpp reads them. `allowed` is a type above."""
    options = {key: default for key, (default, _) in _OPTIONS.items()} | dict(earlier or {})
    for key, value in given.items():
        if key in allowed.__annotations__:
            default, convert = _OPTIONS[key]
            options[key] = None if value is None and default is None else convert(value, key)
        elif key in CompileOptions.__annotations__:
            raise ArgumentError(f"{key} is an option of warpscope.compile, and not of a launch")
        elif key in _OPTIONS:
            raise ArgumentError(f"{key} is an option of warpscope.run alone")
        else:
            raise ArgumentError(unknown_name("option", key, list(allowed.__annotations__)))
    if options["explain"] and options["functional"]:
        raise ArgumentError("a functional run has no time to explain; leave out one of the two")
    return options

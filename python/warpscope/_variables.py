"""A module's variables, which are all of a GPU that lasts from one launch to the next."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from warpscope._arguments import Arguments
from warpscope._errors import ArgumentError, InputError
from warpscope._jobs import finish
from warpscope._layouts import layout_from
from warpscope._native import BUFFER_NUMBER_SHIFT, Compiled, Job, unknown_name


class _UnknownVariable(InputError, KeyError):
    __str__ = InputError.__str__


class Variables(Mapping[str, NDArray[Any]]):
    """Each is an array of the variable's own type and shape, or of bytes if the source is PTX."""

    def __init__(
        self, compiled: Compiled, description: Mapping[str, Any], options: Mapping[str, Any]
    ) -> None:
        self._memory: list[NDArray[np.uint8]] = []
        self._arrays: dict[str, list[NDArray[Any]]] = {}
        self._retired = 0
        self._bytes: int = sum(size for _, _, size in description["variables"])
        if not description["variables"]:
            return
        # One variable may start as the address of another, which only loading tells.
        job = Job(compiled, "", {**options, "functional": True, "explain": False})
        finish(job, is_echoed=False)
        layouts = description["layouts"]
        for (symbol, name, size), at in zip(description["variables"], job.variables(), strict=True):
            memory = np.frombuffer(bytearray(job.read(at, size)), np.uint8)
            self._memory.append(memory)
            if layouts is None:
                self._arrays.setdefault(name, []).append(memory)
            elif symbol in layouts["variables"]:
                name, described = layouts["variables"][symbol]
                is_typed = described.get("bytes") == size
                array = (
                    np.ndarray((), layout_from(described).dtype(), memory) if is_typed else memory
                )
                self._arrays.setdefault(name, []).append(array)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            known = unknown_name("variable", str(name), list(self._arrays))
            raise _UnknownVariable(f"{known} (one that no kernel uses is left out)")
        if len(self._arrays[name]) > 1:
            raise InputError(f"several variables are called '{name}'; rename all but one")
        return self._arrays[name][0]

    def __setitem__(self, name: str, value: ArrayLike) -> None:
        """Copies values in. It refuses those that would change by more than a float's rounding."""
        array = self[name]
        given = np.asarray(value)
        kinds = "biuf" if array.dtype.kind == "f" else "biu"
        if given.dtype != array.dtype and (
            given.dtype.kind not in kinds or array.dtype.kind == "V"
        ):
            raise ArgumentError(f"'{name}' holds {array.dtype}, and cannot take {given.dtype}")
        if given.shape not in ((), array.shape):
            raise ArgumentError(f"'{name}' has the shape {array.shape}, not {given.shape}")
        with np.errstate(over="ignore"):
            converted = given.astype(array.dtype)
        if array.dtype.kind == "f":
            fits = np.array_equal(np.isinf(converted), np.isinf(given))
        else:
            fits = given.dtype == array.dtype or np.array_equal(converted, given)
        if not fits:
            raise ArgumentError(f"'{name}' holds {array.dtype}, which one of the values overflows")
        array[...] = converted

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<variables {', '.join(self)}>"

    def _send(self, job: Job) -> None:
        for address, memory in zip(job.variables(), self._memory, strict=True):
            job.write(address, memory)
        for _ in range(self._retired):
            job.retire("memory of an earlier launch")

    def _fetch(self, job: Job, arguments: Arguments) -> None:
        for address, memory in zip(job.variables(), self._memory, strict=True):
            memory[:] = np.frombuffer(job.read(address, memory.size), np.uint8)
        # Buffers are numbered in turn, and the heap comes last. If a pointer to one of this
        # launch's has been kept, later launches skip its number, so that it leads to a fault and
        # not into another array.
        first, count = len(self._memory) + self._retired + 1, arguments.buffer_count + 1
        for memory in (*self._memory, *arguments.possible_pointers()):
            numbers = memory[: memory.size // 8 * 8].view(np.uint64) >> BUFFER_NUMBER_SHIFT
            if ((numbers >= first) & (numbers < first + count)).any():
                self._retired += count
                return

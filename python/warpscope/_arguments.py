"""A launch's arguments on their way to the GPU, and its arrays on their way back."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from warpscope._errors import ArgumentError
from warpscope._layouts import Field, Label
from warpscope._native import Job


@dataclasses.dataclass
class _Pointed:
    """An array that one of the parameters points to."""

    label: Label
    offset: int
    memory: NDArray[np.uint8]
    start: int
    may_hold_pointers: bool


@dataclasses.dataclass
class _Buffer:
    """Arrays that overlap share one, so that a kernel sees them as it would on a card."""

    arrays: list[_Pointed]
    start: int
    end: int
    address: int = 0

    def part(self, array: _Pointed) -> slice:
        return slice(array.start - self.start, array.start - self.start + array.memory.size)

    def contents(self) -> NDArray[np.uint8]:
        if len(self.arrays) == 1:
            return self.arrays[0].memory
        whole = np.empty(self.end - self.start, np.uint8)
        for array in self.arrays:
            whole[self.part(array)] = array.memory
        return whole

    def check_read_only(self, after: NDArray[np.uint8]) -> None:
        for array in self.arrays:
            if array.memory.flags.writeable:
                continue
            changed = after != self.contents()
            for other in self.arrays:
                if other.memory.flags.writeable:
                    changed[self.part(other)] = False
            if changed[self.part(array)].any():
                raise ArgumentError(f"{array.label} is read-only, and the kernel changed it")


class Arguments:
    def __init__(
        self, kernel: str, parameters: Sequence[Field], size: int, values: Sequence[object]
    ) -> None:
        if len(values) != len(parameters):
            count = f"{len(parameters)} argument{'' if len(parameters) == 1 else 's'}"
            raise ArgumentError(f"'{kernel}' takes {count}, not {len(values)}")
        self.bytes = bytearray(size)
        self._arrays: list[_Pointed] = []
        for number, (parameter, value) in enumerate(zip(parameters, values, strict=True), 1):
            label = Label(kernel, parameter.name or str(number))
            parameter.layout.write(value, self, parameter.offset, label)

        self._buffers: list[_Buffer] = []
        for array in sorted(self._arrays, key=lambda own: own.start):
            if not self._buffers or array.start >= self._buffers[-1].end or not array.memory.size:
                self._buffers.append(_Buffer([], array.start, array.start))
            self._buffers[-1].arrays.append(array)
            self._buffers[-1].end = max(self._buffers[-1].end, array.start + array.memory.size)
        # Where the host put them must not change a cycle count.
        for buffer in self._buffers:
            buffer.arrays.sort(key=lambda own: own.offset)
        self._buffers.sort(key=lambda own: own.arrays[0].offset)

    def put(self, offset: int, data: bytes) -> None:
        self.bytes[offset : offset + len(data)] = data

    def point(self, offset: int, array: NDArray[Any], label: Label) -> None:
        memory = array.ravel(order="A").view(np.uint8)
        is_wide = array.itemsize >= 8 and array.dtype.kind in "uiV"
        # An empty array lies nowhere, and so within no other.
        start = memory.ctypes.data if memory.size else 0
        self._arrays.append(_Pointed(label, offset, memory, start, is_wide))

    @property
    def array_bytes(self) -> int:
        return sum(buffer.end - buffer.start for buffer in self._buffers)

    @property
    def buffer_count(self) -> int:
        return len(self._buffers)

    def possible_pointers(self) -> list[NDArray[np.uint8]]:
        return [array.memory for array in self._arrays if array.may_hold_pointers]

    def send(self, job: Job) -> None:
        for buffer in self._buffers:
            paths = [array.label.path for array in buffer.arrays]
            name = " and ".join(f"argument {own}" if own[0].isdigit() else own for own in paths)
            buffer.address = job.allocate(name, buffer.end - buffer.start)
            job.write(buffer.address, buffer.contents())
            for array in buffer.arrays:
                address = buffer.address + buffer.part(array).start
                self.put(array.offset, address.to_bytes(8, "little"))

    def fetch(self, job: Job) -> None:
        """Changes every array, or none."""
        ends = [
            (buffer, np.frombuffer(job.read(buffer.address, buffer.end - buffer.start), np.uint8))
            for buffer in self._buffers
        ]
        for buffer, after in ends:
            buffer.check_read_only(after)
        for buffer, after in ends:
            for array in buffer.arrays:
                # A mapped file stays clean unless the kernel changed it.
                own = after[buffer.part(array)]
                if array.memory.flags.writeable and not np.array_equal(array.memory, own):
                    array.memory[:] = own

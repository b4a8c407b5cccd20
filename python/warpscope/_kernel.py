"""A kernel, and the shape of its launch."""

import functools
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeAlias, Unpack

from warpscope._errors import ArgumentError
from warpscope._jobs import finish
from warpscope._native import Job
from warpscope._numba import NumbaSymbol
from warpscope._options import LaunchOptions, resolve, whole_number
from warpscope._result import Result
from warpscope._sources import cells_among
from warpscope._window import MAX_BYTES, Setup

if TYPE_CHECKING:
    from warpscope._layouts import Field
    from warpscope._module import Module

Sizes: TypeAlias = SupportsIndex | Sequence[SupportsIndex]

_LARGEST = 2**32 - 1
_CAPTURE = "launch.wscap"


def _sizes(given: Sizes, what: str) -> list[int]:
    sizes = list(given) if isinstance(given, Sequence) else [given]
    if not 1 <= len(sizes) <= 3:
        raise ArgumentError(f"the {what} takes one to three sizes, not {len(sizes)}")
    whole = [whole_number(size, f"each size of the {what}", 1, _LARGEST) for size in sizes]
    return [*whole, 1, 1][:3]


class Kernel:
    """`kernel[grid, block](arguments)` launches it. A third index is dynamic shared bytes."""

    def __init__(self, module: "Module", index: int, description: Mapping[str, Any]) -> None:
        self._module = module
        self._index = index
        self._description = description
        #: As in the PTX.
        self.symbol: str = description["symbol"]
        self._numba = NumbaSymbol.parse(self.symbol)
        #: As in the source.
        self.name: str = self._numba.name if self._numba else description["name"]
        #: Of each thread.
        self.registers: int = description["registers"]
        #: Of each block, without the dynamic part.
        self.shared_bytes: int = description["shared_bytes"]

    @functools.cached_property
    def _parameters(self) -> "list[Field]":
        from warpscope._signatures import from_cuda, from_numba, from_ptx

        slots = self._description["parameters"]
        if (declared := self._declared()) is not None:
            return from_cuda(declared, slots)
        return from_numba(self._numba, slots) if self._numba else from_ptx(slots)

    def _declared(self) -> Any:
        layouts = self._module._description["layouts"]
        return None if layouts is None else layouts["kernels"][self.symbol]

    def __getitem__(self, shape: tuple[Sizes, Sizes] | tuple[Sizes, Sizes, int]) -> "Launcher":
        if not isinstance(shape, tuple) or len(shape) not in (2, 3):
            raise ArgumentError(
                f"write {self.name}[grid, block], or {self.name}[grid, block, shared_bytes]. "
                "There is no index for a stream"
            )
        return Launcher(self, *shape)

    def __call__(self, *arguments: object) -> NoReturn:
        raise ArgumentError(f"give the launch a shape, as in {self.name}[blocks, threads](...)")

    def __str__(self) -> str:
        declared = self._declared()
        if declared is None:
            return self.name
        return (
            f"{self.name}({', '.join(f'''{own['spelling']} {name}''' for name, own in declared)})"
        )

    def __repr__(self) -> str:
        return f"<warpscope.Kernel {self}>"


class Launcher:
    """A kernel with a grid and a block. Calling it launches, and waits for the end."""

    def __init__(self, kernel: Kernel, grid: Sizes, block: Sizes, shared_bytes: int = 0) -> None:
        self._kernel = kernel
        self._grid = _sizes(grid, "grid")
        self._block = _sizes(block, "block")
        self._shared_bytes = whole_number(shared_bytes, "the shared bytes", 0, _LARGEST)

    def __call__(
        self,
        *arguments: object,
        cluster: Sizes | None = None,
        registers: int | None = None,
        **options: Unpack[LaunchOptions],
    ) -> Result:
        """Arrays change in place, and only if the launch ends well."""
        from warpscope._arguments import Arguments

        kernel, module = self._kernel, self._kernel._module
        chosen = resolve(options, LaunchOptions, module._options)
        # A finding on the launch's shape names the line of Python that chose it.
        caller = sys._getframe(1)
        file, line = caller.f_code.co_filename, caller.f_lineno
        chosen["files"] = cells_among([file]) | chosen["files"]
        packed = Arguments(
            kernel.name, kernel._parameters, kernel._description["parameter_bytes"], arguments
        )

        job = Job(module._compiled, kernel.name, chosen)
        module.variables._send(job)
        packed.send(job)
        job.launch(
            kernel._index,
            self._grid,
            self._block,
            None if cluster is None else _sizes(cluster, "cluster"),
            self._shared_bytes,
            None if registers is None else whole_number(registers, "registers", 1, 65535),
            bytes(packed.bytes),
            file.encode(errors="replace").decode(),
            line,
        )
        reports = finish(job, chosen["echo"])
        packed.fetch(job)
        module.variables._fetch(job, packed)
        job.release()

        gpus = {path: data for path, data in module._setup.files.items() if path.endswith(".toml")}
        is_small = packed.array_bytes + module.variables._bytes <= MAX_BYTES
        setup = Setup(_CAPTURE, chosen, {**gpus, _CAPTURE: None}, job if is_small else None)
        return Result(reports, setup)

"""Compiled CUDA C or PTX, and finding its kernels by name."""

import functools
import html
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from warpscope._errors import ArgumentError, InputError
from warpscope._kernel import Kernel
from warpscope._native import Compiled, unknown_name, with_plain_values
from warpscope._notebook import output_html
from warpscope._options import CompileOptions, FilePath, resolve
from warpscope._sources import cells_among, is_ptx, with_source
from warpscope._window import Setup, Window

if TYPE_CHECKING:
    from warpscope._variables import Variables


def compile(
    source: FilePath,
    *,
    name: str | None = None,
    instances: Sequence[str] = (),
    **options: Unpack[CompileOptions],
) -> "Module":
    """Compiles CUDA C or PTX for a GPU.

    `source` is the text, which messages call `name`, or else a file's path. `instances` names
    those of its templates to compile, such as "scale<float, 4>". The options of a launch that are
    given here are the defaults of each launch.
    """
    chosen = resolve({"echo": True, **options}, CompileOptions)
    if not isinstance(source, str | os.PathLike):
        raise ArgumentError(f"the source must be a string or a path, not {type(source).__name__}")
    if isinstance(source, os.PathLike) or re.fullmatch(r"[^\n;{]+\.(cu|cuh|cpp|ptx)", source):
        path = os.fspath(source)
    else:
        path = name or ("source.ptx" if is_ptx(source) else "source.cu")
        chosen = with_source(chosen, path, source)
    if not instances:
        return Module(path, chosen)
    if isinstance(instances, str) or path.endswith(".ptx"):
        raise ArgumentError("instances must be a list, and is for CUDA C alone")
    # As under nvcc, a template is compiled once host code names it.
    uses = "".join(f"    {{ auto kernel = &{instance}; }}\n" for instance in instances)
    wrapper = f'#include "{path}"\nvoid warpscope_instances() {{\n{uses}}}\n'
    return Module("warpscope_instances.cu", with_source(chosen, "warpscope_instances.cu", wrapper))


class _UnknownKernel(InputError, AttributeError):
    pass


def _plain(name: str) -> str:
    return with_plain_values(name).replace(" ", "")


class Module:
    """Kernels, as `module.name` or `module["name"]`, and the variables that they share."""

    def __init__(self, path: str, options: Mapping[str, Any]) -> None:
        self._compiled = Compiled(path, options)
        self._description = json.loads(self._compiled.description)
        self._setup = Setup(path, options, self._compiled.files_read())
        cells = cells_among(self._description["files"])
        self._options = {**options, "files": cells | options["files"]}
        #: Every kernel, in the order of the source.
        self.kernels = [
            Kernel(self, index, kernel) for index, kernel in enumerate(self._description["kernels"])
        ]
        for remark in self._description["remarks"] if options["echo"] else ():
            print(remark, file=sys.stderr)

    @property
    def ptx(self) -> str:
        return self._compiled.ptx

    @functools.cached_property
    def variables(self) -> "Variables":
        """Its `__device__` and `__constant__` variables, as arrays that last between launches."""
        from warpscope._variables import Variables

        return Variables(self._compiled, self._description, self._options)

    def window(self) -> Window:
        """The source in the live window, whose form launches a kernel."""
        if self._description["layouts"] is None:
            raise InputError("the window cannot launch PTX. Use .window() of a launch's result")
        return Window(self._setup)

    def __getitem__(self, name: str) -> Kernel:
        if not isinstance(name, str):
            raise ArgumentError("name a kernel first, as in module.scale[blocks, threads](a, n)")
        # A symbol wins, then a whole name, then one without its namespace or template arguments.
        wanted = "::" + _plain(name)
        names = {kernel: "::" + _plain(kernel.name) for kernel in self.kernels}
        for found in (
            [kernel for kernel in names if kernel.symbol == name],
            [kernel for kernel, own in names.items() if own == wanted],
            [kernel for kernel, own in names.items() if own.endswith(wanted)],
            [kernel for kernel, own in names.items() if own.partition("<")[0].endswith(wanted)],
        ):
            if len(found) == 1:
                return found[0]
            if found:
                differ = len({kernel.name for kernel in found}) == len(found)
                keys = [f"module[{(own.name if differ else own.symbol)!r}]" for own in found]
                raise _UnknownKernel(f"'{name}' names {len(keys)} kernels: {', '.join(keys)}")
        bare = name.partition("<")[0].rpartition("::")[2]
        for template in (self._description["layouts"] or {}).get("templates", ()):
            if template.partition("<")[0] == bare:
                raise _UnknownKernel(
                    f"{template} is a template. Name each instance that you need, as in "
                    f'compile(source, instances=["{name if "<" in name else name + "<...>"}"])'
                )
        raise _UnknownKernel(unknown_name("kernel", name, [own.name for own in self.kernels]))

    def __getattr__(self, name: str) -> Kernel:
        if "kernels" not in vars(self):
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        names = (kernel.name.partition("<")[0].rpartition("::")[2] for kernel in self.kernels)
        return [*super().__dir__(), *names]

    def __repr__(self) -> str:
        names = ", ".join(kernel.name for kernel in self.kernels) or "no kernel"
        return f"<warpscope.Module for {self._options['gpu']}: {names}>"

    def _repr_html_(self) -> str:
        items = "".join(f"<li><code>{html.escape(str(own))}</code></li>" for own in self.kernels)
        body = (
            f"<h1>Compiled for {html.escape(self._options['gpu'])}</h1><ul>{items}</ul>"
            "<p>Launch a kernel with <code>module.kernel[blocks, threads](arguments)</code>. "
            "<code>%%warpscope --as module</code> gives a cell's module that name.</p>"
        )
        return output_html(body, self._setup if self._description["layouts"] else None)

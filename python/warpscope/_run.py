"""Running an example, a program, a workload or a capture."""

import os
from typing import Unpack

from warpscope._errors import ArgumentError, InputError
from warpscope._jobs import finish
from warpscope._native import Job
from warpscope._options import FilePath, RunOptions, resolve
from warpscope._result import Result
from warpscope._sources import is_ptx, with_source
from warpscope._window import Setup


def run(
    input: FilePath | None = None,
    *,
    source: str | None = None,
    name: str = "source.cu",
    **options: Unpack[RunOptions],
) -> Result:
    """Does what `warpscope run` does.

    `input` is an example's name, or the path of a program, a workload or a capture. Or `source`
    is the text of a program with a `main`, which messages call `name`.
    """
    chosen = resolve(options, RunOptions)
    if (input is None) == (source is None):
        raise ArgumentError("give either an example or a file, or source=")
    path = name if input is None else os.fspath(input)
    if "\n" in path or ("{" in path and not os.path.exists(path)):
        raise ArgumentError("the first argument names an example or a file; give text as source=")
    if path.endswith(".ptx") or (source is not None and is_ptx(source)):
        raise InputError("PTX does not say how to launch its kernels. Give it to warpscope.compile")
    if source is not None:
        chosen = with_source(chosen, name, source)

    job = Job(path, chosen)
    dumps = {buffer: job.buffer(buffer) for buffer in chosen["dump"]}
    reports = finish(job, chosen["echo"])
    result = Result(reports, Setup(path, chosen, job.files_read()))
    result.files = job.files_written()
    if dumps:
        from warpscope._layouts import array_of

        result.buffers = {
            buffer: array_of(job.read(address, size), element)
            for buffer, (address, size, element) in dumps.items()
        }
    return result

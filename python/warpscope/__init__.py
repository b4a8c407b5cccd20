"""Warpscope, a cycle-level GPU simulator.

`run` runs an example or a whole program. `compile` gives kernels to launch on NumPy arrays.
In a notebook, `%load_ext warpscope` adds the cell magic `%%warpscope`.
"""

from typing import TYPE_CHECKING

from warpscope._errors import (
    ArgumentError,
    CheckFault,
    CompileError,
    Error,
    Fault,
    InputError,
    NoMainError,
)
from warpscope._kernel import Kernel, Launcher
from warpscope._module import Module, compile
from warpscope._native import VERSION
from warpscope._result import Finding, Result
from warpscope._run import run
from warpscope._tables import table
from warpscope._window import Window

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__: str = VERSION
__all__ = [
    "ArgumentError",
    "CheckFault",
    "CompileError",
    "Error",
    "Fault",
    "Finding",
    "InputError",
    "Kernel",
    "Launcher",
    "Module",
    "NoMainError",
    "Result",
    "Window",
    "compile",
    "run",
    "table",
]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """What `%load_ext warpscope` calls."""
    from warpscope._magic import register

    register(shell)

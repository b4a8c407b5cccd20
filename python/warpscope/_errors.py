"""The exceptions. python/native/interpreter.cpp raises them by name."""


class Error(Exception):
    """Whatever Warpscope refuses or stops. As a string it is what the command line prints."""

    kind = "error"

    def __init__(
        self, text: str, message: str = "", file: str = "", line: int = 0, column: int = 0
    ) -> None:
        super().__init__(text.removeprefix("warpscope: error: "))
        self.message = message or text
        self.file = file or None
        self.line = line or None
        self.column = column or None


class InputError(Error, ValueError):
    """Bad input, or a launch that cannot fit."""

    kind = "input"


class CompileError(InputError):
    """Errors in CUDA C. The attributes are those of the first."""

    kind = "compile"


class NoMainError(InputError):
    """CUDA C that was given to `run`, and has nothing to launch its kernels."""


class ArgumentError(InputError, TypeError):
    """A value that a kernel's parameter, a variable or an option cannot take."""

    kind = "argument"


class Fault(Error):
    """A kernel or host code faulted, deadlocked or hit a limit."""

    kind = "fault"


class CheckFault(Fault):
    """A race, an uninitialised read or a divergent barrier, found with `check=True`."""

    kind = "check"

"""The name and the argument types that Numba writes into a kernel's symbol."""

import dataclasses
import re
from typing import Self, TypeAlias

#: A name and its template arguments, such as ("Array", [("f32", []), 1, ("C", []), ...]).
NumbaType: TypeAlias = tuple[str, "list[NumbaType | int]"]

_NUMBERS = {
    "b": "bool",
    "h": "u8",
    "a": "i8",
    "t": "u16",
    "s": "i16",
    "j": "u32",
    "i": "i32",
    "y": "u64",
    "x": "i64",
    "Dh": "f16",
    "f": "f32",
    "d": "f64",
}


class _Reader:
    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, pattern: str) -> str | None:
        found = re.match(pattern, self.rest)
        self.rest = self.rest[found.end() :] if found else self.rest
        return found[0] if found else None

    def identifier(self) -> str:
        length = int(self.take(r"\d+") or "")
        name, self.rest = self.rest[:length], self.rest[length:]
        return name

    def type(self) -> NumbaType:
        if code := self.take("|".join(_NUMBERS)):
            return _NUMBERS[code], []
        name = self.identifier()
        arguments: list[NumbaType | int] = []
        if self.take("I"):
            while not self.take("E"):
                number = self.take(r"Li\d+E")
                arguments.append(int(number[2:-1]) if number else self.type())
        return name, arguments


@dataclasses.dataclass(frozen=True)
class NumbaSymbol:
    name: str
    #: None if one of them could not be read.
    types: list[NumbaType] | None

    @classmethod
    def parse(cls, symbol: str) -> Self | None:
        """None for the symbol of any other compiler, which has no tag such as `B2v1`."""
        reader, name = _Reader(symbol), ""
        if not reader.take("_ZN"):
            return None
        while reader.rest[:1].isdigit():
            name = reader.identifier()
        if not re.match(r"B\d+v\d+B\d", reader.rest):
            return None
        types = []
        try:
            while reader.take("B"):
                reader.identifier()
            reader.take("E")
            while reader.rest:
                types.append(reader.type())
        except ValueError:
            return cls(name, None)
        return cls(name, types)

"""A kernel's parameters, from what each kind of compiler says of them.

A slot is the offset, the size and the kind of one parameter of the PTX.
"""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from warpscope._errors import InputError
from warpscope._layouts import (
    NUMBERS,
    Bits,
    Field,
    Layout,
    NumbaArray,
    Number,
    Pointer,
    Struct,
    Word,
    layout_from,
)
from warpscope._numba import NumbaSymbol, NumbaType

Slot: TypeAlias = tuple[int, int, str]


def from_cuda(declared: Sequence[tuple[str, Any]], slots: Sequence[Slot]) -> list[Field]:
    return [
        Field(name, offset, layout_from(described))
        for (name, described), (offset, _, _) in zip(declared, slots, strict=True)
    ]


def from_ptx(slots: Sequence[Slot]) -> list[Field]:
    def layout(size: int, kind: str) -> Layout:
        if kind == "real":
            return Number(f"f{8 * size}")
        return Word(size) if kind == "integer" else Bits(size)

    return [Field("", offset, layout(size, kind)) for offset, size, kind in slots]


def _number(name: str) -> Number:
    """Raises LookupError for any other type."""
    name = {"float16": "f16", "complex64": "c64", "complex128": "c128"}.get(name, name)
    name = name.replace("uint", "u").replace("int", "i").replace("float", "f")
    NUMBERS[name]
    return Number(name)


def _numba_field(numba_type: NumbaType | int, slots: Iterator[Slot]) -> Field:
    """Numba gives each number within an argument a parameter of its own."""
    layout: Layout
    match numba_type:
        case ("Array", [(str(element), []), int(dimensions), (str(order), []), *_]):
            layout, count = NumbaArray(_number(element), dimensions, order), 5 + 2 * dimensions
        case ("UniTuple", [element_type, int(length)]):
            return _numba_field(("Tuple", [element_type] * length), slots)
        case ("Tuple", list(members)):
            fields = [_numba_field(member, slots) for member in members]
            return Field("", 0, Struct("a tuple", 0, fields))
        case (str(name), []) if name.endswith("_2a"):
            layout, count = Pointer(_number(name.removesuffix("_2a"))), 1
        case (str(name), []):
            layout, count = _number(name), 2 if name.startswith("complex") else 1
        case _:
            raise LookupError
    own = [next(slots) for _ in range(count)]
    if own[-1][0] + own[-1][1] - own[0][0] != layout.size:
        raise LookupError
    return Field("", own[0][0], layout)


def from_numba(symbol: NumbaSymbol, slots: Sequence[Slot]) -> list[Field]:
    left = iter(slots)
    try:
        fields = [_numba_field(each, left) for each in symbol.types or ()]
    except (LookupError, StopIteration):
        fields = None
    if fields is None or symbol.types is None or next(left, None) is not None:
        raise InputError(
            f"'{symbol.name}' has an argument of a Numba type that cannot be passed. Numbers, "
            "arrays of numbers, pointers to numbers and tuples of those can"
        )
    return fields

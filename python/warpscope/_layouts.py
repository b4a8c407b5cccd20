"""The types of parameters and variables: which Python values each takes, and as what bytes."""

import dataclasses
import math
import numbers
import struct
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from warpscope._errors import ArgumentError
from warpscope._options import whole_number

#: NumPy's name for each kind of number. It has none of its own for bfloat16.
NUMBERS = {
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    "c64": "complex64",
    "c128": "complex128",
    "bool": "bool",
    "char": "int8",
    "bf16": "V2",
}

#: The offset and the dtype of each number within an element.
Leaves: TypeAlias = list[tuple[int, np.dtype[Any]]]


class Target(Protocol):
    """The bytes of a launch's parameters."""

    def put(self, offset: int, data: bytes) -> None: ...
    def point(self, offset: int, array: NDArray[Any], label: "Label") -> None: ...


@dataclasses.dataclass(frozen=True)
class Label:
    """What messages call an argument, or a part of one."""

    kernel: str
    path: str

    def __add__(self, part: str) -> "Label":
        return Label(self.kernel, self.path + part)

    def __str__(self) -> str:
        own = self.path if self.path[0].isdigit() else f"'{self.path}'"
        return f"argument {own} of '{self.kernel}'"


def _refusal(label: Label, wanted: str, value: object) -> ArgumentError:
    given = "an array" if isinstance(value, np.ndarray) else type(value).__name__
    return ArgumentError(f"{label} takes {wanted}, not {given}")


class Layout:
    size: int

    def dtype(self) -> np.dtype[Any]:
        return np.dtype((np.void, self.size))

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        raise NotImplementedError


@dataclasses.dataclass(frozen=True)
class Field:
    name: str
    offset: int
    layout: Layout


def _bfloat16_bytes(value: float) -> bytes:
    if math.isfinite(value):
        step = 2.0 ** (max(math.frexp(value)[1], -125) - 8)
        value = math.copysign(round(value / step) * step, value)
    return struct.pack("<f", value)[2:]


class Number(Layout):
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.size = np.dtype(NUMBERS[kind]).itemsize

    def dtype(self) -> np.dtype[Any]:
        # ml_dtypes adds this name when it is imported.
        is_known = self.kind == "bf16" and "bfloat16" in np.sctypeDict
        return np.dtype("bfloat16" if is_known else NUMBERS[self.kind])

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        if isinstance(value, np.generic) and value.dtype.name in ("bool", "bfloat16"):
            value = value.item()
        if self.kind in ("c64", "c128"):
            if not isinstance(value, numbers.Complex):
                raise _refusal(label, "a number", value)
            part = Number(f"f{4 * self.size}")
            part.write(value.real, target, offset, label)
            part.write(value.imag, target, offset + part.size, label)
        elif self.kind.startswith(("f", "bf")):
            target.put(offset, self._real_bytes(value, label))
        else:
            limits = None if self.kind == "bool" else np.iinfo(self.dtype())
            least, most = (0, 1) if limits is None else (limits.min, limits.max)
            number = whole_number(value, str(label), least, most)
            target.put(offset, number.to_bytes(self.size, "little", signed=number < 0))

    def _real_bytes(self, value: Any, label: Label) -> bytes:
        if not isinstance(value, numbers.Real):
            raise _refusal(label, "a number", value)
        try:
            if self.kind == "bf16":
                return _bfloat16_bytes(float(value))
            return struct.pack("<" + self.dtype().char, float(value))
        except OverflowError:
            raise ArgumentError(f"{label} is {self.kind}, and cannot hold {value}") from None


def _leaves(dtype: np.dtype[Any], offset: int = 0) -> Leaves:
    if dtype.fields is not None:
        return [leaf for own, at, *_ in dtype.fields.values() for leaf in _leaves(own, offset + at)]
    if dtype.subdtype is not None or dtype.kind == "c":
        part = dtype.base if dtype.subdtype else np.dtype(f"f{dtype.itemsize // 2}")
        starts = range(offset, offset + dtype.itemsize, part.itemsize)
        return [leaf for at in starts for leaf in _leaves(part, at)]
    return [(offset, np.dtype("V2") if dtype.name == "bfloat16" else dtype)]


def _holds(element: Layout, given: np.dtype[Any]) -> bool:
    """Whether an array of `given` has each number where a pointer to `element` finds it."""
    if isinstance(element, Number) and element.kind == "char":
        return given.kind in "iuS" and given.itemsize == 1
    wanted, own = _leaves(element.dtype()), _leaves(given)
    if given.itemsize == element.size and sorted(own, key=lambda leaf: leaf[0]) == wanted:
        return True
    # Such as floats for a float4.
    plain = own[0][1] if own else given
    dense = [(at, plain) for at in range(0, element.size, plain.itemsize or 1)]
    return plain.itemsize == given.itemsize and wanted == dense


def _checked_array(value: Any, label: Label, orders: str = "C") -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray):
        raise ArgumentError(f"{label} is a masked array, and a kernel would not see the mask")
    if not isinstance(value, np.ndarray):
        raise _refusal(label, "a NumPy array", value)
    if value.dtype.hasobject or not all(own.isnative for _, own in _leaves(value.dtype)):
        raise ArgumentError(f"{label} has the dtype {value.dtype}, which a GPU cannot read")
    if not any(value.flags[f"{order}_CONTIGUOUS"] for order in orders):  # type: ignore[index]
        copier = "asfortranarray" if orders == "F" else "ascontiguousarray"
        raise ArgumentError(
            f"{label} is not {orders[0]}-contiguous, so the kernel would see other elements than "
            f"NumPy does. Pass a copy from numpy.{copier}"
        )
    return np.asarray(value)


def _check_elements(array: NDArray[Any], element: Layout, label: Label) -> None:
    if isinstance(element, Opaque) and array.dtype.itemsize == element.size:
        return
    if not _holds(element, array.dtype):
        raise ArgumentError(f"{label} takes an array of {element.dtype()}, not of {array.dtype}")


class Pointer(Layout):
    size = 8

    def __init__(self, element: Layout | None) -> None:
        while isinstance(element, Array):
            element = element.element
        self.element = element

    def dtype(self) -> np.dtype[Any]:
        return np.dtype(np.uint64)

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        if value is not None:
            array = _checked_array(value, label)
            if self.element is not None:
                _check_elements(array, self.element, label)
            target.point(offset, array, label)


class NumbaArray(Layout):
    """Two words for the host, the count, the item size, the data, the shape and the strides."""

    def __init__(self, element: Number, dimensions: int, order: str) -> None:
        self.element, self.dimensions = element, dimensions
        self.orders = "CF" if order == "A" else order
        self.size = 8 * (5 + 2 * dimensions)

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        array = _checked_array(value, label, self.orders)
        if (array.dtype, array.ndim) != (self.element.dtype(), self.dimensions):
            raise ArgumentError(
                f"{label} takes a {self.dimensions}-d array of {self.element.dtype()}, not a "
                f"{array.ndim}-d array of {array.dtype}"
            )
        words = (0, 0, array.size, array.itemsize, 0, *array.shape, *array.strides)
        target.put(offset, struct.pack(f"<{len(words)}q", *words))
        target.point(offset + 32, array, label)


class Array(Layout):
    def __init__(self, element: Layout, count: int) -> None:
        self.element, self.count = element, count
        self.size = element.size * count

    def dtype(self) -> np.dtype[Any]:
        inner = self.element.dtype()
        return np.dtype((inner.base, (self.count, *inner.shape)))

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        is_list = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
        if not is_list or len(value) != self.count:
            raise ArgumentError(f"{label} takes a list of {self.count} values")
        for index, own in enumerate(value):
            at = offset + index * self.element.size
            self.element.write(own, target, at, label + f"[{index}]")


class Struct(Layout):
    def __init__(self, spelling: str, size: int, fields: Sequence[Field]) -> None:
        self.spelling, self.size, self.fields = spelling, size, fields

    def dtype(self) -> np.dtype[Any]:
        return np.dtype(
            {
                "names": [field.name for field in self.fields],
                "formats": [field.layout.dtype() for field in self.fields],
                "offsets": [field.offset for field in self.fields],
                "itemsize": self.size,
            }
        )

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        names = [field.name for field in self.fields]
        if isinstance(value, np.void) and value.dtype.names is not None:
            value = {name: value[name] for name in value.dtype.names}
        if isinstance(value, Mapping) and value.keys() == set(names):
            value = [value[name] for name in names]
        if not isinstance(value, list | tuple) or len(value) != len(names):
            wanted = f"a tuple or a dict of {', '.join(names)}" if all(names) else len(names)
            raise ArgumentError(f"{label} is {self.spelling}, and takes {wanted}")
        for index, (field, own) in enumerate(zip(self.fields, value, strict=True)):
            part = f".{field.name}" if field.name else f"[{index}]"
            field.layout.write(own, target, offset + field.offset, label + part)


class Opaque(Layout):
    """A union, or a struct with bit-fields or virtual functions."""

    def __init__(self, size: int) -> None:
        self.size = size

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        data = value.tobytes() if isinstance(value, np.generic) else value
        if not isinstance(data, bytes) or len(data) != self.size:
            wanted = f"a NumPy scalar or bytes of size {self.size}, since its type is not known"
            raise _refusal(label, wanted, value)
        target.put(offset, data)


class Bits(Opaque):
    """A parameter to which PTX gives a size and no type. 2 might mean 2.0."""

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        if self.size == Pointer.size and (value is None or isinstance(value, np.ndarray)):
            Pointer(None).write(value, target, offset, label)
        else:
            super().write(value, target, offset, label)


class Word(Bits):
    """An integer of PTX, which may have either sign or be a pointer."""

    def write(self, value: Any, target: Target, offset: int, label: Label) -> None:
        is_pointer = self.size == Pointer.size and (value is None or isinstance(value, np.ndarray))
        # Compilers pass a half as a 16-bit integer.
        if is_pointer or (self.size == 2 and isinstance(value, np.float16)):
            super().write(value, target, offset, label)
            return
        half = 1 << (8 * self.size - 1)
        value = bool(value) if isinstance(value, np.bool_) else value
        number = whole_number(value, str(label), -half, 2 * half - 1)
        target.put(offset, number.to_bytes(self.size, "little", signed=number < 0))


def layout_from(described: Mapping[str, Any]) -> Layout:
    """From what python/native/layouts.cpp writes."""
    if "number" in described:
        return Number(described["number"])
    if "points_to" in described:
        is_sized = "bytes" in described["points_to"]
        return Pointer(layout_from(described["points_to"]) if is_sized else None)
    if "element" in described:
        return Array(layout_from(described["element"]), described["count"])
    if "fields" not in described:
        return Opaque(described.get("bytes", Pointer.size))
    fields: list[Field] = []
    for name, offset, inner in described["fields"]:
        layout = layout_from(inner)
        # The members of a base, or of a struct with no name, count as the struct's own.
        if not name and isinstance(layout, Struct):
            fields += [Field(own.name, offset + own.offset, own.layout) for own in layout.fields]
        else:
            fields.append(Field(name or f"at{offset}", offset, layout))
    if len({field.name for field in fields}) != len(fields):
        return Opaque(described["bytes"])
    return Struct(described["spelling"], described["bytes"], fields)


def array_of(data: bytes, kind: str) -> NDArray[Any]:
    return np.frombuffer(bytearray(data), Number(kind).dtype())

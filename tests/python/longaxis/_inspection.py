"""What the array API standard lets a program ask about dtypes, shapes and devices."""

import functools
from typing import NamedTuple

from . import _operators
from ._array import Array
from ._devices import device_count
from ._dtypes import FRACTION_BITS, DType
from ._library import MAX_RANK, Error
from ._types import DEVICE_KINDS, Device, Scalar

Kind = DType | str | tuple[DType | str, ...]
PREFIXES = {
    "bool": ("bool",),
    "signed integer": ("int",),
    "unsigned integer": ("uint",),
    "integral": ("int", "uint"),
    "real floating": ("float", "bfloat"),
    "complex floating": (),
    "numeric": ("int", "uint", "float", "bfloat"),
}


class IntegerInfo(NamedTuple):
    bits: int
    min: int
    max: int
    dtype: DType


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    min: float
    max: float
    smallest_normal: float
    dtype: DType


def _sample(like: Array | DType) -> Array:
    return _operators.zeros((), like.dtype if isinstance(like, Array) else like)


def iinfo(like: Array | DType, /) -> IntegerInfo:
    x = _sample(like)
    bits = 8 * x.itemsize
    lowest = -(1 << bits - 1) if isdtype(x.dtype, "signed integer") else 0
    return IntegerInfo(bits, lowest, lowest + (1 << bits) - 1, x.dtype)


def finfo(like: Array | DType, /) -> FloatInfo:
    x = _sample(like)
    bits, fraction = 8 * x.itemsize, FRACTION_BITS[x.dtype]
    exponent = (1 << bits - fraction - 2) - 1
    largest = (2 - 2.0**-fraction) * 2.0**exponent
    return FloatInfo(bits, 2.0**-fraction, -largest, largest, 2.0 ** (1 - exponent), x.dtype)


def isdtype(dtype: DType, kind: Kind) -> bool:
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    return dtype.name.startswith(PREFIXES[kind]) if isinstance(kind, str) else dtype == kind


def result_type(*arrays_and_dtypes: Array | DType | Scalar) -> DType:
    """Asks the library, by giving it operands of those types."""
    strong = [_sample(each) for each in arrays_and_dtypes if isinstance(each, Array | DType)]
    weak = [type(each)() for each in arrays_and_dtypes if isinstance(each, int | float)]
    either = functools.partial(_operators.where, _sample(DType.bool))
    return functools.reduce(either, weak, _operators.stack(strong)).dtype


def can_cast(from_: Array | DType, to: DType, /) -> bool:
    try:
        return result_type(from_, to) == to
    except Error:
        return False


def broadcast_shapes(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    views = [_operators.broadcast_to(_sample(DType.bool), shape) for shape in ((), *shapes)]
    return _operators.broadcast_arrays(views)[0].shape


class NamespaceInfo:
    def capabilities(self) -> dict[str, int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": MAX_RANK}

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return tuple(
            Device(kind, number) for kind in DEVICE_KINDS for number in range(device_count(kind))
        )

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType]:
        return {"real floating": DType.float64, "integral": DType.int64, "indexing": DType.int64}

    def dtypes(self, *, device: Device | None = None, kind: Kind | None = None) -> dict[str, DType]:
        """The standard's own, which has no half precision."""
        standard = (dtype for dtype in DType if not dtype.name.endswith("float16"))
        return {dtype.name: dtype for dtype in standard if kind is None or isdtype(dtype, kind)}

"""Turns Python values into lx_value and back. A number crosses whole or raises."""

import operator
from ctypes import c_int64, c_void_p
from typing import Any

from ._dtypes import DType
from ._library import NONE, CDevice, Content, CSubscript, Error, Kind, List, Range, Status, Value
from ._types import DEVICE_KINDS, Device, Scalar

INT64_MAX = 2**63 - 1
ORDERS = {"C": 0, "F": 1}


def int64(number: Any) -> int:
    whole = operator.index(number)
    if not NONE <= whole <= INT64_MAX:
        raise Error(Status.OVERFLOW, f"{whole} does not fit in int64")
    return whole


def dims(numbers: Any) -> List:
    listed = numbers if isinstance(numbers, tuple | list) else [numbers]
    return List.of(c_int64, [int64(number) for number in listed])


def chosen(name: str, word: str, words: tuple[str, ...]) -> int:
    if word not in words:
        raise Error(Status.INVALID_ARGUMENT, f"{name} is {word!r}, but must be one of {words}")
    return words.index(word)


def device_kind(kind: str) -> int:
    if kind not in DEVICE_KINDS:
        raise Error(Status.INVALID_ARGUMENT, f"a device's kind is 'cpu' or 'cuda', not {kind!r}")
    return DEVICE_KINDS.index(kind)


def to_c_device(device: Device) -> CDevice:
    if not -(2**31) <= device.number < 2**31:
        raise Error(Status.OVERFLOW, f"the device number {device.number} does not fit in int32")
    return CDevice(device_kind(device.kind), device.number)


def _range(bounds: slice) -> Range:
    # Bounds past the axis are clamped anyway, so clamping them here changes nothing.
    return Range(
        *(
            NONE if bound is None else max(-INT64_MAX, min(operator.index(bound), INT64_MAX))
            for bound in (bounds.start, bounds.stop, bounds.step)
        )
    )


def _subscript(subscript: Any) -> CSubscript:
    if isinstance(subscript, slice):
        return CSubscript(1, _range(subscript))
    if subscript is None:
        return CSubscript(2)
    if subscript is Ellipsis:
        return CSubscript(3)
    if isinstance(subscript, bool):
        raise TypeError("a bool is not a position")
    return CSubscript(0, Range(int64(subscript)))


def _by_python_type(value: Any) -> Value:
    if hasattr(value, "handle"):
        return Value(Kind.ARRAY, Content(array=value.handle))
    if isinstance(value, bool):
        return Value(Kind.BOOL, Content(integer=value))
    if isinstance(value, float):
        return Value(Kind.FLOAT, Content(real=value))
    if isinstance(value, slice):
        return Value(Kind.RANGE, Content(range=_range(value)))
    if isinstance(value, DType):
        return Value(Kind.INT, Content(integer=value.value))
    if isinstance(value, Device):
        return Value(Kind.DEVICE, Content(device=to_c_device(value)))
    if INT64_MAX < operator.index(value) < 2**64:
        return Value(Kind.UINT, Content(unsigned_integer=operator.index(value)))
    return Value(Kind.INT, Content(integer=int64(value)))


def to_value(kind: str, value: Any) -> Value:
    """`kind` is a type of the operator table."""
    if kind == "subscripts":
        subscripts = [_subscript(each) for each in (value if type(value) is tuple else [value])]
        return Value(Kind.SUBSCRIPTS, Content(list=List.of(CSubscript, subscripts)))
    if value is None:
        return Value(Kind.NONE)
    if kind in ("shape", "axes", "counts"):
        return Value(Kind.DIMS, Content(list=dims(value)))
    if kind in ("arrays", "index_arrays"):
        return Value(Kind.ARRAYS, Content(list=List.of(c_void_p, [x.handle for x in value])))
    if kind == "order" and value not in ORDERS:
        raise Error(Status.INVALID_ARGUMENT, f"order is {value!r}, but must be 'C' or 'F'")
    return _by_python_type(ORDERS[value] if kind == "order" else value)


def to_scalar(value: Value) -> Scalar:
    if value.kind == Kind.BOOL:
        return bool(value.content.integer)
    if value.kind == Kind.FLOAT:
        return float(value.content.real)
    return int(value.content.unsigned_integer if value.kind == Kind.UINT else value.content.integer)

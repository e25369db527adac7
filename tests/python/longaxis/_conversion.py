"""Arrays from Python's own values."""

import itertools
from ctypes import c_int64
from typing import Any

from . import _operators
from ._array import Array
from ._dtypes import DType
from ._library import Error, Status, check, library
from ._types import Device
from ._values import dims, to_value


def from_buffer(data: bytes, dtype: DType, shape: tuple[int, ...]) -> Array:
    """A copy of row-major bytes."""
    x = _operators.empty(shape, dtype=dtype)
    if len(data) != x.size * x.itemsize:
        raise Error(Status.INVALID_ARGUMENT, f"{len(data)} bytes do not fill {x}")
    check(library.lx_write(x.handle, 0, c_int64(0), c_int64(x.size), data))
    return x


def _from_lists(nested: Any, dtype: DType | None) -> Array:
    shape: list[int] = []
    elements = [nested]
    while elements and isinstance(elements[0], list | tuple):
        shape.append(len(elements[0]))
        if any(not isinstance(row, list | tuple) or len(row) != shape[-1] for row in elements):
            raise Error(Status.INVALID_ARGUMENT, "asarray: the lists are ragged")
        elements = [element for row in elements for element in row]
    elements = [each.item() if isinstance(each, Array) else each for each in elements]
    kinds = {type(element) for element in elements}
    inferred = DType.int64 if kinds and kinds <= {bool, int} else DType.float64
    x = _operators.empty(shape, dtype=dtype or (DType.bool if kinds == {bool} else inferred))
    for index, element in zip(itertools.product(*map(range, shape)), elements, strict=True):
        check(library.lx_set(x.handle, dims(index), to_value("scalar", element)))
    return x


def asarray(
    obj: Any, dtype: DType | None = None, device: Device | None = None, copy: bool | None = None
) -> Array:
    """An array of a scalar, of nested lists, or of another array."""
    given = obj if isinstance(obj, Array) else _from_lists(obj, dtype)
    x = given if dtype in (None, given.dtype) else _operators.astype(given, dtype or given.dtype)
    x = x if device in (None, x.device) else _operators.to_device(x, device or x.device)
    if copy is False and x is not obj:
        raise ValueError("asarray: copy is False, but a copy is needed")
    return _operators.astype(x, x.dtype) if copy and x is obj else x

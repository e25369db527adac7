"""The array object, and the call that every operator goes through."""

import ctypes
import importlib
import itertools
from collections.abc import Callable
from ctypes import c_bool, c_int32, c_int64, c_void_p
from typing import Any

from ._library import MAX_RANK, Argument, CDevice, Error, List, Status, Value, ask, check, library
from ._types import DEVICE_KINDS, Device, DType, Scalar
from ._values import dims, to_scalar, to_value


def invoke(name: str, *arguments: tuple[str, str, Any]) -> list["Array"]:
    """Each argument is its name, its type in the operator table, and its value."""
    packed = [Argument(key.encode(), to_value(kind, value)) for key, kind, value in arguments]
    listed = (Argument * len(packed))(*packed)
    results = ask(List, library.lx_invoke_list, name.encode(), listed, c_int64(len(packed)))
    handles = ctypes.cast(results.items, ctypes.POINTER(c_void_p))[: results.count]
    library.lx_free_arrays(results)
    return [Array(c_void_p(handle)) for handle in handles]


def _namespace() -> Any:
    # The generated operators import this module, so it reaches them late.
    return importlib.import_module("longaxis")


def _forward(name: str) -> Callable[["Array", Any], Any]:
    return lambda self, other: getattr(_namespace(), name)(self, other)


def _reflected(name: str) -> Callable[["Array", Any], Any]:
    return lambda self, other: getattr(_namespace(), name)(other, self)


def _in_place(name: str) -> Callable[["Array", Any], Any]:
    return lambda self, other: getattr(_namespace(), name)(self, other, out=self)


class Array:
    """Owns one handle."""

    def __init__(self, handle: c_void_p) -> None:
        self.handle = handle

    def __del__(self, release: Any = library.lx_release) -> None:
        release(self.handle)  # bound early, since globals may be gone at exit

    def _per_axis(self, function: Any) -> tuple[int, ...]:
        numbers = (c_int64 * MAX_RANK)()
        check(function(self.handle, numbers, c_int64(MAX_RANK)))
        return tuple(numbers[: self.ndim])

    @property
    def shape(self) -> tuple[int, ...]:
        return self._per_axis(library.lx_array_shape)

    @property
    def strides(self) -> tuple[int, ...]:
        """In elements."""
        return self._per_axis(library.lx_array_strides)

    @property
    def ndim(self) -> int:
        return int(ask(c_int64, library.lx_array_rank, self.handle).value)

    @property
    def size(self) -> int:
        return int(ask(c_int64, library.lx_array_size, self.handle).value)

    @property
    def dtype(self) -> DType:
        return DType(ask(c_int32, library.lx_array_dtype, self.handle).value)

    @property
    def itemsize(self) -> int:
        return int(ask(c_int64, library.lx_dtype_describe, self.dtype.value, None).value)

    @property
    def device(self) -> Device:
        device = ask(CDevice, library.lx_array_device, self.handle)
        return Device(DEVICE_KINDS[device.kind], device.index)

    @property
    def read_only(self) -> bool:
        return bool(ask(c_bool, library.lx_array_read_only, self.handle).value)

    @property
    def tracked(self) -> bool:
        return bool(ask(c_bool, library.lx_array_tracked, self.handle).value)

    @property
    def T(self) -> Any:  # noqa: N802
        return _namespace().transpose(self)

    def item(self, *index: int) -> Scalar:
        """The element at an index, or with none the only element."""
        chosen = index or ((0,) * self.ndim if self.size == 1 else ())
        return to_scalar(ask(Value, library.lx_get, self.handle, dims(chosen)))

    def tolist(self) -> Any:
        return self._nest((), self.shape)

    def _nest(self, index: tuple[int, ...], extents: tuple[int, ...]) -> Any:
        # A recursive closure would be a cycle, and hold the array until the next collection.
        if not extents:
            return self.item(*index)
        return [self._nest((*index, position), extents[1:]) for position in range(extents[0])]

    def tobytes(self) -> bytes:
        """The elements in row-major order."""
        buffer = ctypes.create_string_buffer(self.size * self.itemsize)
        check(library.lx_read(self.handle, 0, c_int64(0), c_int64(self.size), buffer))
        return buffer.raw

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, Array):
            return _namespace().slice(self, index)
        if index.dtype is DType.bool:
            return _namespace().mask_select(self, index)
        return _namespace().take(self, index, axis=0)

    def __setitem__(self, index: Any, values: "Array | Scalar") -> None:
        write = _namespace().mask_assign if isinstance(index, Array) else _namespace().assign
        write(self, index, values)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __repr__(self) -> str:
        return f"longaxis.Array(shape={self.shape}, dtype={self.dtype.name})"

    def __str__(self) -> str:
        return (ask(ctypes.c_char_p, library.lx_array_text, self.handle).value or b"").decode()

    def __array_namespace__(self, api_version: str | None = None) -> Any:
        return _namespace()

    def __dlpack__(
        self, max_version: tuple[int, int] | None = None, stream: int | None = None, **_options: Any
    ) -> Any:
        return _namespace()._dlpack.to_capsule(self, max_version is not None, stream)

    def __dlpack_device__(self) -> tuple[int, int]:
        return DEVICE_KINDS.index(self.device.kind) + 1, self.device.number

    __add__, __radd__, __iadd__ = _forward("add"), _reflected("add"), _in_place("add")
    __sub__, __rsub__, __isub__ = (
        _forward("subtract"),
        _reflected("subtract"),
        _in_place("subtract"),
    )
    __mul__, __rmul__, __imul__ = (
        _forward("multiply"),
        _reflected("multiply"),
        _in_place("multiply"),
    )
    __truediv__, __rtruediv__ = _forward("divide"), _reflected("divide")
    __itruediv__ = _in_place("divide")
    __eq__, __ne__ = _forward("equal"), _forward("not_equal")  # type: ignore[assignment]
    __lt__, __le__ = _forward("less"), _forward("less_equal")
    __gt__, __ge__ = _forward("greater"), _forward("greater_equal")


def from_buffer(data: bytes, dtype: DType, shape: tuple[int, ...]) -> Array:
    """A copy of row-major bytes."""
    x: Array = _namespace().empty(shape, dtype=dtype)
    if len(data) != x.size * x.itemsize:
        raise Error(Status.INVALID_ARGUMENT, f"{len(data)} bytes do not fill {x}")
    check(library.lx_write(x.handle, 0, c_int64(0), c_int64(x.size), data))
    return x


def asarray(nested: Any, dtype: DType | None = None) -> Array:
    """An array of a scalar or of nested lists."""
    shape: list[int] = []
    elements = [nested]
    while elements and isinstance(elements[0], list | tuple):
        shape.append(len(elements[0]))
        if any(not isinstance(row, list | tuple) or len(row) != shape[-1] for row in elements):
            raise Error(Status.INVALID_ARGUMENT, "asarray: the lists are ragged")
        elements = [element for row in elements for element in row]
    kinds = {type(element) for element in elements}
    inferred = DType.int64 if kinds and kinds <= {bool, int} else DType.float64
    x: Array = _namespace().empty(
        shape, dtype=dtype or (DType.bool if kinds == {bool} else inferred)
    )
    for index, element in zip(itertools.product(*map(range, shape)), elements, strict=True):
        check(library.lx_set(x.handle, dims(index), to_value("scalar", element)))
    return x

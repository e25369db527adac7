"""The array object, and the call that every operator goes through."""

import ctypes
import importlib
import operator
from collections.abc import Callable
from ctypes import c_bool, c_int32, c_int64, c_void_p
from typing import Any

from ._dtypes import DType
from ._library import (
    MAX_RANK,
    Argument,
    CDevice,
    List,
    OutOfRangeError,
    Status,
    Value,
    ask,
    check,
    library,
)
from ._types import DEVICE_KINDS, Device, Scalar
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


Method = Callable[["Array", Any], Any]


def _unary(name: str) -> Callable[["Array"], Any]:
    return lambda self: getattr(_namespace(), name)(self)


def _forward(name: str) -> Method:
    return lambda self, other: getattr(_namespace(), name)(self, other)


def _binary(name: str) -> tuple[Method, Method, Method]:
    """The plain, the reflected and the in-place method."""
    return (
        _forward(name),
        lambda self, other: getattr(_namespace(), name)(other, self),
        lambda self, other: getattr(_namespace(), name)(self, other, out=self),
    )


def _index_arrays(index: Any) -> "list[Array] | None":
    """The subscripts as arrays, if one of them is an array with axes."""
    subscripts = index if type(index) is tuple else (index,)
    arrays = [each for each in subscripts if isinstance(each, Array) and each.ndim > 0]
    if not arrays:
        return None
    if not all(hasattr(each, "__index__") for each in subscripts):
        raise TypeError("index arrays go only with integers; slice first, or use take")
    return [_namespace().asarray(each, device=arrays[0].device) for each in subscripts]


def _mask(index: Any) -> "Array | None":
    only = index[0] if type(index) is tuple and len(index) == 1 else index
    return only if isinstance(only, Array) and only.dtype is DType.bool else None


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

    @property
    def mT(self) -> Any:  # noqa: N802
        return _namespace().matrix_transpose(self)

    def to_device(self, device: Device, /, *, stream: None = None) -> Any:
        return _namespace().to_device(self, device)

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

    def _masked_part(self, mask: "Array") -> Any:
        """The standard lets a mask have extent 0 on any axis, and wants IndexError for a misfit."""
        pairs = zip(mask.shape, self.shape, strict=False)
        if mask.ndim > self.ndim or any(own not in (0, wanted) for own, wanted in pairs):
            message = f"mask has shape {mask.shape}, which shape {self.shape} does not start with"
            raise OutOfRangeError(Status.OUT_OF_RANGE, message)
        return self if mask.size else _namespace().slice(self, tuple(map(slice, mask.shape)))

    def __getitem__(self, index: Any) -> Any:
        if (mask := _mask(index)) is not None:
            return _namespace().mask_select(self._masked_part(mask), mask)
        if arrays := _index_arrays(index):
            return _namespace().index_select(self, arrays)
        return _namespace().slice(self, index)

    def __setitem__(self, index: Any, values: "Array | Scalar") -> None:
        if (mask := _mask(index)) is not None:
            _namespace().mask_assign(self._masked_part(mask), mask, values)
        elif arrays := _index_arrays(index):
            _namespace().index_assign(self, arrays, values)
        else:
            _namespace().assign(self, index, values)

    def __index__(self) -> int:
        return operator.index(self.item())  # type: ignore[arg-type]

    def __complex__(self) -> complex:
        return complex(self.item())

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
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        device = Device(DEVICE_KINDS[dl_device[0] - 1], dl_device[1]) if dl_device else None
        x = _namespace().asarray(self, device=device, copy=copy)
        return _namespace()._dlpack.to_capsule(x, (max_version or (0, 0)) >= (1, 0), stream)

    def __dlpack_device__(self) -> tuple[int, int]:
        return DEVICE_KINDS.index(self.device.kind) + 1, self.device.number

    __add__, __radd__, __iadd__ = _binary("add")
    __sub__, __rsub__, __isub__ = _binary("subtract")
    __mul__, __rmul__, __imul__ = _binary("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _binary("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary("floor_divide")
    __mod__, __rmod__, __imod__ = _binary("remainder")
    __pow__, __rpow__, __ipow__ = _binary("pow")
    __matmul__, __rmatmul__, __imatmul__ = _binary("matmul")
    __and__, __rand__, __iand__ = _binary("bitwise_and")
    __or__, __ror__, __ior__ = _binary("bitwise_or")
    __xor__, __rxor__, __ixor__ = _binary("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _binary("bitwise_left_shift")
    __rshift__, __rrshift__, __irshift__ = _binary("bitwise_right_shift")
    __eq__, __ne__ = _forward("equal"), _forward("not_equal")  # type: ignore[assignment]
    __lt__, __le__ = _forward("less"), _forward("less_equal")
    __gt__, __ge__ = _forward("greater"), _forward("greater_equal")
    __neg__, __pos__ = _unary("negative"), _unary("positive")
    __abs__, __invert__ = _unary("abs"), _unary("bitwise_invert")

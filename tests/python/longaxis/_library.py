"""Loads liblongaxis, and mirrors the structs and statuses of its header."""

import ctypes
import enum
from ctypes import c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

NONE = -(2**63)
MAX_RANK = 32

library = ctypes.CDLL("liblongaxis.so.1")
library.lx_version.restype = c_char_p
library.lx_last_error.restype = c_char_p
library.lx_operator_count.restype = c_int64


class Status(enum.IntEnum):
    INVALID_ARGUMENT = 1
    OUT_OF_RANGE = 2
    OVERFLOW = 3
    OUT_OF_MEMORY = 4
    IO_ERROR = 5
    FORMAT_ERROR = 6
    DEVICE_ERROR = 7
    CANCELLED = 8
    BAD_HANDLE = 9
    READ_ONLY = 10
    UNSUPPORTED = 11
    INTERNAL_ERROR = 12


class Error(Exception):
    """The base of what the layer raises."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


class OutOfRangeError(Error, IndexError):
    """Also an IndexError, which ends a loop over an array."""


class InvalidArgumentError(Error, ValueError):
    """Also a ValueError, as the array API standard expects."""


KINDS = {Status.OUT_OF_RANGE: OutOfRangeError, Status.INVALID_ARGUMENT: InvalidArgumentError}


def check(status: int) -> None:
    if status:
        kind = KINDS.get(Status(status), Error)
        raise kind(Status(status), library.lx_last_error().decode(errors="backslashreplace"))


def ask(result_type: Any, function: Any, *arguments: Any) -> Any:
    """Calls a function whose last parameter receives its result."""
    result = result_type()
    check(function(*arguments, ctypes.byref(result)))
    return result


class List(ctypes.Structure):
    """lx_dims, lx_arrays and lx_subscripts."""

    _fields_ = (("items", c_void_p), ("count", c_int64))

    @classmethod
    def of(cls, item_type: Any, items: list[Any]) -> "List":
        # The cast holds a reference to the buffer, and the structure one to the cast.
        return cls(ctypes.cast((item_type * len(items))(*items), c_void_p), len(items))


class Range(ctypes.Structure):
    _fields_ = (("start", c_int64), ("stop", c_int64), ("step", c_int64))


class CSubscript(ctypes.Structure):
    _fields_ = (("kind", c_int32), ("range", Range))


class CDevice(ctypes.Structure):
    _fields_ = (("kind", c_int32), ("index", c_int32))


class Content(ctypes.Union):
    _fields_ = (
        ("range", Range),
        ("integer", c_int64),
        ("unsigned_integer", c_uint64),
        ("real", c_double),
        ("array", c_void_p),
        ("list", List),
        ("device", CDevice),
    )


class Kind(enum.IntEnum):
    NONE = 0
    BOOL = 1
    INT = 2
    UINT = 3
    FLOAT = 4
    ARRAY = 5
    ARRAYS = 6
    DIMS = 7
    RANGE = 8
    SUBSCRIPTS = 9
    DEVICE = 10


class Value(ctypes.Structure):
    _fields_ = (("kind", c_int32), ("content", Content))


class Argument(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", Value))

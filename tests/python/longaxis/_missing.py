"""An array's missing-value code."""

from ctypes import Structure, c_bool, c_void_p
from typing import NamedTuple

from ._array import Array
from ._library import Kind, Value, ask, library
from ._values import to_scalar, to_value


class Missing(NamedTuple):
    code: int
    logical: bool = False


class CMissing(Structure):
    _fields_ = (("code", Value), ("logical", c_bool))

    @classmethod
    def of(cls, given: Missing | None) -> "CMissing":
        return cls(to_value("scalar", given.code), given.logical) if given else cls()

    def read(self) -> Missing | None:
        has_code = self.code.kind != Kind.NONE
        return Missing(int(to_scalar(self.code)), self.logical) if has_code else None


def missing(x: Array) -> Missing | None:
    own: CMissing = ask(CMissing, library.lx_array_missing, x.handle)
    return own.read()


def with_missing(x: Array, given: Missing | None) -> Array:
    return Array(ask(c_void_p, library.lx_with_missing, x.handle, CMissing.of(given)))

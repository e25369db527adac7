"""The capsules in which Python libraries pass DLPack tensors."""

import ctypes
from ctypes import PYFUNCTYPE, c_char_p, c_int, c_void_p, py_object, pythonapi
from typing import Any

from ._array import Array
from ._conversion import asarray
from ._library import CDevice, ask, library
from ._types import Device

CUDA = 2
VERSIONED, LEGACY = b"dltensor_versioned", b"dltensor"
# A capsule keeps a pointer to its name, so these must outlive it.
USED = {VERSIONED: b"used_dltensor_versioned", LEGACY: b"used_dltensor"}
ADOPT = {VERSIONED: library.lx_from_dlpack, LEGACY: library.lx_from_dlpack_legacy}

_Destructor = PYFUNCTYPE(None, c_void_p)
_new = PYFUNCTYPE(py_object, c_void_p, c_char_p, _Destructor)(("PyCapsule_New", pythonapi))
# These take addresses, since a capsule that is being destroyed must not gain a reference.
_name = PYFUNCTYPE(c_char_p, c_void_p)(("PyCapsule_GetName", pythonapi))
_pointer = PYFUNCTYPE(c_void_p, c_void_p, c_char_p)(("PyCapsule_GetPointer", pythonapi))
_rename = PYFUNCTYPE(c_int, c_void_p, c_char_p)(("PyCapsule_SetName", pythonapi))


def _adopt(capsule: int) -> Array:
    name = _name(capsule)
    x = Array(ask(c_void_p, ADOPT[name], c_void_p(_pointer(capsule, name))))
    _rename(capsule, USED[name])
    return x


def _drop_if_unused(capsule: int) -> None:
    if _name(capsule) in ADOPT:
        _adopt(capsule)


_destructor = _Destructor(_drop_if_unused)


def to_capsule(x: Array, versioned: bool, stream: int | None) -> Any:
    export = library.lx_to_dlpack if versioned else library.lx_to_dlpack_legacy
    tensor = ask(ctypes.c_void_p, export, x.handle, c_void_p(stream))
    return _new(tensor, VERSIONED if versioned else LEGACY, _destructor)


def from_dlpack(x: Any, device: Device | None = None, copy: bool | None = None) -> Array:
    """Shares the memory of any object that has __dlpack__."""
    kind, index = x.__dlpack_device__()
    ours = (
        ask(c_void_p, library.lx_device_stream, CDevice(1, index)).value if kind == CUDA else None
    )
    options = {"stream": ours} if ours else {}
    try:
        capsule = x.__dlpack__(max_version=(1, 0), **options)
    except TypeError:  # the protocol's way to find a producer from before DLPack 1
        capsule = x.__dlpack__(**options)
    return asarray(_adopt(id(capsule)), device=device, copy=copy)

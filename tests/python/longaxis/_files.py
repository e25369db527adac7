"""Saving, loading and mapping files, and spilling to them."""

import os
from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, byref, c_bool, c_char_p, c_int64, c_void_p

from ._array import Array
from ._library import Error, List, Status, ask, check, library
from ._types import DType
from ._values import int64

Path = str | bytes | os.PathLike[str]
LOAD_MODES = {None: 0, "r": 1, "r+": 2}


class _Member(Structure):
    _fields_ = (("name", c_char_p), ("array", c_void_p))


def _c_text(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(Status.INVALID_ARGUMENT, f"{text!r} holds a null byte")
    return encoded


def _mode(mmap: str | None) -> int:
    if mmap not in LOAD_MODES:
        raise Error(Status.INVALID_ARGUMENT, f"mmap is {mmap!r}, not None, 'r' or 'r+'")
    return LOAD_MODES[mmap]


def _layout(dtype: DType, shape: Sequence[int], order: str) -> tuple[int, List, int]:
    return dtype.value, List.of(c_int64, [int64(extent) for extent in shape]), "CF".index(order)


def save(path: Path, x: Array) -> None:
    check(library.lx_save(_c_text(path), x.handle))


def save_all(path: Path, arrays: Mapping[str, Array], compress: bool = False) -> None:
    listed = [_Member(_c_text(name), x.handle) for name, x in arrays.items()]
    members = (_Member * len(listed))(*listed)
    check(library.lx_save_all(_c_text(path), members, c_int64(len(arrays)), c_bool(compress)))


def load(path: Path, mmap: str | None = None, name: str | None = None) -> Array:
    if name is None:
        return Array(ask(c_void_p, library.lx_load, _c_text(path), _mode(mmap)))
    return Array(ask(c_void_p, library.lx_load_member, _c_text(path), _c_text(name), _mode(mmap)))


def load_all(path: Path, mmap: str | None = None) -> dict[str, Array]:
    members = POINTER(_Member)()
    count = ask(c_int64, library.lx_load_all, _c_text(path), _mode(mmap), byref(members)).value
    arrays = {each.name.decode(): Array(c_void_p(each.array)) for each in members[:count]}
    library.lx_free_members(members)
    return arrays


def load_raw(
    path: Path,
    dtype: DType,
    shape: Sequence[int] = (-1,),
    order: str = "C",
    offset: int = 0,
    mmap: str | None = "r",
) -> Array:
    arguments = (*_layout(dtype, shape, order), c_int64(int64(offset)), _mode(mmap))
    return Array(ask(c_void_p, library.lx_load_raw, _c_text(path), *arguments))


def create_file(path: Path, dtype: DType, shape: Sequence[int], order: str = "C") -> Array:
    return Array(
        ask(c_void_p, library.lx_create_file, _c_text(path), *_layout(dtype, shape, order))
    )


def flush(x: Array) -> None:
    check(library.lx_flush(x.handle))


def set_spill_directory(path: Path | None) -> None:
    check(library.lx_set_spill_directory(None if path is None else _c_text(path)))

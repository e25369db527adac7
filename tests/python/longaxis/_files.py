"""Saving, loading and mapping files, and spilling to them."""

import os
from collections.abc import Mapping, Sequence
from ctypes import (
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char_p,
    c_int32,
    c_int64,
    c_size_t,
    c_void_p,
    cast,
)
from typing import Any

from ._array import Array
from ._dtypes import DType
from ._library import Error, List, Status, ask, check, library
from ._missing import CMissing, Missing
from ._values import int64

Path = str | bytes | os.PathLike[str]
LOAD_MODES = {None: 0, "r": 1, "r+": 2}


class _Member(Structure):
    _fields_ = (("name", c_char_p), ("array", c_void_p))


class _MetadataEntry(Structure):
    _fields_ = (("key", c_char_p), ("value", c_char_p))


def _c_text(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise Error(Status.INVALID_ARGUMENT, f"{text!r} holds a null byte")
    return encoded


def _mode(mmap: str | None) -> int:
    if mmap not in LOAD_MODES:
        raise Error(Status.INVALID_ARGUMENT, f"mmap is {mmap!r}, not None, 'r' or 'r+'")
    return LOAD_MODES[mmap]


def _extents(shape: Sequence[int]) -> List:
    return List.of(c_int64, [int64(extent) for extent in shape])


def _options(**fields: Any) -> Any:
    """A pointer to a struct of these ctypes values, in their order, after its size."""
    layout = [("struct_size", c_size_t), *((name, type(each)) for name, each in fields.items())]
    struct = type("Options", (Structure,), {"_fields_": layout})
    last = getattr(struct, layout[-1][0])
    return byref(struct(last.offset + last.size, **fields))


def _save_options(compress: bool, metadata: Mapping[str, str] | None) -> Any:
    if metadata is None:
        return _options(compress=c_bool(compress))
    entries = [_MetadataEntry(_c_text(key), _c_text(value)) for key, value in metadata.items()]
    return _options(compress=c_bool(compress), metadata=List.of(_MetadataEntry, entries))


def save(
    path: Path, x: Array, compress: bool = False, metadata: Mapping[str, str] | None = None
) -> None:
    check(library.lx_save(_c_text(path), x.handle, _save_options(compress, metadata)))


def save_all(
    path: Path,
    arrays: Mapping[str, Array],
    compress: bool = False,
    metadata: Mapping[str, str] | None = None,
) -> None:
    listed = [_Member(_c_text(name), x.handle) for name, x in arrays.items()]
    members = (_Member * len(listed))(*listed)
    options = _save_options(compress, metadata)
    check(library.lx_save_all(_c_text(path), members, c_int64(len(arrays)), options))


def load(path: Path, mmap: str | None = None, name: str | None = None) -> Array:
    member = c_char_p(None if name is None else _c_text(name))
    options = _options(mode=c_int32(_mode(mmap)), member=member)
    return Array(ask(c_void_p, library.lx_load, _c_text(path), options))


def load_all(path: Path, mmap: str | None = None) -> dict[str, Array]:
    members = POINTER(_Member)()
    options = _options(mode=c_int32(_mode(mmap)))
    count = ask(c_int64, library.lx_load_all, _c_text(path), options, byref(members)).value
    arrays = {each.name.decode(): Array(c_void_p(each.array)) for each in members[:count]}
    library.lx_free_members(members)
    return arrays


def load_metadata(path: Path) -> dict[str, str]:
    listed = ask(List, library.lx_load_metadata, _c_text(path))
    entries = cast(listed.items, POINTER(_MetadataEntry))[: listed.count]
    metadata = {each.key.decode(): each.value.decode() for each in entries}
    library.lx_free_metadata(listed)
    return metadata


def load_raw(
    path: Path,
    dtype: DType,
    shape: Sequence[int] = (-1,),
    order: str = "C",
    offset: int = 0,
    mmap: str | None = None,
    big_endian: bool = False,
) -> Array:
    options = _options(
        shape=_extents(shape),
        order=c_int32("CF".index(order)),
        offset=c_int64(int64(offset)),
        mode=c_int32(_mode(mmap)),
        big_endian=c_bool(big_endian),
    )
    return Array(ask(c_void_p, library.lx_load_raw, _c_text(path), dtype.value, options))


def create_file(
    path: Path,
    dtype: DType,
    shape: Sequence[int],
    order: str = "C",
    overwrite: bool = False,
    missing: Missing | None = None,
) -> Array:
    # Left out, these fields are absent as they are from a program built with an earlier header.
    last = (
        {"overwrite": c_bool(overwrite), "missing": CMissing.of(missing)}
        if overwrite or missing
        else {}
    )
    options = _options(dtype=c_int32(dtype.value), order=c_int32("CF".index(order)), **last)
    return Array(ask(c_void_p, library.lx_create_file, _c_text(path), _extents(shape), options))


def flush(x: Array) -> None:
    check(library.lx_flush(x.handle))


def spill_directory() -> str | None:
    path = ask(c_char_p, library.lx_spill_directory).value
    return None if path is None else os.fsdecode(path)


def set_spill_directory(path: Path | None) -> None:
    check(library.lx_set_spill_directory(None if path is None else _c_text(path)))

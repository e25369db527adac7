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
from typing import Any, NamedTuple

from ._array import Array
from ._dtypes import DType
from ._library import NONE, Error, List, Status, ask, check, library
from ._missing import CMissing, Missing
from ._values import int64

Path = str | bytes | os.PathLike[str]
LOAD_MODES = {None: 0, "r": 1, "r+": 2}
PRESENCES = {None: 0, False: 1, True: 2}


class Member(NamedTuple):
    """One that cannot be read has only its name and the refusal."""

    name: str
    dtype: DType | None
    shape: tuple[int, ...] | None
    missing: Missing | None
    chunks: tuple[int, ...] | None
    refusal: str | None


class _MemberInfo(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("dtype", c_int32),
        ("shape", List),
        ("chunks", List),
        ("missing", CMissing),
        ("refusal", c_char_p),
    )

    def described(self) -> Member:
        shape, chunks = (
            None if each.count == NONE else tuple(cast(each.items, POINTER(c_int64))[: each.count])
            for each in (self.shape, self.chunks)
        )
        refusal = self.refusal and self.refusal.decode()
        dtype = None if refusal else DType(self.dtype)
        return Member(self.name.decode(), dtype, shape, self.missing.read(), chunks, refusal)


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


def _texts(texts: Sequence[str] | None) -> List:
    if texts is None:
        return List(None, NONE)
    encoded = (c_char_p * len(texts))(*map(_c_text, texts))
    return List(cast(encoded, c_void_p), len(texts))


def _optional_extents(shape: Sequence[int] | None) -> List:
    return List(None, NONE) if shape is None else _extents(shape)


def _optional_text(text: str | None) -> c_char_p:
    return c_char_p(None if text is None else _c_text(text))


def _reading(
    follow_external: bool = False,
    dtype: DType | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    skip_lines: int | None = None,
    columns: Sequence[Any] | None = None,
    missing_words: Sequence[str] | None = None,
) -> dict[str, Any]:
    """The options of every call that reads. `columns` holds either positions or names."""
    by_name = columns is not None and any(isinstance(each, str) for each in columns)
    return {
        "follow_external": c_bool(follow_external),
        "dtype": c_int32(-1 if dtype is None else dtype.value),
        "separator": _optional_text(separator),
        "decimal": _optional_text(decimal),
        "header": c_int32(PRESENCES[header]),
        "row_names": c_int32(PRESENCES[row_names]),
        "skip_lines": c_int64(NONE if skip_lines is None else int64(skip_lines)),
        "columns": _optional_extents(None if by_name else columns),
        "named_columns": _texts(columns if by_name else None),
        "missing_words": _texts(missing_words),
    }


def _saving(
    compress: bool, metadata: Mapping[str, str] | None, chunks: Sequence[int] | None
) -> dict[str, Any]:
    entries = [_MetadataEntry(*map(_c_text, entry)) for entry in (metadata or {}).items()]
    return {
        "compress": c_bool(compress),
        "metadata": List(None, NONE) if metadata is None else List.of(_MetadataEntry, entries),
        "chunks": _optional_extents(chunks),
    }


def save(
    path: Path,
    x: Array,
    compress: bool = False,
    metadata: Mapping[str, str] | None = None,
    chunks: Sequence[int] | None = None,
    row_names: Sequence[str] | None = None,
    column_names: Sequence[str] | None = None,
) -> None:
    names = {"row_names": _texts(row_names), "column_names": _texts(column_names)}
    options = _options(**_saving(compress, metadata, chunks), **names)
    check(library.lx_save(_c_text(path), x.handle, options))


def save_all(
    path: Path,
    arrays: Mapping[str, Array],
    compress: bool = False,
    metadata: Mapping[str, str] | None = None,
    chunks: Sequence[int] | None = None,
) -> None:
    listed = [_Member(_c_text(name), x.handle) for name, x in arrays.items()]
    given = (_Member * len(listed))(*listed)
    options = _options(**_saving(compress, metadata, chunks))
    check(library.lx_save_all(_c_text(path), given, c_int64(len(arrays)), options))


def load(path: Path, mmap: str | None = None, name: str | None = None, **reading: Any) -> Array:
    options = _options(
        mode=c_int32(_mode(mmap)), member=_optional_text(name), **_reading(**reading)
    )
    return Array(ask(c_void_p, library.lx_load, _c_text(path), options))


def load_all(path: Path, mmap: str | None = None, **reading: Any) -> dict[str, Array]:
    listed = POINTER(_Member)()
    options = _options(mode=c_int32(_mode(mmap)), **_reading(**reading))
    count = ask(c_int64, library.lx_load_all, _c_text(path), options, byref(listed)).value
    arrays = {each.name.decode(): Array(c_void_p(each.array)) for each in listed[:count]}
    library.lx_free_members(listed)
    return arrays


def members(path: Path, **reading: Any) -> list[Member]:
    infos = POINTER(_MemberInfo)()
    options = _options(**_reading(**reading))
    count = ask(c_int64, library.lx_members, _c_text(path), options, byref(infos)).value
    listed = [each.described() for each in infos[:count]]
    library.lx_free_member_infos(infos)
    return listed


def load_labels(path: Path, axis: int, **reading: Any) -> list[str]:
    options = _options(**_reading(**reading))
    listed = ask(List, library.lx_load_labels, _c_text(path), c_int64(axis), options)
    labels = [each.decode() for each in cast(listed.items, POINTER(c_char_p))[: listed.count]]
    library.lx_free_texts(listed)
    return labels


def decoded_chunks() -> int:
    return int(ask(c_int64, library.lx_decoded_chunks).value)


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

"""The metadata of safetensors files, and headers that are made to exhaust their reader."""

import json
import re
import struct
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from samples import MODES, assert_refused
from writers import safetensors, safetensors_with, tensor

METADATA = {"format": "pt", 'a "key"\\\n': "données 数据 🧬\t\x7f", "": ""}
ARRAYS = {"a": np.arange(3), "b": np.ones((2, 2))}


@pytest.fixture
def source(folder):
    path = folder / "source.safetensors"
    path.write_bytes(safetensors(ARRAYS, __metadata__=METADATA))
    return path


@pytest.fixture
def path(folder):
    return folder / "x.safetensors"


def _metadata_in(path):
    contents = path.read_bytes()
    return json.loads(contents[8 : 8 + struct.unpack_from("<Q", contents)[0]]).get("__metadata__")


def _with_metadata(text):
    return safetensors_with(b'{"__metadata__":' + text + b"}")


@pytest.mark.parametrize("mode", MODES)
def test_a_load_and_a_save_keep_the_metadata(source, path, mode):
    arrays = lx.load_all(source, mode)
    lx.save_all(path, arrays | {"b": arrays["b"] * 2})
    assert _metadata_in(path) == METADATA
    lx.save(path, lx.load(source, mode, "b").T)
    assert _metadata_in(path) == METADATA


def test_metadata_is_read_in_order(source, path, folder):
    assert list(lx.load_metadata(source).items()) == list(METADATA.items())
    path.write_bytes(_with_metadata(json.dumps(METADATA, ensure_ascii=False).encode()))
    assert lx.load_metadata(path) == METADATA
    np.save(folder / "x.npy", 1)
    assert lx.load_metadata(folder / "x.npy") == {}


def test_an_option_sets_or_clears_the_metadata(source, path):
    for given in (METADATA | {"format": "np"}, {}):
        lx.save_all(path, lx.load_all(source), metadata=given)
        assert _metadata_in(path) == (given or None)
    lx.save(path, lx.arange(2))
    assert _metadata_in(path) is None


def test_the_metadata_of_two_files_is_merged_where_it_agrees(source, path):
    path.write_bytes(safetensors(ARRAYS, __metadata__={"format": "pt", "": "other", "more": "1"}))
    lx.save_all(path, {"a": lx.load(source, name="a"), "b": lx.load(path, name="b")})
    assert _metadata_in(path) == {key: METADATA[key] for key in METADATA if key} | {"more": "1"}


def test_metadata_that_cannot_be_written_is_refused(folder, path):
    for name in ("x.npy", "x.npz"):
        with refused(lx.Status.INVALID_ARGUMENT, "metadata", ".safetensors"):
            lx.save(folder / name, lx.arange(2), metadata=METADATA)
    with refused(lx.Status.INVALID_ARGUMENT, "'key'", "UTF-8"):
        lx.save(path, lx.arange(2), metadata={"key": "caf\udce9"})
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b"null", {}),
        (b'["a"]', {}),
        (b'{"a": "1", "b": "2", "a": "3"}', {"a": "3", "b": "2"}),
        (
            b'{"n": -1.5E+3 , "l": [true, {"f": false}]}',
            {"n": "-1.5E+3", "l": '[true, {"f": false}]'},
        ),
        (rb'{"\/\b\f\r\u00E9\u0800": "\udbff\udfff"}', {"/\b\f\ré\u0800": "\U0010ffff"}),
    ],
)
def test_metadata_of_any_json_opens(path, text, expected):
    path.write_bytes(_with_metadata(text))
    assert (lx.load_all(path), lx.load_metadata(path)) == ({}, expected)


def test_a_null_character_is_written_back_but_not_cut_short_for_c(path):
    path.write_bytes(safetensors(ARRAYS, __metadata__={"key": "a\0b"}))
    lx.save_all(path, lx.load_all(path))
    assert _metadata_in(path) == {"key": "a\0b"}
    with refused(lx.Status.UNSUPPORTED, "'key'", "null"):
        lx.load_metadata(path)


def test_what_is_not_json_is_refused(path):
    numbers = rb"01 1. .5 - 1e +1 NaN tru nul"
    lists = rb'[1,] [,] [1 {"a"} {"a":} {"a":1,} {1:2} 1}x'
    escapes = rb'"a "\x" "\u12" "\ud800" "\udc00" "\ud800\u0041"'
    encodings = (
        b'"\1" "\x80" "\xc3" "\xc0\x80" "\xed\xa0\x80" "\xf4\x90\x80\x80" "\xf8\x88\x80\x80"'
    )
    for text in b" ".join([numbers, lists, escapes, encodings]).split():
        assert_refused(path, _with_metadata(text), lx.Status.FORMAT_ERROR, "not JSON")


def test_a_header_may_have_any_spacing_across_the_blocks_that_it_is_read_in(path):
    header = json.dumps({"🧬é": tensor(), "__metadata__": {"é": "🧬"}}, indent="\t\r").encode()
    for spaces in range(2**16 - len(header), 2**16 + 1):
        path.write_bytes(safetensors_with(b"{" + b" " * spaces + header[1:] + b" \0\0", b"1234"))
        assert (list(lx.load_all(path)), lx.load_metadata(path)) == (["🧬é"], {"é": "🧬"})


def _peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def _refuses_in_little_memory(path, header, status):
    path.write_bytes(safetensors_with(header + b"x"))
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak anew
    before = _peak_bytes()
    with refused(status, path):
        lx.load_all(path)
    assert _peak_bytes() - before < 16 << 20
    path.unlink()


@pytest.mark.parametrize(
    ("start", "filler", "count"),
    [
        (b"{", b"\n", 99 * 10**6),
        (b'{"x": {"note": ', b'{"":', 5 * 10**6),
        (b'{"__metadata__": {', b'"a":"",', 10**6),
    ],
)
def test_a_long_header_that_is_wrong_is_refused_in_little_memory(path, start, filler, count):
    lx.set_memory_limit(256 << 20)
    _refuses_in_little_memory(path, start + filler * count, lx.Status.FORMAT_ERROR)


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b'{"', b"a"),
        (b'{"x": {"dtype": "', b"\\n"),
        (b'{"x": {"shape": [', b"1"),
        (b'{"x": {"note": [', b"[],\n"),
        (b'{"__metadata__": {"a": "', b'\\"'),
    ],
)
def test_reading_one_value_of_a_header_keeps_to_the_budget(path, start, filler):
    lx.set_memory_limit(lx.live_bytes() + (16 << 20))
    header = start + filler * (2 * 10**7 // len(filler))
    _refuses_in_little_memory(path, header, lx.Status.OUT_OF_MEMORY)


def test_large_metadata_counts_against_the_budget(path):
    metadata = {"card": "a" * 2**22}
    path.write_bytes(safetensors(ARRAYS, __metadata__=metadata))
    before = lx.live_bytes()
    arrays = lx.load_all(path, "r")
    assert 2**22 <= lx.live_bytes() - before < 2**23
    lx.save_all(path, arrays)
    assert _metadata_in(path) == metadata

"""safetensors files, against a reader and a writer made from the format's description."""

import json
import struct

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from memory import place
from samples import MODES, assert_every_cut_is_refused, assert_refused, assert_same, assorted
from writers import safetensors, safetensors_dtype, safetensors_with, tensor


@pytest.fixture
def path(folder):
    return folder / "x.safetensors"


def _split(path):
    contents = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", contents)[0]
    return json.loads(contents[8:start]), start, contents[start:]


@pytest.mark.parametrize("mode", MODES)
def test_every_dtype_loads_and_maps_at_any_alignment(draw, path, mode):
    arrays = assorted(draw)
    path.write_bytes(safetensors(arrays, __metadata__={"format": "pt", "shape": "round"}))
    assert_same(lx.load_all(path, mode), arrays)


def test_a_saved_file_is_gapless_and_aligned(draw, path):
    arrays = assorted(draw) | {'a "name"\\\n': np.ones(1)}
    lx.save_all(path, {name: place(draw, x).array for name, x in arrays.items()})
    header, start, data = _split(path)
    assert list(header) == list(arrays)
    assert len(data) == sum(x.nbytes for x in arrays.values())
    for name, x in arrays.items():
        first, end = header[name]["data_offsets"]
        assert header[name] == tensor(safetensors_dtype(x.dtype), list(x.shape), [first, end])
        assert data[first:end] == x.tobytes() and (start + first) % x.itemsize == 0
    assert_same(lx.load_all(path), arrays)


def test_bfloat16_has_a_place_here(path):
    lx.save(path, lx.full((2,), -1.5, lx.bfloat16))
    header, _, data = _split(path)
    assert header == {"arr_0": tensor("BF16", [2], [0, 4])} and data == b"\xc0\xbf" * 2
    assert lx.load(path, "r").dtype == lx.bfloat16


def test_a_write_reaches_only_its_own_tensor(path):
    path.write_bytes(safetensors({"a": np.zeros(2, np.uint8), "b": np.zeros(2, np.uint8)}))
    lx.load(path, "r+", name="b")[0] = 7
    assert _split(path)[2] == b"\0\0\7\0"
    with refused(lx.Status.READ_ONLY):
        lx.load(path, "r", name="a")[0] = 7


def test_a_header_as_long_as_the_magic_number_of_params_is_not_taken_for_it(path):
    path.write_bytes(safetensors_with(json.dumps({"x": tensor()}).encode().ljust(0x112), b"1234"))
    assert lx.load(path).tolist() == list(b"1234")


def test_unknown_fields_are_passed_over(path):
    header = {"x": {"note": {"shape": [[9], None], "dtype": 1.5}} | tensor() | {"more": [1, 2]}}
    path.write_bytes(safetensors_with(header, b"1234"))
    assert lx.load(path).tolist() == list(b"1234")


@pytest.mark.parametrize(("dtype", "cause"), [("F8_E4M3", "F8_E4M3"), ("C64", "complex")])
def test_one_tensor_opens_beside_one_of_a_foreign_dtype(path, dtype, cause):
    contents = safetensors_with({"x": tensor(), "y": tensor(dtype, [1], [4, 12])}, bytes(12))
    assert_refused(path, contents, lx.Status.UNSUPPORTED, "'y'", cause)
    assert lx.load(path, "r", name="x").shape == (4,)


def test_a_file_cut_anywhere_is_refused(path):
    assert_every_cut_is_refused(path, safetensors({"x": np.arange(3)}))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"x": tensor(shape=[2**40])}, 2**40),
        ({"x": tensor(shape=[2**40], offsets=[0, 2**40])}, "truncated"),
        ({"x": tensor(shape=[-4])}, "malformed shape"),
        ({"x": tensor(shape=[4.0])}, "malformed shape"),
        ({"x": tensor(shape=[2**63])}, "malformed shape"),
        ({"x": tensor(shape=[[4]])}, "malformed shape"),
        ({"x": tensor(dtype=["U8"])}, "malformed dtype"),
        ({"x": tensor(offsets=[4, 0])}, "data_offsets"),
        ({"x": tensor(offsets=[4])}, "data_offsets"),
        ({"x": {"dtype": "U8", "data_offsets": [0, 4]}}, "lacks"),
        ({"x": 4}, "malformed entry"),
        ({"x": tensor() | {"note": 1}, "y": [1]}, "malformed entry"),
        ({"x": tensor(), "y": tensor()}, "starts at byte 0"),
        ({"x": tensor(shape=[3], offsets=[1, 4])}, "starts at byte 1"),
        ({"x": tensor(shape=[3], offsets=[0, 3])}, "cover 3 of its 4"),
        ({"a\0b": tensor()}, r"'a\u0000b'"),
        (b'{"x": ', "not JSON"),
        (b'{"\xff": 1}', "not JSON"),
        (b'{"__metadata__": ' + b"[" * 100_000, "nested"),
    ],
    ids=lambda each: str(each)[:40],
)
def test_a_lying_header_is_refused(path, header, cause):
    assert_refused(path, safetensors_with(header, bytes(4)), lx.Status.FORMAT_ERROR, cause)


def test_the_limits_are_kept(path):
    assert_refused(path, struct.pack("<Q", 10**8 + 1) + b"{}", lx.Status.FORMAT_ERROR, 10**8)
    deep = safetensors_with({"x": tensor(shape=[1] * 32 + [4])}, bytes(4))
    assert_refused(path, deep, lx.Status.UNSUPPORTED, "32 axes")
    vast = safetensors_with({"x": tensor(shape=[2**32, 2**32])}, bytes(4))
    assert_refused(path, vast, lx.Status.OVERFLOW)
    many = safetensors_with({str(index): {} for index in range(100_001)})
    assert_refused(path, many, lx.Status.UNSUPPORTED, 100_000)

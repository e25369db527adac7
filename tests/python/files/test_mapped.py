"""New files, raw files, and operators on arrays that live in them."""

import os

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from memory import to_numpy
from samples import MODES


@pytest.fixture
def path(folder):
    return folder / "x.npy"


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(), (0, 4), (300, 700)], ids=str)
def test_a_new_file_is_zeros_and_serves_as_out(path, shape, order):
    x = lx.create_file(path, lx.int32, shape, order)
    assert_matches(np.load(path), np.zeros(shape, np.int32))
    lx.randint(shape, 0, 1000, seed=1, out=x)
    lx.flush(x)
    assert_matches(lx.randint(shape, 0, 1000, lx.int32, seed=1), np.load(path))
    assert np.load(path).flags[order + "_CONTIGUOUS"]


def test_space_is_reserved_before_anything_is_written(path):
    lx.create_file(path, lx.uint8, (2**22,))
    assert path.stat().st_blocks * 512 >= 2**22
    path.write_bytes(b"")
    os.truncate(path, 2**22)
    lx.load_raw(path, lx.uint8, mmap="r+")
    assert path.stat().st_blocks * 512 >= 2**22


@pytest.mark.parametrize("size", [2**55, 2**63 - 1])
def test_a_file_that_the_disk_cannot_hold_is_refused_and_keeps_the_old_one(path, size):
    path.write_bytes(b"old")
    with refused(lx.Status.IO_ERROR, path):
        lx.create_file(path, lx.uint8, (size,), overwrite=True)
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", "CF")
def test_a_raw_file_opens_at_any_offset(path, mode, order):
    x = np.arange(12.0).reshape(3, 4)
    path.write_bytes(b"BED" + x.tobytes(order))
    for shape in [(3, 4), (-1, 4), (3, -1)]:
        assert_matches(lx.load_raw(path, lx.float64, shape, order, 3, mode), x)
    assert_matches(lx.load_raw(path, lx.uint8, (2,), offset=1, mmap=mode), np.uint8([69, 68]))
    assert lx.load_raw(path, lx.int8, offset=99, mmap=mode).shape == (0,)


@pytest.mark.parametrize("name", ["int16", "float32", "uint64"])
def test_a_big_endian_raw_file_is_read_but_not_mapped(path, name):
    x, dtype = np.arange(1000, dtype=name), getattr(lx, name)
    path.write_bytes(b"BED" + x.byteswap().tobytes())
    assert_matches(lx.load_raw(path, dtype, offset=3, big_endian=True), x)
    with refused(lx.Status.UNSUPPORTED, path, "big-endian"):
        lx.load_raw(path, dtype, offset=3, mmap="r", big_endian=True)


def test_single_bytes_are_mapped_whatever_their_byte_order(path):
    path.write_bytes(b"\1\2\3")
    assert lx.load_raw(path, lx.uint8, mmap="r", big_endian=True).tolist() == [1, 2, 3]


def test_an_empty_raw_file_is_an_empty_array(path):
    path.touch()
    assert [lx.load_raw(path, lx.int16, mmap=mode).shape for mode in MODES] == [(0,)] * 3


@pytest.mark.parametrize(
    ("shape", "offset", "status", "cause"),
    [
        ((6,), 0, "FORMAT_ERROR", "takes 12 bytes, and 10"),
        ((5,), 1, "FORMAT_ERROR", "takes 10 bytes, and 9"),
        ((-1, 2), 0, "FORMAT_ERROR", "(-1, 2)"),
        ((-1, 0), 0, "FORMAT_ERROR", "(-1, 0)"),
        ((-1, -1), 0, "INVALID_ARGUMENT", "-1"),
        ((-2,), 0, "INVALID_ARGUMENT", "-2"),
        ((1,), -1, "OUT_OF_RANGE", "offset is -1"),
        ((0,), 2**32 + 2, "OUT_OF_RANGE", 2**32 + 2),
    ],
)
def test_a_raw_file_must_hold_what_is_asked_for(path, shape, offset, status, cause):
    path.write_bytes(bytes(10))
    for mode in MODES:
        with refused(lx.Status[status], path, cause):
            lx.load_raw(path, lx.int16, shape, offset=offset, mmap=mode)
    assert path.stat().st_size == 10


def test_no_view_of_a_read_only_file_can_be_written(path):
    np.save(path, np.arange(6))
    x = lx.load(path, "r")
    for view in (x, x[::2], lx.reshape(x, (2, 3)).T, lx.from_dlpack(x)):
        with refused(lx.Status.READ_ONLY):
            lx.add(view, 1, out=view)
    lx.flush(x)


def test_two_mappings_of_a_file_overlap_as_one_would(path):
    x = np.arange(100_000)
    np.save(path, x)
    lx.copy(lx.load(path, "r")[::-1], out=lx.load(path, "r+"))
    assert_matches(np.load(path), x[::-1])
    lx.set_memory_limit(0)  # in place, it needs no temporary
    lx.cumsum(lx.load(path, "r"), out=lx.load(path, "r+"))
    assert_matches(np.load(path), np.cumsum(x[::-1]))


STRIPED = {
    "sum": lambda x: lx.sum(x, axis=1),
    "argmax": lambda x: lx.argmax(x, axis=1),
    "cumsum": lambda x: lx.cumsum(x, axis=1),
    "take": lambda x: lx.take(x, lx.arange(x.shape[1] - 1, -1, -2), axis=1),
    "insert": lambda x: lx.insert(x, 2, 9, axis=1),
    "delete": lambda x: lx.delete(x, 2, axis=1),
}


@pytest.mark.parametrize("shape", [(2, 300, 9000), (1, 5, 1_100_000), (3, 40, 70)], ids=str)
@pytest.mark.parametrize("name", STRIPED)
def test_wide_rows_of_a_file_that_does_not_fit_give_the_bits_that_memory_gives(path, name, shape):
    x = lx.normal(shape, dtype=lx.float32, seed=1)
    expected = to_numpy(STRIPED[name](x))
    mapped = lx.copy(x, out=lx.create_file(path, x.dtype, shape))
    lx.set_spill_directory(path.parent)
    for spare in (0, x.size, x.size * 7):
        lx.set_memory_limit(lx.live_bytes() + spare)
        assert_matches(STRIPED[name](mapped), expected)


def test_wide_rows_are_reduced_within_a_tight_budget(path):
    x = lx.create_file(path, lx.float32, (40, 2**20))
    x[7] = 1
    lx.set_memory_limit(lx.live_bytes() + 2**24)
    assert_matches(lx.argmax(x, axis=0), np.full(2**20, 7))


@pytest.mark.parametrize("k", [1, 3, 40])
@pytest.mark.parametrize("largest", [False, True])
@pytest.mark.parametrize("shape", [(1, 30_011, 24), (3, 20_000, 5)], ids=str)
def test_topk_down_the_columns_of_a_file_that_does_not_fit(path, shape, largest, k):
    x = np.random.default_rng(k).integers(0, 3000, shape).astype(np.float32)
    np.save(path, x)
    lx.set_memory_limit(lx.live_bytes() + x.nbytes)
    values, indices = lx.topk(lx.load(path, "r"), k, axis=1, largest=largest)
    best = np.argsort(-x if largest else x, axis=1, kind="stable")[:, :k]
    assert_matches(indices, best)
    assert_matches(values, np.take_along_axis(x, best, axis=1))


def test_flushing_a_file_that_was_replaced_is_an_error(path):
    x = lx.create_file(path, lx.int8, (3,))
    path.unlink()
    lx.save(path, x)
    x[0] = 7
    with refused(lx.Status.IO_ERROR, path, "replaced"):
        lx.flush(x)
    lx.save(path, x)
    assert np.load(path).tolist() == [7, 0, 0]

"""A Zarr, an HDF5 and a .bed array past 2^32 elements, under a budget of 256 MiB.

Element (i, j) is ROW_PATTERN[i mod 12] + COLUMN_PATTERN[j mod 8], but for two that are planted past
the edge. So one chunk serves for all but the last, and the answers have a closed form.
"""

import math
import shutil
import sys
import zlib
from pathlib import Path

import h5py
import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, scratch_below

sys.path += [str(Path(__file__).parents[1] / helpers) for helpers in ("files", "properties")]
from samples import decoding
from writers import bed_lists
from zarr_by_hand import write_metadata

# A row of these chunks is far larger than the budget.
CHUNK = (6000, 800)
SHAPE = (66_000, 65_600)
ROW_PATTERN = np.array([0, -1, 0, 0, -1, 0, -1, -1, 0, 0, 0, -1], np.int8)
COLUMN_PATTERN = np.array([1, 0, 0, 1, 1, 1, 0, 1], np.int8)
PLANTED = [(SHAPE[0] - 7, SHAPE[1] - 2), (SHAPE[0] - 1, SHAPE[1] - 5)]
BUDGET = 2**28


def corner(rows, columns, planted=True):
    """The last so many."""
    x = np.resize(ROW_PATTERN, rows)[:, None] + np.resize(COLUMN_PATTERN, columns)
    for row, column in PLANTED * planted:
        x[row - SHAPE[0], column - SHAPE[1]] = 2
    return x


def encoded_chunks():
    usual, last = (zlib.compress(corner(*CHUNK, planted).tobytes(), 1) for planted in (False, True))
    *others, final = np.ndindex(SHAPE[0] // CHUNK[0], SHAPE[1] // CHUNK[1])
    return [*((position, usual) for position in others), (final, last)]


def write_zarr(path):
    write_metadata(path, SHAPE, "i1", CHUNK, codecs=["bytes", "zlib"])
    for (row, column), chunk in encoded_chunks():
        (path / f"c.{row}.{column}").write_bytes(chunk)


def write_hdf5(path):
    with h5py.File(path, "w") as file:
        x = file.create_dataset("x", SHAPE, "i1", chunks=CHUNK, compression="gzip")
        for position, chunk in encoded_chunks():
            x.id.write_direct_chunk(np.multiply(position, CHUNK).tolist(), chunk)


def write_bed(path):
    def packed(planted):
        codes = np.array([3, 2, 0, 1], np.uint8)[corner(SHAPE[0], 8, planted).T]
        return (
            codes[:, ::4] | codes[:, 1::4] << 2 | codes[:, 2::4] << 4 | codes[:, 3::4] << 6
        ).tobytes()

    with path.open("wb") as file:
        file.writelines([b"\x6c\x1b\x01", *[packed(False)] * (SHAPE[1] // 8 - 1), packed(True)])
    bed_lists(path, *SHAPE)


@pytest.fixture
def folder(tmp_path):
    limit = lx.memory_limit()
    lx.set_memory_limit(lx.live_bytes() + BUDGET)
    yield tmp_path
    lx.set_memory_limit(limit)
    shutil.rmtree(tmp_path)


def expected_sums(axis):
    along, across = (ROW_PATTERN, COLUMN_PATTERN)[:: 1 if axis == 0 else -1]
    sums = np.resize(across, SHAPE[1 - axis]).astype(int) * SHAPE[axis]
    sums += np.resize(along, SHAPE[axis]).sum()
    sums[-24:] += (corner(24, 24) - corner(24, 24, planted=False)).sum(axis)
    return sums


def check_every_chunk_is_decoded_once(path):
    assert math.prod(SHAPE) > EDGE
    (member,) = lx.members(path)
    chunks = math.prod(
        -(-extent // size) for extent, size in zip(SHAPE, member.chunks, strict=True)
    )
    x = lx.load(path, "r")
    with scratch_below(BUDGET):
        for axis in (0, 1):
            with decoding(chunks):
                assert np.array_equal(np.from_dlpack(lx.sum(x, axis=axis)), expected_sums(axis))
        with decoding(chunks):
            values, places = lx.topk(x, 4, axis=None)
        with decoding(1):
            assert x[-12:, -5:].tolist() == corner(12, 8)[:, -5:].tolist()
    assert values.tolist() == [2, 2, 1, 1]
    assert places.tolist() == [*(row * SHAPE[1] + column for row, column in PLANTED), 0, 3]
    assert places.tolist()[0] > EDGE


@pytest.mark.primitive
@pytest.mark.parametrize(
    ("name", "write"), [("x.zarr", write_zarr), ("x.h5", write_hdf5), ("x.bed", write_bed)]
)
def test_sums_top_k_and_a_far_slice(folder, name, write):
    write(folder / name)
    check_every_chunk_is_decoded_once(folder / name)


@pytest.mark.parametrize("ending", [".zarr", ".h5"])
def test_a_save_streams_a_stored_array(folder, ending):
    write_zarr(folder / "source.zarr")
    with scratch_below(BUDGET), decoding(len(encoded_chunks())):
        lx.save(folder / f"x{ending}", lx.load(folder / "source.zarr", "r"), compress=True)
    x = lx.load(folder / f"x{ending}", "r")
    assert np.array_equal(np.from_dlpack(lx.sum(x, axis=1)), expected_sums(1))


def test_a_take_of_rows_and_columns_streams(folder):
    write_bed(folder / "x.bed")
    rows, columns = (np.flatnonzero(np.arange(extent) % 499 != 3) for extent in SHAPE)
    assert rows.size * columns.size > EDGE
    with decoding(0):
        kept = lx.load(folder / "x.bed", "r").T
        for axis, indices in enumerate((columns, rows)):
            kept = lx.take(kept, lx.from_dlpack(indices), axis=axis)
    expected = np.resize(COLUMN_PATTERN, SHAPE[1]).astype(int)[columns] * rows.size
    expected += np.resize(ROW_PATTERN, SHAPE[0])[rows].sum()
    expected[-24:] += (corner(24, 24) - corner(24, 24, planted=False)).sum(0)
    assert np.array_equal(np.from_dlpack(lx.sum(kept, axis=1)), expected)
    assert np.array_equal(np.from_dlpack(lx.copy(kept[-24:, -24:])).T, corner(24, 24))

"""`take` of rows or columns of a stored array, which is deferred."""

import gc
import os

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from memory import to_longaxis, to_numpy
from samples import decoding
from writers import bed
from zarr_by_hand import write_zarr

SHAPE = (1500, 1400)
X = (np.arange(np.prod(SHAPE), dtype=np.int64) ** 2 % 1009).astype(np.int32).reshape(SHAPE)
CHUNKS = (230, 170)
CHUNK_COUNT = 7 * 9
ROWS = np.flatnonzero(np.arange(SHAPE[0]) ** 2 % 23 != 1)
COLUMNS = np.flatnonzero(np.arange(SHAPE[1]) ** 3 % 7 < 2)
PICKS = {
    "most": ROWS[SHAPE[1] > ROWS],
    "half": COLUMNS,
    "falling": -1 - COLUMNS,
    "repeated": np.repeat(COLUMNS, 3),
    "shuffled nearby": np.arange(1344).reshape(-1, 32)[:, np.arange(32) * 5 % 32].ravel(),
}

pytestmark = pytest.mark.skipif(os.environ.get("LONGAXIS_DEFER") == "0", reason="needs deferring")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return write_zarr(tmp_path_factory.mktemp("subsets") / "x.zarr", X, CHUNKS)


def taken(x, indices, axis):
    """It must be deferred, and so decode nothing."""
    with decoding(0):
        return lx.take(x, to_longaxis(indices), axis=axis)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("picks", PICKS)
def test_a_deferred_take_has_the_elements_and_strides_of_the_copy(store, picks, axis):
    x = lx.load(store, "r")
    taken(x, PICKS[picks], axis)
    for view, expected in ((x, X), (x.T, X.T), (x[::-1, ::-1][50:], X[::-1, ::-1][50:])):
        found = lx.take(view, to_longaxis(PICKS[picks]), axis=axis)
        expected = np.take(expected, PICKS[picks], axis)
        assert np.array_equal(to_numpy(lx.sum(found, axis=0)), expected.sum(0))
        assert_matches(found, expected)
        assert np.from_dlpack(found).flags.c_contiguous


def test_takes_along_several_axes_and_of_strided_views_compose(folder):
    cube = X.reshape(60, 50, 700)
    x = lx.load(write_zarr(folder, cube, (16, 20, 128)), "r")[:, :, ::-2]
    expected = cube[:, :, ::-2]
    for axis, keep in ((2, 17), (0, 25), (2, 14), (1, 11)):
        indices = np.flatnonzero(np.arange(x.shape[axis]) % keep)
        x, expected = taken(x, indices, axis), np.take(expected, indices, axis)
    assert_matches(x, expected)


def test_a_subset_streams_in_less_memory_than_it_would_take(folder):
    wide = np.tile(X, 5)
    x = lx.load(write_zarr(folder, wide, CHUNKS), "r")
    columns = np.flatnonzero(np.arange(wide.shape[1]) % 19)
    expected, weights = wide[ROWS][:, columns], columns % 5
    lx.set_memory_limit(lx.live_bytes() + expected.nbytes * 3 // 4)
    kept = taken(taken(x, ROWS, 0), columns, 1)
    before = lx.decoded_chunks()
    assert np.array_equal(to_numpy(kept @ to_longaxis(weights)), expected @ weights)
    assert lx.decoded_chunks() - before <= 4 * 5 * CHUNK_COUNT
    assert lx.sum(kept % 7 == 0).item() == np.sum(expected % 7 == 0)


def test_the_picks_go_down_through_an_expression(folder):
    genotypes = (X % 4 - 1).astype(np.int8)
    means, weights = np.linspace(0, 2, SHAPE[1]), np.linspace(1, 3, SHAPE[0])[:, None]
    g, m = lx.load(bed(folder / "x.bed", genotypes), "r"), to_longaxis(means.copy())
    z = lx.where(g < 0, 0.0, (g - m) * to_longaxis(weights))
    kept = taken(taken(z.T, ROWS, 1), PICKS["most"], 0).T
    m[...] = 0
    expected = np.where(genotypes < 0, 0, (genotypes - means) * weights)
    assert_matches(kept, expected[ROWS][:, PICKS["most"]])


def test_it_keeps_the_missing_value_code(folder):
    g = lx.load(bed(folder / "x.bed", (X % 4 - 1).astype(np.int8)), "r")
    assert lx.missing(taken(g.T, ROWS, 1)) == lx.Missing(-1)


def test_it_can_be_written_to_and_does_not_follow_its_indices(store):
    x, indices = lx.load(store, "r"), to_longaxis(ROWS.copy())
    with decoding(0):
        kept = lx.take(x, indices, axis=0)
        doubled, part = kept * 2, kept[:10]
    indices[...] = 0
    part[3] = -1
    expected = X[ROWS]
    assert_matches(doubled, expected * 2)
    expected[3] = -1
    assert_matches(kept, expected)
    assert_matches(x, X)


def test_a_shuffle_and_a_thin_selection_that_fits_are_copied(store):
    for indices in (np.random.default_rng(1).permutation(SHAPE[0]), np.arange(0, SHAPE[0], 6)):
        x = lx.load(store, "r")
        with decoding(CHUNK_COUNT):
            found = lx.take(x, to_longaxis(indices), axis=0)
        with decoding(0):
            assert_matches(found, X[indices])


def test_a_bad_index_fails_at_the_call_and_a_damaged_chunk_when_it_is_read(folder):
    x = lx.load(write_zarr(folder, X, CHUNKS), "r")
    with refused(lx.Status.OUT_OF_RANGE, SHAPE[0]):
        lx.take(x, to_longaxis(np.append(ROWS, SHAPE[0])), axis=0)
    (folder / "c.6.8").write_bytes(b"short")
    kept = taken(lx.load(folder, "r"), ROWS, 0)
    with refused(lx.Status.FORMAT_ERROR, "cannot read chunk (6, 8)"):
        lx.sum(kept)


def test_it_gives_back_all_its_memory(store):
    gc.collect()
    before = lx.live_bytes()
    assert lx.sum(taken(lx.load(store, "r"), ROWS, 0)).item() == X[ROWS].sum()
    gc.collect()
    assert lx.live_bytes() == before

"""What holds for a stored array of any format: which chunks are decoded, and in how much memory."""

import gc
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import h5py
import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from memory import to_longaxis, to_numpy
from samples import decoding
from writers import bed
from zarr_by_hand import write_metadata, write_zarr

# With shrunken tiles, a smaller array crosses as many seams.
SCALE = 1 if "LONGAXIS_CHUNK_BYTES" in os.environ else 16
SHAPE = (190 * SCALE, 150 * SCALE)
X = (np.arange(np.prod(SHAPE), dtype=np.uint64) ** 2 % 1009).astype(np.int32).reshape(SHAPE)
CHUNKS = {
    "squares": (23 * SCALE, 17 * SCALE),
    "rows": (3 * SCALE, SHAPE[1]),
    "columns": (SHAPE[0], 2 * SCALE),
}
ROW, COLUMN = np.arange(SHAPE[1]) % 7 - 3, np.arange(SHAPE[0]) % 5 - 2


def flat_topk(x, k):
    """The values repeat, so the first of the largest come early."""
    return np.argsort(-x.ravel()[: 2**20], kind="stable")[:k]


# Each is ours, on a stored array, and NumPy's.
STREAMING = {
    "sum": (lx.sum, np.sum),
    "column sums": (lambda x: lx.sum(x, axis=0), lambda x: x.sum(0)),
    "means without a code": (
        lambda x: lx.mean(x, axis=0, skip=4),
        lambda x: np.where(x == 4, 0, x).sum(0) / (x != 4).sum(0),
    ),
    "row maxima": (lambda x: lx.max(x.T[::-1], axis=0), lambda x: x.max(1)),
    "argmax": (lx.argmax, np.argmax),
    "argmin of the transpose": (lambda x: lx.argmin(x.T), lambda x: x.T.argmin()),
    "flat sum": (lambda x: lx.sum(lx.reshape(x, (-1,)) % 3), lambda x: (x % 3).sum()),
    "expression": (
        lambda x: lx.sum(lx.where(x > 500, x, -x) * to_longaxis(ROW), axis=1),
        lambda x: (np.where(x > 500, x, -x) * ROW).sum(1),
    ),
    "top-k": (lambda x: lx.topk(x, 9, axis=None)[1], lambda x: flat_topk(x, 9)),
    "top-k of columns": (
        lambda x: lx.topk(x, 2, axis=0)[0],
        lambda x: np.sort(x, axis=0)[:-3:-1],
    ),
    "product": (lambda x: x @ to_longaxis(ROW), lambda x: x @ ROW),
    "product from the left": (lambda x: to_longaxis(COLUMN) @ x, lambda x: COLUMN @ x),
    "histogram": (
        lambda x: lx.histogram(x, 8, low=0, high=1024)[0],
        lambda x: np.bincount(x.ravel() // 128),
    ),
    "groups of rows": (
        lambda x: lx.reduce_by(x, to_longaxis(COLUMN + 2), "sum"),
        lambda x: [x[key::5].sum(0) for key in range(5)],
    ),
    "segments of rows": (
        lambda x: lx.reduce_segments(x, lx.asarray([0, 3, SHAPE[1]]), "max", axis=1),
        lambda x: np.maximum.reduceat(x, [0, 3], axis=1),
    ),
}


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    yield {name: write_zarr(folder / name, X, chunks) for name, chunks in CHUNKS.items()}
    shutil.rmtree(folder)


def chunk_count(layout):
    return np.prod(-(-np.array(SHAPE) // CHUNKS[layout]))


@pytest.mark.parametrize("layout", CHUNKS)
@pytest.mark.parametrize("job", STREAMING)
def test_a_streaming_operator_decodes_each_chunk_once_within_the_budget(stores, layout, job):
    ours, theirs = STREAMING[job]
    x = lx.load(stores[layout], "r")
    lx.set_memory_limit(lx.live_bytes() + max(X.nbytes * 2 // 3, 2**20))
    with decoding(chunk_count(layout)):
        found = to_numpy(ours(x))
    assert np.array_equal(found, theirs(X))


@pytest.mark.parametrize("layout", CHUNKS)
def test_copies_scans_sorts_and_picks_decode_each_chunk_once(stores, layout):
    everywhere = np.random.default_rng(1).permutation(SHAPE[1])
    for ours, expected in (
        (lambda x: lx.copy(x.T), X.T),
        (lambda x: lx.cumsum(x, axis=0), X.cumsum(0)),
        (lambda x: lx.sort(x, axis=1), np.sort(X, axis=1)),
        (lambda x: lx.take(x, to_longaxis(everywhere), 1, out=lx.empty_like(x)), X[:, everywhere]),
        (lambda x: x[to_longaxis(COLUMN != 0)], X[COLUMN != 0]),
    ):
        x = lx.load(stores[layout], "r")
        with decoding(chunk_count(layout)):
            assert_matches(ours(x), expected)


def test_a_slice_decodes_only_the_chunks_that_it_touches(stores):
    high, wide = CHUNKS["squares"]
    for where, chunks in (
        (np.s_[-1, -1], 1),
        (np.s_[high - 1 : high + 1, wide : 2 * wide], 2),
        (np.s_[:, 5], 9),
        (np.s_[:: -4 * high, 1 : 2 * wide + 2 : 2 * wide], 6),
    ):
        for read in (lx.copy, lx.evaluate, lx.from_dlpack):
            x = lx.load(stores["squares"], "r")
            with decoding(chunks):
                assert_matches(read(x[where]), np.asarray(X[where]))
    x, rows = lx.load(stores["rows"], "r"), np.array([-1, 0, SHAPE[0] - 1, 1])
    # Without `out`, shrunken limits would defer it, and two threads may then decode one chunk.
    out = lx.empty((len(rows), SHAPE[1]), x.dtype)
    with decoding(2):
        assert_matches(lx.take(x, to_longaxis(rows), axis=0, out=out), X[rows])


def test_a_loop_over_rows_finds_its_chunks_in_the_cache(stores):
    x = lx.load(stores["squares"], "r")
    before = lx.decoded_chunks()
    assert [lx.sum(x[row]).item() for row in range(20)] == X[:20].sum(1).tolist()
    assert lx.decoded_chunks() - before <= 2 * 9


def test_passes_by_blocks_of_whole_chunks_do_not_grow_the_cache(folder):
    length = 1 << 20 if SCALE > 1 else 128  # so that the rows are half as much again as the cache
    lx.save(folder / "x.zarr", lx.ones((96, length), lx.uint8), chunks=(1, length))
    x = lx.load(folder / "x.zarr", "r")
    held = []
    for _ in range(2):
        assert sum(lx.sum(x[row : row + 2]).item() for row in range(0, 96, 2)) == x.size
        held.append(lx.live_bytes())
    assert held[1] == held[0]


def test_cached_chunks_make_way_and_go_with_their_array(stores):
    gc.collect()
    before = lx.live_bytes()
    x = lx.load(stores["squares"], "r")
    lx.sum(x[0])
    cached = lx.live_bytes() - before
    assert cached > np.prod(CHUNKS["squares"]) * X.itemsize
    lx.set_memory_limit(lx.live_bytes() + 4096)
    assert lx.zeros(cached // 2, lx.uint8).size > 0
    del x
    assert lx.live_bytes() == before


def test_floats_have_the_same_bits_under_any_budget_and_thread_count(draw, folder):
    x = draw.numpy.standard_normal(SHAPE, np.float32)
    write_zarr(folder, x, CHUNKS["squares"])
    weights = to_longaxis(x[0])
    threads, answers = lx.threads(), set()
    for count, room in ((1, 2**30), (3, 2**30), (2, max(x.nbytes // 6, 2**18))):
        lx.set_threads(count)
        lx.set_memory_limit(2**30)
        stored = lx.load(folder, "r")
        lx.set_memory_limit(lx.live_bytes() + room)
        found = [to_numpy(each) for each in (lx.var(stored), lx.sum(stored, 0), stored @ weights)]
        answers.add(b"".join(each.tobytes() for each in found))
    lx.set_threads(threads)
    assert len(answers) == 1
    wide = x.astype(float)
    for ours, exact in zip(found, (wide.var(), wide.sum(0), wide @ wide[0]), strict=True):
        np.testing.assert_allclose(ours, exact, atol=1e-3, rtol=1e-5)


def test_whole_lines_that_memory_cannot_hold_at_once_take_several_passes(stores):
    x = lx.load(stores["rows"], "r")
    lx.set_memory_limit(lx.live_bytes() + X.nbytes * 3 // 4 + 2**15)
    assert np.array_equal(to_numpy(lx.median(x, axis=0)), np.median(X, axis=0))


def test_a_mask_across_chunks_that_memory_cannot_hold_takes_several_passes(stores):
    x = lx.load(stores["columns"], "r")
    lx.set_memory_limit(lx.live_bytes() + X.nbytes // 4 + 2**16)
    found = [to_numpy(each) for each in lx.nonzero(x == 4)]
    assert np.array_equal(found, np.nonzero(X == 4))
    assert_matches(x[x < 4], X[X < 4])


@pytest.mark.parametrize("layout", CHUNKS)
def test_rows_that_straddle_chunks_decode_them_twice_at_most(stores, layout):
    x, before = lx.load(stores[layout], "r"), lx.decoded_chunks()
    lx.set_memory_limit(lx.live_bytes() + max(X.nbytes * 2 // 3, 2**20))
    pairs = (-1, 2 * SHAPE[1])
    assert_matches(lx.max(lx.reshape(x, pairs), axis=1), X.reshape(pairs).max(1))
    assert lx.decoded_chunks() - before <= 2 * chunk_count(layout)


def test_a_slice_of_a_reshape_is_copied_row_by_row(stores):
    x = lx.load(stores["squares"], "r")
    for part in (np.s_[1:], np.s_[-5:7:-1], np.s_[SHAPE[1] - 2 : SHAPE[1] + 2], np.s_[3::2]):
        assert_matches(lx.copy(lx.reshape(x, (-1,))[part]), X.ravel()[part])


def test_isin_follows_the_chunks(stores):
    x = lx.load(stores["columns"], "r")
    with decoding(chunk_count("columns")):
        assert_matches(lx.isin(x, lx.asarray([4, 9])), np.isin(X, [4, 9]))


def test_a_damaged_chunk_harms_only_the_reads_that_need_it(folder):
    (write_zarr(folder, X, CHUNKS["squares"]) / "c.8.8").write_bytes(b"")
    costly = lx.exp(lx.load(folder, "r") / 1000)
    for _ in range(8):
        assert lx.max(costly[: SHAPE[0] // 2]).item() == pytest.approx(np.exp(X.max() / 1000))
    for _ in range(3):
        with refused(lx.Status.FORMAT_ERROR, "chunk (8, 8)"):
            lx.sum(costly)


def test_what_cannot_be_done_within_the_budget_is_refused_with_its_cause(stores, folder):
    x = lx.load(stores["columns"], "r")
    huge = lx.load(write_metadata(folder, [2**30], "u1", [2**29]), "r")
    lx.set_memory_limit(lx.live_bytes() + X.nbytes // 2)
    with refused(lx.Status.OUT_OF_MEMORY, "read in order", "LONGAXIS_MEMORY_LIMIT"):
        lx.median(x)
    with refused(lx.Status.OUT_OF_MEMORY, "cuts across the chunks", "LONGAXIS_MEMORY_LIMIT"):
        lx.sum(lx.reshape(x, (-1,))[1:])
    with refused(lx.Status.OUT_OF_MEMORY, "lie across each other", "save one with the chunks"):
        lx.sum(x * lx.load(stores["rows"], "r"))
    with refused(lx.Status.OUT_OF_MEMORY, f"{2**29} bytes for a chunk", folder):
        lx.sum(huge)
    with refused(lx.Status.OUT_OF_MEMORY, "map the file"):
        lx.load(folder)


def test_a_stored_array_is_read_only_and_evaluate_keeps_all_of_it(stores):
    x = lx.load(stores["rows"], "r")
    with refused(lx.Status.READ_ONLY):
        x[0] = 1
    view = x[::2]
    lx.evaluate(x)
    with decoding(0):
        assert_matches(view, X[::2])


def test_many_stored_arrays_make_one_expression(stores):
    lx.set_memory_limit(lx.live_bytes() + max(X.nbytes * 2 // 3, 2**20))
    total = sum(lx.load(stores["rows"], "r") for _ in range(20))
    assert lx.sum(total - lx.load(stores["squares"], "r")).item() == 19 * X.sum()


def test_threads_share_a_stored_array(stores):
    x = lx.load(stores["squares"], "r")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda step: lx.sum(x[::step]).item(), [1, 2, 1, 3, 1, 50])
        assert list(found) == [X[::step].sum() for step in (1, 2, 1, 3, 1, 50)]


def test_a_long_read_reports_progress_and_can_be_cancelled(folder):
    x, fractions = lx.load(write_metadata(folder, [2**24, 2**12], "u1", [2**8, 2**8]), "r"), []

    def stop_once_under_way(_, fraction):
        fractions.append(fraction)
        return fraction > 0

    with refused(lx.Status.CANCELLED), lx.progress(stop_once_under_way):
        lx.sum(x, axis=1, dtype=lx.uint8)
    assert 0 < fractions[-1] < 0.5


def write_hdf5(path, x):
    """In place, as cp would, and so whatever locks the file has."""
    with h5py.File(path.with_suffix(".new"), "w") as file:
        file.create_dataset("x", data=x, chunks=(2, 2), compression="gzip")
    path.write_bytes(path.with_suffix(".new").read_bytes())


def write_chunks(path, x):
    """Of an array that is there, only the chunks."""
    if not path.exists():
        return write_zarr(path, x, (2, 2))
    for chunk in write_zarr(path.with_suffix(".new"), x, (2, 2)).glob("c.*"):
        shutil.copy2(chunk, path)


@pytest.mark.parametrize(
    ("name", "write"), [("x.zarr", write_chunks), ("x.h5", write_hdf5), ("x.bed", bed)]
)
def test_a_file_that_has_changed_is_an_error_until_it_is_loaded_again(folder, name, write):
    old, new = np.eye(4, dtype=np.int8), np.full((4, 4), 2, np.int8)
    write(folder / name, old)
    x = lx.load(folder / name, "r")
    write(folder / name, new)
    again = lx.load(folder / name, "r")
    with refused(lx.Status.IO_ERROR, folder / name, "changed since it was opened"):
        lx.sum(x)
    del x
    assert_matches(again, new)


@pytest.mark.parametrize("change", ["replaced", "deleted", "a chunk deleted"])
def test_a_zarr_that_has_gone_is_not_read_as_its_fill_value(folder, change):
    path = write_zarr(folder / "x.zarr", np.ones(4), [2])
    x = lx.load(path, "r")
    {
        "replaced": lambda: lx.save(path, lx.ones(4)),
        "deleted": lambda: shutil.rmtree(path),
        "a chunk deleted": (path / "c.1").unlink,
    }[change]()
    with refused(lx.Status.IO_ERROR, path, "changed since it was opened"):
        lx.sum(x)


def test_the_runs_of_a_mask_decode_each_chunk_once(folder):
    quarter = SCALE**5 * 4
    flat = np.repeat(np.arange(4, dtype=np.int32), quarter)
    x = lx.load(write_zarr(folder / "x.zarr", flat, (quarter // 4,)), "r")
    with decoding(16):
        assert lx.run_lengths(x > 0)[1].tolist() == [quarter, 3 * quarter]

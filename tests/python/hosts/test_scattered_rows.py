"""A few rows of a mapped file cost a few pages of the disk."""

import os
import resource

import longaxis as lx
import numpy as np
import pytest

ROWS, WIDTH, PICKS = 2**18, 1024, 250
PICKED = np.sort(np.random.default_rng(1).choice(ROWS, PICKS, replace=False))


def _bytes_read():
    return resource.getrusage(resource.RUSAGE_SELF).ru_inblock * 512


def _indices(rows):
    return lx.from_buffer(rows.astype(np.int64).tobytes(), lx.int64, rows.shape)


@pytest.fixture
def cold(tmp_path):
    """Row i holds i % 251, and is not in memory."""
    path = tmp_path / "rows"
    with path.open("wb+") as file:
        np.repeat((np.arange(ROWS) % 251).astype(np.uint8), WIDTH).tofile(file)
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        before = _bytes_read()
        os.pread(file.fileno(), 1, ROWS * WIDTH - 1)
        if _bytes_read() == before:
            pytest.skip("the temporary folder is not on a disk whose reads are counted")
    yield lx.load_raw(path, lx.uint8, (ROWS, WIDTH), mmap="r+")
    path.unlink()


def _assigned(x):
    lx.scatter_add(x, _indices(PICKED), 0, axis=0)
    return lx.take(x, _indices(PICKED), axis=0)


WAYS = {
    "take": lambda x: lx.take(x, _indices(PICKED), axis=0),
    "a few at a time": lambda x: lx.concat(
        [lx.take(x, _indices(rows), axis=0) for rows in np.split(PICKED, 50)]
    ),
    "mask": lambda x: x[lx.isin(lx.arange(ROWS), _indices(PICKED))],
    "scatter": _assigned,
}


@pytest.mark.parametrize("way", WAYS)
def test_only_the_pages_of_the_rows_are_read(cold, way):
    WAYS[way](lx.zeros(cold.shape, cold.dtype))  # brings the library's own code in
    before = _bytes_read()
    rows = WAYS[way](cold)
    assert _bytes_read() - before <= 2 * PICKS * resource.getpagesize()
    assert rows.tobytes() == np.repeat((PICKED % 251).astype(np.uint8), WIDTH).tobytes()

""".npy files past 2 and 4 GiB."""

import os

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, N, assert_repeats, cycle, filled, host


def test_numpy_reads_a_file_past_4_gib(x, path):
    lx.save(path, x)
    theirs = np.load(path, mmap_mode="r")
    assert (theirs.shape, theirs.dtype) == ((N,), np.uint8)
    assert_repeats(np.asarray(theirs), cycle())


def test_a_file_past_4_gib_from_numpy_loads_and_maps(x, path):
    np.save(path, host(x))
    for mode in (None, "r"):
        ours = lx.load(path, mmap=mode)
        assert (ours.shape, ours.dtype) == ((N,), lx.uint8)
        assert_repeats(ours, cycle())
    lx.load(path, mmap="r+")[EDGE + 5] = 255
    assert np.load(path, mmap_mode="r")[[5, EDGE + 5]].tolist() == [5, 255]


def test_a_file_past_2_gib_comes_back_whole_or_not_at_all(path):
    lx.save(path, filled((600_000_000,), 1, lx.float32))
    assert lx.sum(lx.load(path)).item() == 600_000_000
    os.truncate(path, 2**31 + 128)
    for mode in (None, "r"):
        with pytest.raises(lx.Error) as caught:
            lx.load(path, mmap=mode)
        assert caught.value.status == lx.Status.FORMAT_ERROR

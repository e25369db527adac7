"""Windows, running records and ranks on lines that pass 2^32, and their gradients."""

import ctypes
import mmap

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    N,
    assert_follows,
    assert_repeats,
    cycle,
    echoing,
    filled,
    host,
    periodic_sum,
    poisoned,
    scratch_below,
)
from pullbacks import halves, pulled_back, weight


@pytest.mark.operators("rolling")
@pytest.mark.parametrize("window", [1000, 100_003])
def test_rolling_sums_follow_the_fill(window):
    x, out, starts = echoing((N + window - 1,), cycle()), poisoned((N,)), np.arange(PERIOD)
    with scratch_below(2**26):
        lx.rolling(x, window, "sum", out=out)
    assert_repeats(out, (periodic_sum(starts + window) - periodic_sum(starts)) % 256)


@pytest.mark.operators("rolling")
def test_a_window_is_longer_than_2_to_the_32():
    x, window, starts = echoing((N + 3000,), cycle()), N, np.arange(3001)
    sums = periodic_sum(starts + window) - periodic_sum(starts)
    assert np.array_equal(host(lx.rolling(x, window, "mean")), sums / window)
    present = window - ((starts + window - 1) // PERIOD - (starts - 1) // PERIOD)
    assert np.array_equal(host(lx.rolling(x, window, "count", skip=0)), present)


@pytest.mark.operators("cummax", "cummin")
def test_records_fall_on_both_sides_of_2_to_the_32():
    x, places = filled((N,), 100), [7, EDGE // 2, EDGE - 1, EDGE + 3]
    host(x)[places] = 101, 102, 103, 104
    with scratch_below(2**26):
        lx.cummax(x, out=x)
    assert_follows(x, lambda i: 100 + np.searchsorted(places, i, "right"))
    host(x)[[3, EDGE + 5]] = 1, 2
    lx.cummin(x, reverse=True, out=x)
    assert_follows(x, lambda i: np.where(i > EDGE + 5, 104, np.where(i > 3, 2, 1)))


def _overlaid(size):
    """float64 elements that share their memory with others, a whole number of periods away."""
    out = echoing((size,), np.zeros(PERIOD))
    start, length = ctypes.c_void_p(host(out).ctypes.data), ctypes.c_size_t(8 * size)
    assert ctypes.CDLL(None).mprotect(start, length, mmap.PROT_READ | mmap.PROT_WRITE) == 0
    return out


@pytest.mark.operators("rank")
def test_ranks_past_2_to_the_32_are_exact():
    """The real result would take 32 GiB."""
    size = N + N // 50
    counts = size // PERIOD + (np.arange(PERIOD) < size % PERIOD)
    wanted = np.cumsum(counts) - (counts - 1) / 2
    assert wanted[-1] > EDGE
    out = lx.rank(echoing((size,), cycle()), out=_overlaid(size))
    assert_follows(out, lambda i: wanted[i % PERIOD])


@pytest.mark.operators("rank")
def test_dense_ranks_reach_the_far_end(x):
    host(x)[EDGE + 3] = 255
    with scratch_below(2 * N + 2**26):
        ranks = lx.rank(x, method="dense", descending=True, dtype=lx.uint16)
    assert_follows(ranks, lambda i: np.where(i == EDGE + 3, 1, PERIOD + 1 - i % PERIOD))


@pytest.mark.operators("rank")
def test_sorted_ranks_past_2_to_the_24_are_exact():
    size = 2**24 + 3
    ranks = lx.rank(lx.arange(size, 0, -1, dtype=lx.int32))
    assert np.array_equal(host(ranks), np.arange(size, 0, -1))


@pytest.mark.gradients("rolling")
def test_each_element_gets_the_gradient_of_its_windows():
    (gradient,) = pulled_back(
        lambda x: lx.rolling(x, 3, "sum", dtype=lx.float16), halves((N,), cycle())
    )
    assert_follows(
        gradient, lambda i: sum(weight(i - k) * ((i >= k) & (i - k < N - 2)) for k in range(3))
    )


@pytest.mark.parametrize(
    ("function", "sign"),
    [
        pytest.param(lx.cummax, 1, marks=pytest.mark.gradients("cummax")),
        pytest.param(lx.cummin, -1, marks=pytest.mark.gradients("cummin")),
    ],
)
def test_record_holders_get_their_gradient(function, sign):
    """Untouched zeros take no memory."""
    x, cotangent = np.zeros(N, np.float16), np.zeros(N, np.float16)
    x[[3, EDGE + 4]] = sign, 2 * sign
    cotangent[[0, EDGE // 2, EDGE + 3, EDGE + 4, N - 1]] = 1, 2, 4, 8, 16
    tracked = lx.track(lx.from_dlpack(x))
    (gradient,) = lx.grad(function(tracked), [tracked], lx.from_dlpack(cotangent))
    assert_follows(gradient, lambda i: np.select([i == 0, i == 3, i == EDGE + 4], [1, 6, 24]))

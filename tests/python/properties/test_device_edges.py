"""Histograms whose edges or elements would not survive rounding."""

import math
from bisect import bisect_right

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

TIME = 17 * 10**17


def histogram(x, bins, **options):
    return map(to_numpy, lx.histogram(on_device(x), bins, **options))


@pytest.mark.parametrize(
    ("dtype", "base"), [(np.int64, TIME), (np.int64, -(2**63)), (np.uint64, 2**64 - 1000)]
)
def test_close_long_integers_get_whole_edges(dtype, base):
    counts, edges = histogram(np.arange(1000, dtype=dtype) + dtype(base), 10)
    assert counts.tolist() == [100] * 10
    assert edges.dtype == dtype
    assert edges.tolist() == [*range(base, base + 1000, 100), base + 999]


@pytest.mark.parametrize("base", [17 * 10**14, 5 * 10**15, TIME])
@pytest.mark.parametrize("bins", [300, 1000])
def test_bins_of_a_few_integers_hold_what_exact_edges_would(base, bins):
    counts, _ = histogram(base + np.arange(1000), bins)
    places = np.minimum(np.arange(1000) * bins // 999, bins - 1)
    is_whole = (base, bins) != (17 * 10**14, 300)  # there, float64 has edges to a 13th of a bin
    assert np.abs(counts - np.bincount(places)).max() <= (0 if is_whole else 1)
    assert counts.sum() == 1000


def test_given_ends_are_not_rounded():
    counts, _ = histogram(TIME + np.arange(1000), 3, low=TIME + 1, high=TIME + 31)
    assert counts.tolist() == [10, 10, 11]
    with refused(lx.Status.INVALID_ARGUMENT, "in order"):
        histogram([TIME], 1, low=TIME + 1, high=TIME)


def test_wide_bins_of_long_integers_keep_float_edges():
    counts, edges = histogram(TIME + np.arange(1000) * 10**9, 10)
    assert (counts.tolist(), edges.dtype) == ([100] * 10, np.float64)


def test_edges_that_float32_would_merge_are_float64():
    counts, edges = histogram(np.array([2**24, 2**24 + 2, 2**24 + 4], np.float32), 8)
    assert counts.tolist() == [1, 0, 0, 0, 1, 0, 0, 1]
    assert edges.tolist() == [2**24 + i / 2 for i in range(9)]


@pytest.mark.parametrize(
    "x", [[TIME, TIME + 5], [1e17, 1e17 + 16], [1e17, 1e17 + 240], [0.3, 0.1 + 0.2], [0, 2e-323]]
)
def test_edges_that_would_coincide_or_be_uneven_are_refused(x):
    with refused(lx.Status.INVALID_ARGUMENT, "10 ", "use fewer"):
        histogram(x, 10)


@pytest.mark.parametrize(
    "value", [1e17, -1e300, np.finfo(float).max, np.float32(1e30), TIME, 2**63 - 1, np.float16(6e4)]
)
def test_equal_elements_get_distinct_edges_around_them(value):
    counts, edges = histogram(np.full(3, value), 1000)
    assert (edges[:-1] < edges[1:]).all()
    (place,) = np.flatnonzero(counts)
    assert counts[place] == 3
    assert edges[place] <= value <= edges[place + 1]


NEAR = [-(2**63), -TIME, -2, 0, 2**53, TIME, 2**63, 2**64]


def _values(draw, dtype, count):
    wholes = [base + step for base in NEAR for step in (-129, -1, 0, 1, 129)]
    if dtype in (np.int64, np.uint64):
        pool = [each for each in wholes if np.iinfo(dtype).min <= each <= np.iinfo(dtype).max]
    else:
        pool = [*map(float, wholes), -math.inf, -0.5, 0.5, 1e30, math.inf]
    return draw.numpy.choice(np.array(pool, dtype), count)


@pytest.mark.parametrize(
    ("dtype", "edge_dtype"),
    [
        (np.int64, np.float64),
        (np.uint64, np.float32),
        (np.int64, np.uint64),
        (np.uint64, np.int64),
        (np.float64, np.int64),
        (np.float32, np.uint64),
    ],
)
def test_given_edges_are_compared_exactly(draw, dtype, edge_dtype):
    """Python compares an int with a float exactly."""
    x = _values(draw, dtype, 100)
    for count in [2, 3, 6] * 8:
        edges = np.sort(_values(draw, edge_dtype, count))
        bounds = edges.tolist()
        places = [bisect_right(bounds, each) - (each == bounds[-1]) for each in x.tolist()]
        weights = lx.track(on_device(np.ones(x.shape)))
        counts, _ = lx.histogram(on_device(x), on_device(edges), weights=weights)
        assert counts.tolist() == [places.count(place) for place in range(1, count)], bounds
        (slopes,) = lx.grad(counts, [weights], on_device(np.arange(1.0, count)))
        assert slopes.tolist() == [place % count for place in places], bounds

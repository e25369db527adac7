"""Searches, quantiles, histograms and sets: refusals, and sizes that reach every path."""

import math
import os

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE, on_device
from expectations import refused
from memory import to_numpy

INVALID, RANGE, OVERFLOW = lx.Status.INVALID_ARGUMENT, lx.Status.OUT_OF_RANGE, lx.Status.OVERFLOW
# Past a slab and a selection's buffer, unless that would take long.
AT_FULL_SPEED = TEST_DEVICE == CPU and "LONGAXIS_CHUNK_BYTES" not in os.environ
LONG = 2**21 + 77 if AT_FULL_SPEED else 20_011
METHODS = ["linear", "lower", "higher", "nearest", "midpoint"]


@pytest.mark.parametrize(
    ("name", "arguments", "status", "named"),
    [
        ("searchsorted", {"x": [[1, 2, 3]], "values": 1}, INVALID, "(1, 3)"),
        ("searchsorted", {"x": [1, 2], "values": 1, "sorter": [0, 1, 0]}, INVALID, "sorter"),
        ("searchsorted", {"x": [1, 2], "values": 1, "sorter": [0, 77]}, RANGE, 77),
        ("quantile", {"x": [1], "q": 1.5}, INVALID, 1.5),
        ("quantile", {"x": [1], "q": [0.5, -0.25]}, INVALID, -0.25),
        ("quantile", {"x": [1], "q": [0.5, math.nan]}, INVALID, "nan"),
        ("bincount", {"x": [1, -77]}, RANGE, -77),
        ("bincount", {"x": [1.5]}, INVALID, "float64"),
        ("bincount", {"x": [2**63 - 1]}, OVERFLOW, 2**63 - 1),
        ("bincount", {"x": [1], "minlength": -77}, INVALID, -77),
        ("bincount", {"x": [1], "weights": [1, 2]}, INVALID, "weights"),
        ("histogram", {"x": [1], "bins": 0}, INVALID, "bins"),
        ("histogram", {"x": [1], "bins": 2.5}, INVALID, 2.5),
        ("histogram", {"x": [1], "bins": [1]}, INVALID, "bins"),
        ("histogram", {"x": [1], "bins": [1, 77, 5]}, INVALID, 77),
        ("histogram", {"x": [1], "bins": [1, 2], "low": 0}, INVALID, "low"),
        ("histogram", {"x": [1], "low": 77, "high": 5}, INVALID, 77),
        ("histogram", {"x": [1, math.inf]}, INVALID, "inf"),
    ],
)
def test_a_bad_argument_is_named(name, arguments, status, named):
    given = {k: on_device(v) if isinstance(v, list) else v for k, v in arguments.items()}
    with refused(status, name, named):
        getattr(lx, name)(**given)


def test_a_search_compares_int64_with_uint64_exactly():
    x = on_device(np.array([0, 2**63 - 2, 2**63 - 1, 2**64 - 1], np.uint64))
    values = on_device([-1, 2**63 - 1, 2**63 - 3])
    assert lx.searchsorted(x, values).tolist() == [0, 2, 1]
    assert lx.isin(values, x).tolist() == [False, True, False]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_agrees_with_numpy(draw, method):
    x, q = draw.numpy.normal(size=(3, 11)), np.linspace(0, 1, 21)
    found = to_numpy(lx.quantile(on_device(x), on_device(q), 1, method))
    tolerance = 2**-51 * (method == "midpoint")
    np.testing.assert_allclose(found, np.quantile(x, q, 1, method=method), 0, tolerance)


def test_quantiles_survive_infinite_and_huge_neighbours():
    x = on_device([[-math.inf, 1], [math.inf, math.inf], [1.7e308, 1.7e308], [-1.7e308, 1.7e308]])
    for found in (lx.median(x, 1), lx.quantile(x, 0.5, 1)):
        assert found.tolist() == [-math.inf, math.inf, 1.7e308, 0]


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64", "int64"])
def test_quantiles_of_a_long_line_are_those_of_its_sort(draw, dtype):
    x = (draw.numpy.normal(size=LONG) * 3000).astype(dtype)
    ordered = np.sort(x)
    assert lx.median(on_device(x)).item() == ordered[LONG // 2]
    q = draw.numpy.random(150 if AT_FULL_SPEED else 7)
    found = to_numpy(lx.quantile(on_device(x), on_device(q), method="lower"))
    assert np.array_equal(found, ordered[(q * (LONG - 1)).astype(np.int64)])


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_elements_at_and_beside_the_edges_are_binned_as_numpy_does(dtype):
    for low, high, count in [
        (0.1, 0.7, 6),
        (-3, 1e3, 999),
        (1e3, 1e3 + 1, 900),
        (1e4, 1e4 + 1, 90),
    ]:
        edges = to_numpy(lx.histogram(on_device(np.zeros(0, dtype)), count, low, high)[1])
        x = np.concatenate([edges, *(np.nextafter(edges, edges + step) for step in (-1, 1))])
        counts = to_numpy(lx.histogram(on_device(x), count, low, high)[0])
        assert np.array_equal(counts, np.histogram(x, edges)[0])


@pytest.mark.parametrize("length", [7, 5000, 300_000])
def test_weighted_counts_have_the_same_bits_on_any_number_of_threads(draw, length):
    x, weights = draw.numpy.integers(0, length, LONG), draw.numpy.random(LONG)
    found = set()
    for threads in (1, 2, 5):
        lx.set_threads(threads)
        totals = to_numpy(lx.bincount(on_device(x), on_device(weights)))
        found.add(totals.tobytes())
    assert len(found) == 1
    np.testing.assert_allclose(totals, np.bincount(x, weights), 1e-10)
    assert np.array_equal(to_numpy(lx.bincount(on_device(x))), np.bincount(x))


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32"])
def test_few_values_in_a_long_array_are_tallied(draw, dtype):
    x = draw.numpy.integers(-40, 40, LONG).astype(dtype)
    x[-1] = 99
    wanted = np.unique(x.astype(np.int16), True, True, True)
    for found, each in zip(lx._operators.unique_all(on_device(x)), wanted, strict=True):
        assert np.array_equal(to_numpy(found), each)
    assert np.array_equal(to_numpy(lx.isin(on_device(x), on_device([99, 3]))), (x == 99) | (x == 3))


def test_ties_share_the_gradient_of_a_median():
    x = lx.track(on_device([2.0, 5, 1, 2, 7, 9]))
    assert lx.grad(lx.median(x), [x])[0].tolist() == [0.25, 0.5, 0, 0.25, 0, 0]

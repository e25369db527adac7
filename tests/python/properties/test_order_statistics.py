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


@pytest.mark.parametrize("method", ["linear", "nearest", "midpoint"])
@pytest.mark.parametrize(("shape", "axis"), [((701,), 0), ((5, 90), 1), ((90, 2, 3), 0)])
def test_ties_share_the_gradients_of_many_quantiles(draw, method, shape, axis):
    x = draw.numpy.integers(-30, 30, shape) * draw.numpy.choice([-1.0, 1], shape)
    fractions, g = draw.numpy.random(9), draw.numpy.normal(size=(9, *np.delete(shape, axis)))
    places = fractions * (shape[axis] - 1)
    ordered, wanted = np.sort(x, axis), np.zeros(shape)
    for place, weight in zip(places, g, strict=True):
        part = {"linear": place % 1, "nearest": round(place % 1), "midpoint": 0.5}[method]
        for rank, share in [(math.floor(place), 1 - part), (math.ceil(place), part)]:
            ties = x == np.take(ordered, [rank], axis)
            wanted += ties / ties.sum(axis, keepdims=True) * share * np.expand_dims(weight, axis)
    tracked = lx.track(on_device(x))
    y = lx.quantile(tracked, on_device(fractions), axis, method)
    np.testing.assert_allclose(to_numpy(lx.grad(y, [tracked], on_device(g))[0]), wanted, 0, 1e-13)


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
@pytest.mark.parametrize(
    ("shape", "count"),
    [((20, 300), 40), ((3, 1500), 40), ((1, LONG // 2 + 1), 40_000 if AT_FULL_SPEED else 70)],
)
def test_many_quantiles_are_those_of_a_sort(draw, dtype, shape, count):
    x = (draw.numpy.normal(size=shape) * 3000).astype(dtype)
    x[:, ::5] = -0.0
    q = draw.numpy.random(count)
    found = to_numpy(lx.quantile(on_device(x), on_device(q), 1, "lower"))
    wanted = np.sort(x)[:, (q * (shape[1] - 1)).astype(np.int64)].T + x.dtype.type(0)
    assert found.tobytes() == wanted.tobytes()


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("count", [1, 5, 300])
def test_few_values_are_found_through_a_sorter(draw, side, count):
    x = draw.numpy.integers(-9000, 9000, 50_021).astype(np.float32)
    x[::1000] = np.nan
    values = np.array([x[1], np.nan, -np.inf, 9000, *x], np.float32)[:count]
    order = np.argsort(x)
    found = lx.searchsorted(on_device(x), on_device(values), side, on_device(order - x.size))
    assert np.array_equal(to_numpy(found), np.searchsorted(x, values, side, order))
    found = lx.searchsorted(on_device(x), 77, side, on_device(order))
    assert found.item() == np.searchsorted(x, 77, side, order)


@pytest.mark.parametrize("entry", [50_021, -50_022, 2**62])
def test_a_search_refuses_the_bad_entries_of_a_sorter_that_it_meets(entry):
    x, sorter, out = on_device(np.arange(50_021)), np.arange(50_021), on_device([5])
    sorter[777] = entry
    with refused(RANGE, "searchsorted", "sorter", entry):
        lx.searchsorted(x, on_device([777]), sorter=on_device(sorter), out=out)
    assert out.tolist() == [5]


EDGES = {
    "both_signs": lambda random: random.normal(size=300).astype(np.float32),
    "logarithmic": lambda random: np.append(np.logspace(-300, 300, 99), [0, -0.0]),
    "bunched": lambda random: np.append(1000 + random.random(50), [-np.inf, np.inf]),
    "tied": lambda random: random.integers(-4, 4, 40).astype(np.int8),
    "equal": lambda random: np.full(9, 3, np.int32),
    "widest": lambda random: np.append(random.integers(-99, 99, 20), [-(2**63), 2**63 - 1]),
}


@pytest.mark.parametrize("kind", EDGES)
def test_many_values_are_placed_among_uneven_edges(draw, kind):
    edges = np.sort(EDGES[kind](draw.numpy))
    if edges.dtype.kind == "f":
        beside = [np.nextafter(edges, -np.inf), np.nextafter(edges, np.inf), -edges]
    else:
        beside = [edges - 1, edges + 1]
    x = draw.numpy.choice(np.concatenate([edges, *beside]), 6000)
    counts = lx.histogram(on_device(x), on_device(edges))[0]
    assert np.array_equal(to_numpy(counts), np.histogram(x, edges)[0])
    if edges.dtype.kind == "f":
        x[0] = edges[-1] = np.nan
    for side in ("left", "right"):
        found = lx.searchsorted(on_device(edges), on_device(x), side)
        assert np.array_equal(to_numpy(found), np.searchsorted(edges, x, side))


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("count", [1, 4, 12, 13, 60])
def test_few_elements_are_sought_among_many_and_many_among_few(draw, count, invert):
    many = draw.numpy.integers(0, 3000, 4000).astype(np.float32)
    many[:2] = np.nan, 0
    few = np.append([-0.0, np.nan], draw.numpy.permutation(3000))[:count].astype(np.float32)
    for x, values in [(few, many), (many, few)]:
        found = lx.isin(on_device(x), on_device(values), invert)
        assert np.array_equal(to_numpy(found), np.isin(x, values, invert=invert))

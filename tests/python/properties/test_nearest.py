"""Inputs that mislead a search by matrix products, and the refusals of nearest."""

import math
import os

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

NAN, INF = math.nan, math.inf
METRICS = ["euclidean", "cosine", "inner_product"]


def search(queries, points, k, metric="euclidean"):
    return tuple(map(to_numpy, lx.nearest(on_device(queries), on_device(points), k, metric)))


def by_sorting(queries, points, k):
    """For small integers, whose squared distances are exact."""
    squares = ((queries[:, None] - points) ** 2).sum(-1)
    order = np.argsort(squares, 1, "stable")[:, :k]
    return np.sqrt(np.take_along_axis(squares, order, 1)), order


@pytest.mark.parametrize(
    ("offset", "dtype"), [(2**23, "float32"), (2**51, "float64"), (2**62, "int64")]
)
def test_clusters_far_from_the_origin_and_from_each_other_keep_their_order(draw, offset, dtype):
    queries, points = (draw.numpy.integers(-50, 50, (count, 6)) for count in (20, 1500))
    distances, indices = by_sorting(queries, points, 5)

    def twice(x):
        return np.concatenate([x + offset, x - offset]).astype(dtype)

    found = search(twice(queries), twice(points), 5)
    assert np.array_equal(found[1], np.concatenate([indices, indices + len(points)]))
    np.testing.assert_allclose(found[0], np.concatenate([distances, distances]), 1e-7)


def test_directions_that_float32_cannot_tell_apart_keep_their_order():
    points = np.array([[2**20, step] for step in (5, 1, 3, 2, 4)], "float32")
    distances, indices = search(np.array([1, 0], "float32"), points, 5, "cosine")
    assert indices.tolist() == [1, 3, 2, 4, 0]
    np.testing.assert_allclose(distances, np.arange(1, 6) ** 2 * 2.0**-41, 1e-6)


@pytest.mark.parametrize(("dtype", "top"), [("int8", 127), ("float16", 60_000)])
def test_narrow_inputs_neither_wrap_nor_overflow(dtype, top):
    points = np.array([[-top] * 400, [top] * 400], dtype)
    assert search(points[0], points, 2)[0].tolist() == [0, 40 * top]
    products = search(points[1], points, 2, "inner_product")[0]
    np.testing.assert_allclose(products, [400 * top**2, -400 * top**2], 1e-7)


@pytest.mark.parametrize(
    ("dtype", "unit"),
    [("float32", 2.0**100), ("float32", 2.0**-100), ("float64", 2.0**900), ("float64", 2.0**-900)],
)
def test_squares_that_leave_the_range_rule_nothing_out(draw, dtype, unit):
    queries, points = (draw.numpy.integers(-50, 50, (count, 3)) for count in (4, 300))
    distances, indices = by_sorting(queries, points, 3)
    found = search((queries * unit).astype(dtype), (points * unit).astype(dtype), 3)
    assert np.array_equal(found[1], indices)
    np.testing.assert_allclose(found[0] / unit, distances, 1e-7)


@pytest.mark.parametrize("metric", METRICS)
def test_a_vector_with_nan_is_no_neighbour_and_has_none(metric):
    distances, indices = search([[1, 1], [NAN, 1]], [[NAN, 1], [-1, -2], [1, 1]], 3, metric)
    assert indices.tolist() == [[2, 1, -1], [-1, -1, -1]]
    assert np.array_equal(np.isnan(distances), indices < 0)


def test_a_zero_vector_has_no_angle():
    assert search([[1, 0], [0, 0]], [[0, 0], [-1, 0]], 2, "cosine")[1].tolist() == [
        [1, -1],
        [-1, -1],
    ]


def test_an_infinite_point_comes_after_the_finite_ones():
    distances, indices = search([0.0], [[INF], [NAN], [1e300]], 2)
    assert (distances.tolist(), indices.tolist()) == ([1e300, INF], [2, 0])


@pytest.mark.parametrize("order", ["random", "approaching", "equal"])
def test_many_tiles_give_what_a_sort_does(draw, order):
    queries = draw.numpy.integers(0, 30, (300, 2))
    points = draw.numpy.integers(0, 300, (300 if "LONGAXIS_TILE_BYTES" in os.environ else 9000, 2))
    points = {"random": points, "approaching": -np.sort(-points, 0), "equal": points * 0}[order]
    for found, wanted in zip(
        search(queries, points, 7), by_sorting(queries, points, 7), strict=True
    ):
        assert np.array_equal(found, wanted)


def test_bad_arguments_are_named():
    with refused(lx.Status.OUT_OF_RANGE, "k is 3", "2 points"):
        search([1], [[1], [2]], 3)
    with refused(lx.Status.INVALID_ARGUMENT, "(2", "(2, 1)", "equally long"):
        search([1, 2], [[1], [2]], 1)
    with refused(lx.Status.INVALID_ARGUMENT, "points", "matrix"):
        search([1], [1, 2], 1)

"""Covariances, regressions, singular values and neighbours of matrices past 2^32 elements."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, cycle, echoing, filled, host, scratch_below
from pullbacks import assert_repeats_closely, halves, spanning

operators, gradients = pytest.mark.operators, pytest.mark.gradients
BUDGET = 2**28
WIDTH = 16
HEIGHT = EDGE // WIDTH + 1000
# The rows of a matrix whose elements repeat: each of these comes COUNTS times.
PLACES = (np.arange(PERIOD)[:, None] * WIDTH + np.arange(WIDTH)) % PERIOD
SHUFFLED = (cycle().astype(int) ** 3 % PERIOD).astype(np.uint8)
VALUES = spanning(-2, 3)[SHUFFLED]


def counts(length):
    return length // PERIOD + (np.arange(PERIOD) < length % PERIOD)


COUNTS = counts(HEIGHT)


@operators("cov")
def test_every_row_counts_in_a_covariance():
    x = echoing((HEIGHT, WIDTH), SHUFFLED)
    with scratch_below(BUDGET):
        found = host(lx.cov(x))
    np.testing.assert_allclose(found, np.cov(SHUFFLED[PLACES].T, fweights=COUNTS), 0, 1e-8)


@operators("corrcoef")
def test_each_pair_correlates_over_the_rows_that_it_has():
    x, rows = echoing((HEIGHT, WIDTH), SHUFFLED), SHUFFLED[PLACES]
    with scratch_below(BUDGET):
        found = host(lx.corrcoef(x, skip=7))
    for i, j in np.ndindex(found.shape):
        pair = rows[:, [i, j]].T
        sums = np.cov(pair, fweights=COUNTS * (pair != 7).all(0))
        assert found[i, j] == pytest.approx(
            sums[0, 1] / math.sqrt(sums[0, 0] * sums[1, 1]), abs=1e-12
        )


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=gradients(name)) for name in ("cov", "corrcoef")]
)
def test_each_row_gets_the_slopes_of_a_covariance(name):
    x, rows = lx.track(halves((HEIGHT, WIDTH), VALUES)), VALUES[PLACES]
    weights = np.arange(WIDTH**2, dtype=np.float32).reshape(WIDTH, WIDTH) % 7
    (dx,) = lx.grad(getattr(lx, name)(x), [x], lx.from_dlpack(weights * np.float32(HEIGHT)))
    slopes = weights + weights.T
    if name == "corrcoef":
        sums = np.cov(rows.T, fweights=COUNTS)
        spreads = np.sqrt(np.outer(sums.diagonal(), sums.diagonal()))
        slopes = slopes / spreads - np.diag((slopes * sums / spreads).sum(1) / sums.diagonal())
    wanted = (rows - COUNTS @ rows / HEIGHT) @ slopes
    for part in (slice(0, PERIOD), slice(HEIGHT - PERIOD, HEIGHT)):
        expected = np.roll(wanted, -part.start, 0)
        np.testing.assert_allclose(host(dx)[part], expected, 2**-9, 1e-4)


def weighted_fit(rows, responses):
    roots = np.sqrt(COUNTS)
    return np.linalg.lstsq(rows * roots[:, None], responses * roots, None)


@operators("lstsq")
def test_every_row_counts_in_a_regression():
    a, b = echoing((HEIGHT, WIDTH), SHUFFLED), echoing((HEIGHT,), cycle())
    with scratch_below(BUDGET):
        found = lx.lstsq(a, b)
    for ours, theirs in zip(found, weighted_fit(SHUFFLED[PLACES], cycle()), strict=True):
        np.testing.assert_allclose(host(ours), theirs, 1e-10)


@gradients("lstsq")
def test_each_row_gets_the_slopes_of_the_residual():
    a, rows = lx.track(halves((HEIGHT, WIDTH), VALUES)), VALUES[PLACES]
    (da,) = lx.grad(lx.lstsq(a, echoing((HEIGHT,), cycle()))[1], [a])
    solution = weighted_fit(rows, cycle())[0]
    assert_repeats_closely(da, -2 * np.outer(cycle() - rows @ solution, solution).ravel())


@operators("truncated_svd")
def test_the_leading_singular_values_of_a_square():
    side = math.isqrt(EDGE) + 3
    x, places = halves((side, side), spanning(-1, 2)), np.arange(PERIOD)
    with scratch_below(BUDGET):
        u, s, vt = map(host, lx.truncated_svd(x, 3))
    distinct = spanning(-1, 2)[(places[:, None] * side + places) % PERIOD]
    roots = np.sqrt(counts(side))
    np.testing.assert_allclose(s, np.linalg.svd(distinct * np.outer(roots, roots))[1][:3], 1e-5)
    folded = [np.bincount(np.arange(side) % PERIOD, vector) for vector in vt]
    images = np.resize(distinct @ np.transpose(folded), u.shape)
    np.testing.assert_allclose(u, images / s, 0, 1e-6)


FAR = [EDGE + 5, 3, EDGE // 2 + 1]


@operators("nearest")
def test_a_neighbour_may_have_an_index_past_the_edge():
    points = filled((N, 1), 0)
    host(points)[FAR, 0] = 200, 197, 204
    with scratch_below(BUDGET):
        distances, indices = lx.nearest(lx.asarray([200]), points, 3)
    assert (distances.tolist(), indices.tolist()) == ([0, 3, 4], FAR)


@gradients("nearest")
def test_only_the_neighbours_get_a_gradient():
    points = filled((N // 4 + 1, 4), 0, lx.float16)
    rows = [place // 4 for place in FAR]
    host(points)[rows, -1] = 199, 197, 204
    query, points = lx.track(lx.asarray([0, 0, 0, 200], lx.float16)), lx.track(points)
    of_query, of_points = lx.grad(lx.nearest(query, points, 3)[0], [query, points])
    assert of_query.tolist() == [0, 0, 0, 1]
    assert host(of_points)[rows, -1].tolist() == [-1, -1, 1]
    assert np.count_nonzero(host(of_points).view(np.uint16)) == 3

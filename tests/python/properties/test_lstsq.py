"""Hard inputs and refusals of lstsq."""

import math

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

NAN = math.nan


def fit(a, b, **options):
    return tuple(map(to_numpy, lx.lstsq(on_device(a), on_device(b), **options)))


def test_a_polynomial_that_defeats_the_normal_equations_is_found():
    powers = np.vander(np.linspace(0, 1, 9000), 12)
    assert np.linalg.cond(powers) > 1e8
    solution, _, rank, _ = fit(powers, powers.sum(1))
    assert rank == 12
    np.testing.assert_allclose(solution, 1, 1e-6)


def test_the_units_of_a_column_do_not_decide_the_rank(draw):
    seconds = 1.7e9 + draw.numpy.uniform(0, 3e7, 5000)
    shares = draw.numpy.uniform(0, 1e-9, 5000)
    a, slopes = np.column_stack([np.ones(5000), seconds, shares]), [3, 1e-8, 2e9]
    solution, _, rank, _ = fit(a, a @ slopes)
    assert rank == 3
    np.testing.assert_allclose(solution, slopes, 1e-9)
    assert fit(a, a @ slopes, rtol=1e-15)[2] == 2


def test_indicators_that_add_up_to_the_intercept_get_the_shortest_solution(draw):
    groups = draw.numpy.integers(0, 3, 20_000)
    a = np.column_stack([np.ones(len(groups)), np.eye(3)[groups]])
    solution, residual, rank, _ = fit(a, np.array([1.0, 2, 5])[groups])
    assert (rank, residual) == (3, pytest.approx(0, abs=1e-20))
    np.testing.assert_allclose(solution, [2, -1, 0, 3], 0, 1e-12)


@pytest.mark.parametrize("second", [1e-30, 1, 1e3, 1e9, 1e30])
@pytest.mark.parametrize("days", [4, 3000])
def test_dependent_columns_of_any_units_get_the_shortest_solution(draw, second, days):
    day = np.arange(days)
    time = (1.7e9 + 86400 * day) * second
    a = np.column_stack([np.ones(days), day % 2, 1 - day % 2, time, time / 2, 0 * day])
    intercept, slope = -1.7e9 / 86400, 1 / 86400 / second
    even = intercept + 3
    shared = (intercept + even) / 3
    wanted = np.array([shared, intercept - shared, even - shared, 0.8 * slope, 0.4 * slope, 0])
    order = draw.numpy.permutation(6)
    solution, residual, rank, _ = fit(a[:, order], day + 3 * a[:, 2])
    assert (rank, residual) == (3, pytest.approx(0, abs=1e-16))
    np.testing.assert_allclose(solution, wanted[order], 1e-9, 1e-12 * slope)


def test_a_long_column_may_be_the_sum_of_two_short_ones():
    u, v = np.array([[1.0, 2, 0, 5], [3, -1, 1, 1]])
    a = np.column_stack([u / 2**30, v / 2**30, (u + v) * 2**30])
    np.testing.assert_allclose(fit(a, 3 * u + v)[0], [2**30, -(2**30), 2**-29], 1e-13)


def test_a_response_that_cannot_hold_skip_misses_nothing():
    a = np.array([[1], [1], [1], [1], [-1]], "int8")
    assert fit(a, [True, True, True, False, True], skip=-1)[0] == pytest.approx([0.75])


def test_nan_in_one_response_leaves_the_others_right():
    solution, *_ = fit([[1], [1], [1]], [[1, NAN], [2, 5], [6, 7]])
    assert solution.tolist() == [[pytest.approx(3), pytest.approx(NAN, nan_ok=True)]]


def test_skip_leaves_out_whole_rows():
    solution, residual, *_ = fit([[1], [NAN], [1], [1]], [1, 50, NAN, 3], skip=NAN)
    assert (solution.item(), residual) == pytest.approx((2, 2))


def test_bad_arguments_are_named():
    with refused(lx.Status.INVALID_ARGUMENT, "NaN", "(2, 1)", "skip"):
        fit([[1, 2], [3, 4], [5, NAN]], [1, 2, 3])
    with refused(lx.Status.INVALID_ARGUMENT, "a has 2 rows", "b has 3"):
        fit([[1], [2]], [1, 2, 3])
    with refused(lx.Status.INVALID_ARGUMENT, "rtol is -1"):
        fit([[1]], [1], rtol=-1)

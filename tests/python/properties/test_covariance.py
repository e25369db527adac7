"""Hard inputs and refusals of cov and corrcoef, and symmetric products."""

import math
import os

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

NAN = math.nan


def run(name, *arrays, **options):
    return to_numpy(getattr(lx, name)(*map(on_device, arrays), **options))


@pytest.mark.parametrize(
    ("offset", "dtype", "tolerance"),
    [(2**52, "float64", 1e-13), (2**23, "float32", 1e-6), (-(2**62), "int64", 1e-13)],
)
@pytest.mark.parametrize("skip", [None, 0])
def test_no_digits_are_lost_far_from_zero(draw, offset, dtype, tolerance, skip):
    steps = draw.numpy.integers(-8, 9, (3000, 7))
    x = (offset + steps).astype(dtype)
    np.testing.assert_allclose(run("cov", x, skip=skip), np.cov(steps.T), 0, 24 * tolerance)
    np.testing.assert_allclose(run("corrcoef", x, skip=skip), np.corrcoef(steps.T), 0, tolerance)


@pytest.mark.parametrize(("dtype", "bits"), [("float32", 120), ("float64", 1015)])
def test_only_a_result_leaves_the_range(draw, dtype, bits):
    steps = draw.numpy.integers(-100, 100, (500, 3))
    scales = 2.0 ** np.array([bits, -bits, 0])
    x = (steps * scales).astype(dtype)
    np.testing.assert_allclose(run("corrcoef", x), np.corrcoef(steps.T), 0, 1e-6)
    wanted = (np.cov(steps.T) * np.outer(scales, scales)).astype(dtype)
    np.testing.assert_allclose(run("cov", x), wanted, 1e-4)


@pytest.mark.parametrize(
    ("first", "offset", "unit"), [(0, 2**22, 1), (0, 0, 2.0**-100), (1, 0, 2.0**100)]
)
def test_the_first_rows_may_be_unlike_the_rest(draw, first, offset, unit):
    x = (offset + draw.numpy.integers(-8, 9, (30_000, 3)) * unit).astype("float32")
    x[:256] = first
    np.testing.assert_allclose(run("corrcoef", x), np.corrcoef(x.astype(float).T), 0, 2e-6)


@pytest.mark.parametrize("skip", [None, NAN])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_column_correlates_with_itself_exactly_unless_it_is_constant(draw, skip, dtype):
    x = draw.numpy.normal(size=(777, 9)).astype(dtype)
    x[:, 4] = 0.1
    r = run("corrcoef", x, skip=skip)
    assert np.array_equal(r, r.T, equal_nan=True)
    assert np.array_equal(np.diag(r), [1, 1, 1, 1, NAN, 1, 1, 1, 1], equal_nan=True)
    assert np.isnan(r[4]).all()
    assert not run("cov", x, skip=skip)[4].any()


@pytest.mark.parametrize("outlier", [1e9, 1e300, math.inf])
def test_a_pair_takes_no_harm_from_the_rows_that_it_leaves_out(draw, outlier):
    x = draw.numpy.normal(size=(400, 2))
    wanted_cov, wanted_r = np.cov(x[200:].T)[0, 1], np.corrcoef(x[200:].T)[0, 1]
    x[:200] = outlier, NAN
    assert run("cov", x, skip=NAN)[0, 1] == pytest.approx(wanted_cov, abs=1e-15)
    assert run("corrcoef", x, skip=NAN)[1, 0] == pytest.approx(wanted_r, abs=1e-15)


def test_a_column_that_is_constant_where_the_other_is_present_has_no_correlation():
    x, y = [0.1, 0.1, 0.1, 7, 9], [1, 2, 4, NAN, NAN]
    assert np.isnan(run("corrcoef", x, y, skip=NAN))
    assert run("cov", x, y, skip=NAN) == 0


def test_integers_that_miss_nothing_meet_floats_that_do():
    assert run("cov", [1, 2, 3, 4], [2, NAN, 6, 8], skip=NAN) == pytest.approx(14 / 3)


@pytest.mark.parametrize("dtype", ["bool", "uint8"])
def test_a_side_that_cannot_hold_skip_misses_nothing(dtype):
    dose, case = np.array([0, 1, 2, 1, 0, 2, -1], "int8"), np.array([0, 0, 1, 1, 0, 1, 1], dtype)
    assert run("corrcoef", dose, case, skip=-1) == pytest.approx(math.sqrt(2 / 3))
    for name in ("cov", "sum"):
        with refused(lx.Status.OVERFLOW, f"skip is -1, which {dtype} cannot hold"):
            run(name, case, skip=-1)


def test_a_nan_spoils_only_the_pairs_that_share_its_row():
    x = np.array([[1, 2, 3], [2, 4, 1], [3, 6, 2], [NAN, 0, -9]])
    wanted = [[NAN, NAN, -0.5], [NAN, 20 / 3, -1], [-0.5, -1, 1]]
    np.testing.assert_allclose(run("cov", x, skip=-9), wanted)


def test_sparse_ratings_that_are_constant_have_no_correlation():
    x = np.array([[5, 1], [5, 2], [5, 4], [1, 0], [2, 0], [0, 3]], "int8")
    assert np.array_equal(run("corrcoef", x, skip=0), [[1, NAN], [NAN, 1]], equal_nan=True)
    assert run("cov", x, skip=0)[0, 1] == 0


def test_bells_whose_tails_come_first_correlate():
    x = np.exp(-((np.linspace(-25, 25, 5000)[:, None] - [0, 0.5]) ** 2) / 2)
    np.testing.assert_allclose(run("corrcoef", x), np.corrcoef(x.T), 1e-13)


def test_bad_shapes_are_named():
    with refused(lx.Status.INVALID_ARGUMENT, "x has 3 rows", "y has 2"):
        run("cov", [1, 2, 3], [1, 2])
    with refused(lx.Status.INVALID_ARGUMENT, "(1, 1, 1)", "matrix"):
        run("corrcoef", [[[1]]])


@pytest.mark.parametrize("shape", [(600, 5), (600, 77), (520, 1100), (2, 700, 33)], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_a_product_with_the_own_transpose_has_both_triangles(draw, shape, dtype):
    if shape[-1] > 1000 and "LONGAXIS_TILE_BYTES" in os.environ:
        shape = (70, 90)  # which crosses as many seams
    x = draw.numpy.integers(-9, 9, shape).astype(dtype)
    ours, wide = on_device(x), x.astype(float)
    found = to_numpy(lx.matmul(lx.matrix_transpose(ours), ours, dtype=lx.float32))
    assert np.array_equal(found, np.swapaxes(wide, -1, -2) @ wide)


def test_an_infinity_in_another_row_leaves_a_pair_of_one_row_alone():
    x = [[math.inf, NAN], [1, 2], [3, NAN]]
    np.testing.assert_array_equal(run("cov", x, correction=0, skip=NAN), [[NAN, 0], [0, 0]])

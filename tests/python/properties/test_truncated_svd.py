"""truncated_svd of matrices with a given spectrum, and its refusals."""

import math

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

ORDER, K = 70, 8
PLACES = np.arange(ORDER)
SPECTRA = {
    "flat": 1 - PLACES / 1000,
    "steep": 30.0**-PLACES,
    "one far above": np.append(1, (1 - PLACES[1:] / 100) / 20_000),
    "repeated": np.where(PLACES < 7, 1, 0.5 - PLACES / 200),
    "of rank 3": np.where(PLACES < 3, 1 / (PLACES + 1), 0),
    "zero": PLACES * 0.0,
}


def decomposed(x, k, **options):
    return tuple(
        to_numpy(each).astype(float) for each in lx.truncated_svd(on_device(x), k, **options)
    )


def with_values(draw, values, height=100):
    u, v = (
        np.linalg.qr(draw.numpy.normal(size=(n, len(values))))[0] for n in (height, len(values))
    )
    return (u * values) @ v.T


@pytest.mark.parametrize("spectrum", SPECTRA)
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-4), ("float64", 1e-8)])
def test_the_triplets_meet_the_tolerance(draw, spectrum, dtype, tolerance):
    values = SPECTRA[spectrum]
    x = with_values(draw, values).astype(dtype)
    x = x.T if draw.chance() else x
    u, s, vt = decomposed(x, K)
    epsilon = 32 * np.finfo(dtype).eps + 100 * np.finfo(float).eps  # LAPACK iterates to the second
    rounding = epsilon * values[0]
    np.testing.assert_allclose(s, values[:K], 0, rounding)
    for residual in (x @ vt.T - u * s, x.T @ u - vt.T * s):
        assert (np.linalg.norm(residual, axis=0) <= tolerance * s + rounding).all()
    for gram in (u.T @ u, vt @ vt.T):
        np.testing.assert_allclose(gram, np.eye(K), 0, epsilon)
    assert (vt.max(1) >= -vt.min(1)).all()


@pytest.mark.parametrize(
    ("dtype", "unit"),
    [("float32", 2.0**100), ("float32", 2.0**-100), ("float64", 2.0**900), ("float64", 2.0**-900)],
)
def test_values_whose_squares_leave_the_range_are_found(draw, dtype, unit):
    x = (with_values(draw, 0.5**PLACES) * unit).astype(dtype)
    np.testing.assert_allclose(decomposed(x, 3)[1] / unit, [1, 0.5, 0.25], 1e-5)


def test_a_sparse_matrix_of_low_rank_gets_orthonormal_vectors():
    x = np.zeros((90, 80))
    x[[5, 70], [9, 2]] = 3, -4
    u, s, vt = decomposed(x, 4)
    np.testing.assert_allclose(s, [4, 3, 0, 0], 0, 1e-14)
    np.testing.assert_allclose((u * s) @ vt, x, 0, 1e-14)
    np.testing.assert_allclose([u.T @ u, vt @ vt.T], [np.eye(4)] * 2, 0, 1e-14)


@pytest.mark.parametrize("shape", [(300, 9), (300, 50)], ids=str)
def test_a_constant_matrix_gets_orthonormal_vectors(shape):
    u, s, _ = decomposed(np.full(shape, 0.1), 4)
    np.testing.assert_allclose(s, [0.1 * math.sqrt(math.prod(shape)), 0, 0, 0], 0, 1e-12)
    np.testing.assert_allclose(u.T @ u, np.eye(4), 0, 1e-13)


def test_too_few_iterations_are_an_error(draw):
    with refused(lx.Status.INVALID_ARGUMENT, "not converged", "max_iterations = 2"):
        decomposed(with_values(draw, SPECTRA["flat"]), 2, max_iterations=2)


@pytest.mark.parametrize("shape", [(50, 3), (50, 40)], ids=str)
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_a_matrix_that_is_not_finite_is_refused(shape, value):
    x = np.ones(shape)
    x[-1, -1] = value
    with refused(lx.Status.INVALID_ARGUMENT, "NaN or an infinity"):
        decomposed(x, 1)


def test_bad_arguments_are_named():
    with refused(lx.Status.OUT_OF_RANGE, "k is 3", "2 singular values"):
        decomposed(np.ones((2, 5)), 3)
    with refused(lx.Status.INVALID_ARGUMENT, "tolerance is 0"):
        decomposed(np.ones((2, 5)), 1, tolerance=0)


def test_values_near_the_ends_of_the_range_are_found_or_refused(draw):
    assert decomposed(np.full((100, 100), 1e36, "float32"), 1)[1] == pytest.approx([1e38])
    tiny = with_values(draw, SPECTRA["of rank 3"]) * 1e-290
    np.testing.assert_allclose(decomposed(tiny, 5)[1] * 1e290, [1, 1 / 2, 1 / 3, 0, 0], 0, 1e-13)
    for value in (1e307, 1e-315):
        with refused(lx.Status.OVERFLOW, "too large or too small for float64"):
            decomposed(np.full((100, 100), value), 1)

"""Decompositions of matrices large enough to be cut into pieces, hard cases, and refusals."""

import math
from collections.abc import Callable
from typing import Any

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE, on_device
from draws import Draw
from expectations import refused
from memory import to_numpy

INVALID = lx.Status.INVALID_ARGUMENT
ORDER = 410  # more than one tile, and than OpenBLAS factors by itself
SHAPES = [(ORDER, ORDER), (900, 150), (150, 900), (3000, 7), (5, 40, 33)]
OF_ANY_MATRIX: dict[str, Callable[[lx.Array], Any]] = {
    "qr": lx.qr,
    "svd": lambda x: lx.svd(x, False),
    "svdvals": lx.svdvals,
    "pinv": lx.pinv,
}
OF_SQUARES = OF_ANY_MATRIX | {
    "cholesky": lx.cholesky,
    "eigh": lx.eigh,
    "eigvalsh": lx.eigvalsh,
    "inv": lx.inv,
    "det": lx.det,
    "slogdet": lx.slogdet,
    "solve": lambda x: lx.solve(x, x),
}


def transposed(x: np.ndarray) -> np.ndarray:
    return x.swapaxes(-1, -2)


def results_of(function: Callable[..., Any], *inputs: np.ndarray) -> list[np.ndarray]:
    results = function(*map(on_device, inputs))
    return [to_numpy(each) for each in (results if isinstance(results, tuple) else [results])]


def assert_near(found: Any, wanted: Any, tolerance: float = 1e-11) -> None:
    np.testing.assert_allclose(found, wanted, 0, tolerance * np.abs(wanted).max())


def assert_orthonormal(columns: np.ndarray) -> None:
    gram = transposed(columns) @ columns
    assert_near(gram, np.broadcast_to(np.eye(gram.shape[-1]), gram.shape))


def assert_largest_is_positive(columns: np.ndarray) -> None:
    assert (columns.max(-2) >= -columns.min(-2)).all()


def definite(draw: Draw, order: int) -> np.ndarray:
    x = draw.numpy.normal(size=(order, order))
    return (x + x.T) / math.sqrt(order) + 4 * np.eye(order)


def gradient(function: Callable[[lx.Array], lx.Array], x: Any) -> np.ndarray:
    tracked = lx.track(on_device(np.asarray(x, float)))
    return to_numpy(lx.grad(function(tracked), [tracked])[0])


@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle(draw: Draw, upper: bool) -> None:
    x = definite(draw, 2 * ORDER)
    lower = np.linalg.cholesky(x)
    x[np.triu_indices(len(x), 1)] = math.nan
    (found,) = results_of(lambda y: lx.cholesky(y, upper), x.T if upper else x)
    assert_near(found, lower.T if upper else lower)


def test_solutions_and_determinants_need_pivoting(draw: Draw) -> None:
    a = draw.numpy.permutation(definite(draw, 2 * ORDER)) / 4
    b = draw.numpy.normal(size=(len(a), 100))
    assert_near(a @ results_of(lx.solve, a, b)[0], b)
    assert_near(results_of(lx.inv, a)[0] @ b, np.linalg.solve(a, b))
    sign, logarithm = np.linalg.slogdet(a)
    assert_near(results_of(lx.slogdet, a), [sign, logarithm])
    assert_near(results_of(lx.det, a)[0], sign * math.exp(logarithm), 1e-10)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_qr_has_numpy_s_signs(draw: Draw, shape: tuple[int, ...]) -> None:
    x = draw.numpy.normal(size=shape)
    for found, wanted in zip(results_of(lx.qr, x), np.linalg.qr(x), strict=True):
        assert_near(found, wanted)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_the_factors_of_an_svd_give_back_the_matrix(draw: Draw, shape: tuple[int, ...]) -> None:
    x = draw.numpy.normal(size=shape)
    u, s, vt = results_of(OF_ANY_MATRIX["svd"], x)
    assert_near(u * s[..., None, :] @ vt, x)
    assert_orthonormal(u)
    assert_orthonormal(transposed(vt))
    assert_largest_is_positive(transposed(vt))
    for values in (s, *results_of(lx.svdvals, x)):
        assert_near(values, np.linalg.svd(x, compute_uv=False))


@pytest.mark.parametrize("shape", [(3, 200, 50), (50, 200), (4, 0), (0, 4)], ids=str)
def test_complete_factors_are_orthogonal(draw: Draw, shape: tuple[int, ...]) -> None:
    x = draw.numpy.normal(size=shape)
    q, r = results_of(lambda y: lx.qr(y, "complete"), x)
    u, _, vt = results_of(lx.svd, x)
    np.testing.assert_allclose(q @ r, x, 0, 1e-12)
    for square in (q, u, vt):
        if square.size:
            assert_orthonormal(square)
            assert_orthonormal(transposed(square))


@pytest.mark.parametrize("repeats", [1, 41])
def test_eigenvectors_are_orthonormal_even_for_repeated_values(draw: Draw, repeats: int) -> None:
    wanted = np.arange(ORDER) // repeats - 3.0
    mirror = draw.numpy.normal(size=(ORDER, 1))
    reflection = np.eye(ORDER) - 2 * mirror @ mirror.T / (mirror**2).sum()
    x = reflection * wanted @ reflection
    values, vectors = results_of(lx.eigh, np.tril(x))
    assert_near(values, wanted)
    assert_near(results_of(lx.eigvalsh, np.tril(x))[0], wanted)
    assert_near(x @ vectors, vectors * values)
    assert_orthonormal(vectors)
    assert_largest_is_positive(vectors)


def test_of_elements_that_tie_the_first_is_positive() -> None:
    _, vectors = results_of(lx.eigh, np.array([[2.0, 1], [1, 2]]))
    assert_near(vectors, np.array([[1, 1], [-1, 1]]) / math.sqrt(2))


def test_a_product_of_low_rank_has_that_rank_and_a_pseudo_inverse(draw: Draw) -> None:
    x = draw.numpy.normal(size=(500, 30)) @ draw.numpy.normal(size=(30, 200))
    assert results_of(lx.matrix_rank, x)[0] == 30
    assert_near(results_of(lx.pinv, x)[0], np.linalg.pinv(x, 1e-10))


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_the_scale_of_a_matrix_does_not_matter(draw: Draw, scale: float) -> None:
    x = definite(draw, 30)
    assert_near(results_of(lx.svdvals, x * scale)[0] / scale, np.linalg.eigvalsh(x)[::-1])
    assert_near(results_of(lx.eigvalsh, x * scale)[0] / scale, np.linalg.eigvalsh(x))
    assert_near(results_of(lx.inv, x * scale)[0] * scale, np.linalg.inv(x))


def test_a_determinant_overflows_only_if_its_value_does() -> None:
    x = np.diag([2.0**900, 2.0**900, -(2.0**-900), 2.0**-899])
    assert results_of(lx.det, x)[0] == -2
    assert_near(results_of(lx.slogdet, x[:2, :2]), [1, 1800 * math.log(2)])
    assert results_of(lx.slogdet, np.ones((2, 2))) == [0, -math.inf]


@pytest.mark.parametrize(
    "x",
    [
        np.arange(1, 10).reshape(3, 3) / 10,
        [[1, 2, 8], [2, 6, 4], [3, 8, 12]],
        [[1e-310, 0], [0, 1]],
    ],
)
def test_a_pivot_that_is_only_rounding_error_is_singular(x: Any) -> None:
    with refused(INVALID, "inv: x is singular"):
        lx.inv(on_device(x))


def test_a_subnormal_pivot_has_a_determinant() -> None:
    assert results_of(lx.det, np.array([[1e-310, 0], [0, 1]]))[0] == 1e-310
    _, logarithm = results_of(lx.slogdet, np.array([[2, 1], [1, 2]]) * 2.0**-1030)
    assert logarithm == pytest.approx(math.log(3) - 2060 * math.log(2))


def test_a_large_matrix_of_half_precision_keeps_its_rank() -> None:
    assert int(lx.matrix_rank(lx.astype(on_device(np.eye(130)), lx.bfloat16))) == 130


@pytest.mark.parametrize("stack", [(), (1, 2), (3, 1)], ids=str)
def test_a_broadcast_matrix_solves_each_of_many_vectors(draw: Any, stack: Any) -> None:
    a = draw.numpy.normal(size=(*stack, 4, 4)) + 8 * np.eye(4)
    x = draw.numpy.normal(size=(3, 2, 4, 1))
    assert_near(results_of(lx.solve, a, a @ x)[0], x)


def test_bad_scaling_or_conditioning_is_not_singular() -> None:
    scales = np.array([1e-100, 1, 1e100])
    x = np.array([[2.0, 1, 0], [1, 3, 1], [0, 1, 4]])
    assert_near(results_of(lx.inv, x * scales)[0] * scales[:, None], np.linalg.inv(x))
    hilbert = 1 / (np.arange(11) + np.arange(1, 12)[:, None])
    assert_near(hilbert @ results_of(lx.solve, hilbert, hilbert.sum(1))[0], hilbert.sum(1))


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lx.inv, "of x, counting from 0, is singular"),
        (lx.cholesky, "of x, counting from 0, is not positive definite"),
        (lambda x: lx.matrix_power(x, -2), "is singular"),
        (lambda x: lx.solve(x, x[0, 0, 0]), "of a, counting from 0, is singular"),
        (lambda x: lx.solve(x, lx.stack([x, x])), "of a, counting from 0, is singular"),
    ],
)
def test_an_error_names_the_first_bad_matrix(function: Callable[..., Any], complaint: str) -> None:
    x = np.tile(np.eye(8), (3, 200, 1, 1))
    x[1, 170:], x[2] = 0, 0
    with refused(INVALID, "matrix (1, 170) ", complaint):
        function(on_device(x))


@pytest.mark.parametrize(
    ("name", "shapes", "named"),
    [
        ("inv", [(3,)], "x has shape (3), but needs 2 axes"),
        ("det", [(2, 3)], "must be square"),
        ("solve", [(3, 3), (2,)], "b needs 3 rows"),
        ("solve", [(3, 3), ()], "b has shape ()"),
        ("solve", [(2, 3, 3), (5, 3, 3)], "(5)"),
        ("pinv", [(2, 3, 3), (5,)], "rtol"),
        ("cross", [(3,), (4, 2)], "in b, axis 1 of shape (4, 2) has 2 elements"),
    ],
)
def test_a_bad_shape_is_named(name: str, shapes: list[tuple[int, ...]], named: str) -> None:
    with refused(INVALID, name, named):
        getattr(lx, name)(*map(lx.ones, shapes))


@pytest.mark.parametrize("name", OF_SQUARES)
@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_matrix_that_is_not_finite_gives_nan_and_spares_the_rest(
    draw: Draw, name: str, bad: float
) -> None:
    x = np.stack([definite(draw, 30)] * 3)
    x[1, 20, 5] = bad
    for result in results_of(OF_SQUARES[name], x):
        assert np.isnan(result[1]).all()
        assert np.isfinite(result[::2]).all()


def test_a_rank_needs_finite_elements_and_a_tolerance() -> None:
    with refused(INVALID, "x holds a NaN or an infinity"):
        lx.matrix_rank(lx.full((2, 2), math.inf))
    with refused(INVALID, "rtol that is NaN"):
        lx.matrix_rank(lx.eye(2), math.nan)


def test_a_missing_right_hand_side_spoils_only_its_own_column() -> None:
    (found,) = results_of(lx.solve, np.array([[2.0, 1], [1, 1]]), np.array([[4, math.nan], [3, 1]]))
    np.testing.assert_array_equal(found, [[1, math.nan], [2, math.nan]])


def test_an_empty_matrix_may_have_any_length() -> None:
    x = lx.zeros((2**59, 0))
    assert (int(lx.matrix_rank(x)), lx.svdvals(x).shape, lx.pinv(x).shape) == (0, (0,), (0, 2**59))


@pytest.mark.parametrize("name", OF_SQUARES)
def test_the_bits_do_not_depend_on_the_threads(draw: Draw, name: str) -> None:
    for x in (definite(draw, ORDER) / 4, np.stack([definite(draw, 33)] * 41)):
        found = set()
        for threads in (1, 3):
            lx.set_threads(threads)
            found.add(tuple(each.tobytes() for each in results_of(OF_SQUARES[name], x)))
        assert len(found) == 1


@pytest.mark.skipif(TEST_DEVICE != CPU, reason="the budget is the host's")
def test_a_stack_or_a_wide_right_hand_side_is_never_copied_whole() -> None:
    stack = lx.broadcast_to(2 * lx.eye(64, dtype=lx.int8), (2500, 64, 64))
    sides = lx.broadcast_to(lx.ones((), lx.float16), (64, 2500 * 64))
    a = lx.astype(stack[0], lx.float16)
    lx.set_memory_limit(lx.live_bytes() + 60_000_000)  # either takes 82 MB in float64
    assert lx.unique_values(lx.det(stack)).tolist() == [2.0**64]
    assert bool(lx.all(lx.solve(a, sides) == 0.5))


@pytest.mark.parametrize(
    ("x", "cofactors"),
    [
        ([[1, 2], [2, 4]], [[4, -2], [-2, 1]]),
        ([[1, 2, 3], [4, 5, 6], [7, 8, 9]], [[-3, 6, -3], [6, -12, 6], [-3, 6, -3]]),
        ([[0, 1, 0], [0, 0, 1], [0, 0, 0]], [[0, 0, 0], [0, 0, 0], [1, 0, 0]]),
        ([[0]], [[1]]),
    ],
)
def test_the_determinant_of_a_singular_matrix_has_a_gradient(x: Any, cofactors: Any) -> None:
    assert_near(gradient(lx.det, x), cofactors)


def test_a_gradient_that_does_not_exist_is_nan_and_no_error() -> None:
    assert np.isnan(gradient(lambda x: lx.slogdet(x)[1], [[1, 2], [2, 4]])).all()


def test_repeated_values_have_a_gradient_if_their_vectors_are_not_used() -> None:
    assert_near(gradient(lambda x: lx.eigh(x)[0], np.eye(3)), np.eye(3))
    assert_near(gradient(lambda x: lx.svd(x)[1], np.eye(5, 3)), np.eye(5, 3))


def test_the_columns_that_complete_a_basis_carry_the_gradient_of_their_span(draw: Draw) -> None:
    x, weights = draw.numpy.normal(size=(6, 2)), on_device(draw.numpy.normal(size=(6, 6)))

    def onto_rest(square: lx.Array) -> lx.Array:
        return square[:, 2:] @ square[:, 2:].mT * weights

    wanted = gradient(lambda y: -(y @ lx.pinv(y)) * weights, x)
    assert_near(gradient(lambda y: onto_rest(lx.svd(y)[0]), x), wanted)
    assert_near(gradient(lambda y: onto_rest(lx.qr(y, "complete")[0]), x), wanted)


def test_the_namespace_has_the_standard_s_conventions() -> None:
    x = lx.reshape(lx.arange(8.0), (2, 2, 2))
    assert lx.linalg.trace(x).tolist() == [3, 11]
    assert lx.linalg.diagonal(x, offset=1).tolist() == [[1], [5]]
    assert lx.linalg.matrix_norm(x, ord=-math.inf).tolist() == [1, 9]
    assert lx.linalg.slogdet(x).sign.tolist() == [-1, -1]
    assert lx.linalg.svd(x)._fields == ("U", "S", "Vh")

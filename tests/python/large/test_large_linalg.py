"""Stacks of matrices past 2^32 elements, each with its gradient. Three matrices take turns."""

from collections.abc import Callable
from typing import Any

import longaxis as lx
import numpy as np
import pytest
from huge import N, assert_repeats, echoing, host
from pullbacks import assert_repeats_closely, halves

TURNS = 3  # divides no power of two, so an offset that is cut short finds another matrix
ORDER = 16
STEP = 1e-6
Function = Callable[[Any], Any]

# LAPACK is quickest on diagonal matrices, and on single columns.
SQUARES = np.eye(ORDER) * (0.5 + (np.arange(ORDER) + np.arange(TURNS)[:, None, None] / 4) / 16)
COLUMNS = 1 + np.arange(TURNS * 256).reshape(TURNS, 256, 1) / 512
TRIPLES = np.array([[1.0, 2, 3], [4, -5, 6], [7, 8, -9]])
SIDES = np.arange(1.0, ORDER + 1)
ALONG = np.array([1.0, -2, 4])


def on_stack(function: Function, period: np.ndarray) -> tuple[lx.Array, lx.Array]:
    x = lx.track(halves((N // period[0].size + 1, *period.shape[1:]), period.reshape(-1)))
    return x, function(x)


def differences(oracle: Function, period: np.ndarray, weights: np.ndarray) -> np.ndarray:
    slopes = np.zeros(period.shape)
    for index in np.ndindex(period.shape):
        step = np.zeros(period.shape)
        step[index] = STEP
        slopes[index] = ((oracle(period + step) - oracle(period - step)) * weights).sum()
    return slopes / (2 * STEP)


def eigenvectors(x: np.ndarray) -> np.ndarray:
    vectors = np.linalg.eigh(x)[1]
    return vectors * np.sign(np.diagonal(vectors, 0, 1, 2))[:, None]


def case(name: str, period: np.ndarray, function: Function, oracle: Function) -> Any:
    marks = [pytest.mark.operators(name), pytest.mark.gradients(name)]
    return pytest.param(period, function, oracle, marks=marks, id=name)


@pytest.mark.parametrize(
    ("period", "function", "oracle"),
    [
        case("cholesky", SQUARES, lx.cholesky, np.linalg.cholesky),
        case("inv", SQUARES, lx.inv, np.linalg.inv),
        case("det", SQUARES, lx.det, np.linalg.det),
        case("slogdet", SQUARES, lambda x: lx.slogdet(x)[1], lambda x: np.linalg.slogdet(x)[1]),
        case("eigh", SQUARES, lambda x: lx.eigh(x)[1], eigenvectors),
        case("eigvalsh", SQUARES, lx.eigvalsh, np.linalg.eigvalsh),
        case("matrix_power", SQUARES, lambda x: lx.matrix_power(x, 2), lambda x: x @ x),
        case(
            "solve",
            SQUARES,
            lambda x: lx.solve(x, halves(SIDES.shape, SIDES)),
            lambda x: np.linalg.inv(x) @ SIDES,
        ),
        case("qr", COLUMNS, lambda x: lx.qr(x)[0], lambda x: np.linalg.qr(x)[0]),
        case(
            "svd",
            COLUMNS,
            lambda x: lx.svd(x, False)[0],
            lambda x: x / np.linalg.norm(x, axis=1, keepdims=True),
        ),
        case("svdvals", COLUMNS, lx.svdvals, lambda x: np.linalg.norm(x, axis=1)),
        case("pinv", COLUMNS, lx.pinv, np.linalg.pinv),
        case(
            "matrix_norm",
            COLUMNS,
            lambda x: lx.matrix_norm(x, ord="one"),
            lambda x: np.linalg.norm(x, 1, (1, 2)),
        ),
        case(
            "cross",
            TRIPLES,
            lambda x: lx.cross(x, halves(ALONG.shape, ALONG)),
            lambda x: np.cross(x, ALONG),
        ),
    ],
)
def test_each_matrix_gets_its_own_result_and_gradient(
    period: np.ndarray, function: Function, oracle: Function
) -> None:
    x, y = on_stack(function, period)
    wanted = oracle(period)
    assert_repeats_closely(y, wanted.reshape(-1))

    weights = (1 + np.arange(wanted.size) * 37 % 101 / 32).astype(y.dtype.name)
    (gradient,) = lx.grad(y, [x], echoing(y.shape, weights))
    slopes = differences(oracle, period, weights.reshape(wanted.shape)).reshape(-1)
    first = host(gradient).reshape(-1)[: period.size]
    np.testing.assert_allclose(first, slopes, 0, 2**-8 * abs(slopes).max())
    assert_repeats(host(gradient).view(np.uint16), first.view(np.uint16))


@pytest.mark.operators("matrix_rank")
def test_each_matrix_gets_its_own_rank() -> None:
    period = COLUMNS * np.array([1, 0, 1])[:, None, None]
    assert_repeats(on_stack(lx.matrix_rank, period)[1], [1, 0, 1])

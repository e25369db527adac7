"""Products whose operands, inner axes or results pass 2^32 elements, and their gradients."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    N,
    assert_follows,
    assert_repeats,
    cycle,
    echoing,
    filled,
    host,
    poisoned,
    scratch_below,
)
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning

SIDE = math.isqrt(EDGE) + 3
ROWS = N // PERIOD + 1
VALUES = spanning(1, 3)
operators, gradients = pytest.mark.operators, pytest.mark.gradients


def repeated_sum(period, count):
    """Of the first `count` elements of a sequence that repeats along the last axis."""
    return count // PERIOD * period.sum(-1) + period[..., : count % PERIOD].sum(-1)


def cycles(starts, step=1):
    """For each start, one period of the fill read from there with a step."""
    return (np.asarray(starts)[..., None] + step * np.arange(PERIOD)) % PERIOD


@pytest.mark.primitive
@operators("vecdot")
@pytest.mark.parametrize("dtype", [lx.int64, lx.float64])
def test_vecdot_adds_up_more_terms_than_32_bits_count(dtype):
    a, b = echoing((N,), cycle()), echoing((N,), cycle(100))
    with scratch_below(2**24):
        found = lx.vecdot(a, b, dtype=dtype)
    assert found.item() == repeated_sum(cycles(0) * cycles(100), N)


@operators("matmul")
def test_the_dot_product_of_float32_ones_does_not_saturate():
    ones = filled((EDGE // 8,), 1, lx.float32)
    assert lx.matmul(ones, ones).item() == EDGE // 8


@operators("matmul")
def test_a_matrix_of_bytes_meets_a_float_vector_on_either_side():
    x, v = echoing((SIDE, SIDE), cycle()), echoing((SIDE,), WEIGHTS)
    with scratch_below(2**25):
        by_row, by_column = lx.matmul(x, v), lx.matmul(v, x)
    starts = np.arange(PERIOD)
    assert_repeats(by_row, repeated_sum(cycles(starts * SIDE) * WEIGHTS, SIDE))
    assert_repeats(by_column, repeated_sum(cycles(starts, SIDE) * WEIGHTS, SIDE))


@operators("matmul")
def test_matmul_fills_more_elements_than_32_bits_count():
    a, b = echoing((SIDE, 5), cycle()), echoing((5, SIDE), cycle())
    out = lx.matmul(a, b, out=poisoned((SIDE, SIDE)))

    def formula(at):
        i, j = np.divmod(at, SIDE)
        return sum((5 * i + k) % PERIOD * ((k * SIDE + j) % PERIOD) for k in range(5)) % 256

    assert_follows(out, formula)


@operators("matmul")
def test_matmul_takes_a_stack_of_tiny_matrices():
    count = EDGE // 8 + 9
    found = lx.matmul(echoing((count, 2, 4), cycle()), echoing((count, 4, 1), cycle(9)))
    a, b = np.tile(cycle(), 8).reshape(-1, 2, 4), np.tile(cycle(9), 4).reshape(-1, 4, 1)
    assert_repeats(found, (a @ b).reshape(-1))


@operators("tensordot")
def test_tensordot_pairs_axes_that_are_not_neighbours():
    count = ROWS // 8 + 1
    x = echoing((count, 8, PERIOD), cycle().view(np.int8))
    y = lx.transpose(echoing((count, 5, PERIOD), cycle(3).view(np.int8))[:, :, ::-1], (2, 1, 0))
    with scratch_below(2**25):
        found = lx._operators.tensordot(x, y, a_axes=(0, 2), b_axes=(2, 0), dtype=lx.int64)
    each = cycle().view(np.int8).astype(np.int64) @ cycle(3).view(np.int8)[::-1]
    assert host(found).tolist() == [[count * each] * 5] * 8


@operators("outer")
def test_outer_fills_more_elements_than_32_bits_count():
    out = poisoned((SIDE, SIDE))
    lx.outer(echoing((SIDE,), cycle()), echoing((SIDE,), cycle(9)), out=out)
    assert_follows(out, lambda i: i // SIDE % PERIOD * ((i % SIDE + 9) % PERIOD) % 256)


@pytest.mark.parametrize(
    "function",
    [
        pytest.param(lx.matmul, marks=gradients("matmul")),
        pytest.param(lambda a, b: lx.tensordot(a, b, axes=1), marks=gradients("tensordot")),
        pytest.param(lx.vecdot, marks=gradients("vecdot")),
    ],
    ids=["matmul", "tensordot", "vecdot"],
)
def test_each_vector_of_an_inner_product_gets_the_other(function):
    other = halves((N,), VALUES / 2**8)
    (dx,) = pulled_back(lambda x: function(x, other), halves((N,), WEIGHTS / 2**8))
    assert_repeats_closely(dx, WEIGHTS[0] * VALUES / 2**8)


@gradients("matmul")
def test_a_vector_gets_its_gradient_from_every_row():
    x = echoing((ROWS, PERIOD), cycle())
    (dv,) = pulled_back(lambda v: lx.matmul(x, v), lx.ones((PERIOD,), lx.float64))
    assert host(dv).tolist() == (repeated_sum(WEIGHTS, ROWS) * cycles(0)).tolist()


@gradients("outer")
def test_each_vector_of_an_outer_product_gets_a_weighted_sum():
    v = halves((SIDE,), VALUES / 64)
    da, db = pulled_back(lx.outer, v, v)
    starts = np.arange(PERIOD)
    for found, places in ((da, cycles(starts * SIDE)), (db, cycles(starts, SIDE))):
        assert_repeats_closely(found, repeated_sum(WEIGHTS[places] * VALUES / 64, SIDE))

"""Maps over more than 2^32 elements, with every element of each result checked."""

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, assert_repeats, cycle, host, periodic, poisoned, repeating

COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]


@pytest.fixture(scope="module")
def x():
    """Shared, since nothing here writes to it."""
    return periodic(N)


@pytest.mark.operators("add")
@pytest.mark.primitive
def test_add_pairs_two_long_operands(x):
    assert_repeats(lx.add(x[:-3], x[3:], out=poisoned((N - 3,))), cycle() + cycle(3))


@pytest.mark.operators("subtract")
def test_subtract_broadcasts_a_row(x):
    rows = lx.reshape(x[:-1], (-1, 8))
    row = np.arange(8, dtype=np.uint8) * 3
    y = lx.subtract(rows, lx.from_dlpack(row), out=poisoned(rows.shape))
    assert_repeats(y, np.tile(cycle(), 8) - np.tile(row, PERIOD))


@pytest.mark.operators("multiply")
def test_multiply_works_in_place():
    y = periodic(N)
    assert_repeats(lx.multiply(y, 3, out=y), cycle() * np.uint8(3))


@pytest.mark.operators("divide")
def test_divide_widens_no_operand_whole(x):
    y = lx.divide(x, lx.full((), 4, lx.float16), out=poisoned((N,), lx.float16))
    assert_repeats(host(y).view(np.uint16), (cycle() / 4).astype(np.float16).view(np.uint16))


@pytest.mark.operators(*COMPARISONS)
@pytest.mark.parametrize("name", COMPARISONS)
def test_a_comparison_marks_every_element(x, name):
    threshold = (EDGE + 4) % PERIOD
    y = getattr(lx, name)(x, threshold, out=poisoned((N,), lx.bool))
    assert_repeats(host(y).view(np.uint8), getattr(np, name)(cycle(), threshold))


@pytest.mark.operators("where")
def test_where_follows_a_long_condition(x):
    odd = cycle() % 2 == 1
    y = lx.where(repeating((N,), odd, lx.bool), x, 255, out=poisoned((N,)))
    assert_repeats(y, np.where(odd, cycle(), 255))


@pytest.mark.operators("astype")
def test_astype_changes_the_width(x):
    assert_repeats(lx.astype(x, lx.int16, out=poisoned((N,), lx.int16)), cycle())

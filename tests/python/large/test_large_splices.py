"""Positions past 2^32, in each of the forms that they take."""

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, assert_repeats, cycle, host, poisoned, scratch_below

STEP = 8 * PERIOD  # a multiple of the period, so that the results are periodic too
MANY = np.arange(0, N, STEP)


@pytest.mark.main_job
@pytest.mark.operators("insert")
def test_insert_at_one_far_position(x):
    out = poisoned((N + 1,))
    with scratch_below(2**24):
        y = host(lx.insert(x, EDGE + 2, 255, out=out))
    assert_repeats(y[: EDGE + 2], cycle())
    assert y[EDGE + 2 :].tolist() == [255, *cycle(EDGE + 2)[:7]]


@pytest.mark.operators("insert")
def test_insert_at_a_range_with_a_long_step(x):
    y = host(lx.insert(x, slice(2, None, EDGE + 1), lx.asarray([254, 255]), out=poisoned((N + 2,))))
    assert y[:3].tolist() == [0, 1, 254]
    assert_repeats(y[3 : EDGE + 4], cycle(2))
    assert y[EDGE + 4 :].tolist() == [255, *cycle(EDGE + 3)[:6]]


@pytest.mark.operators("insert")
@pytest.mark.primitive
def test_insert_at_millions_of_falling_positions(x):
    where, out = lx.from_dlpack(np.append(MANY, N)[::-1]), poisoned((N + MANY.size + 1,))
    with scratch_below(2**24 + 64 * MANY.size):
        y = host(lx.insert(x, where, 255, out=out))
    assert_repeats(y[:-1], [255, *np.tile(cycle(), 8)])
    assert y[-1] == 255


@pytest.mark.operators("delete")
def test_delete_at_one_far_position(x):
    out = poisoned((N - 1,))
    with scratch_below(2**24):
        y = host(lx.delete(x, EDGE + 2, out=out))
    assert_repeats(y[: EDGE + 2], cycle())
    assert y[EDGE + 2 :].tolist() == cycle(EDGE + 3)[:6].tolist()


@pytest.mark.operators("delete")
def test_delete_all_but_the_ends(x):
    for each in (x, x[:, None]):  # copied around the gap, and walked through it
        assert lx.delete(each, slice(2, EDGE + 7)).tolist() == [0, 1, *cycle(EDGE + 7)[:2]]


@pytest.mark.operators("delete")
@pytest.mark.primitive
def test_delete_at_millions_of_falling_positions(x):
    where, out = lx.from_dlpack(np.append(MANY, N - 2)[::-1]), poisoned((N - MANY.size - 1,))
    with scratch_below(2**24 + 64 * MANY.size):
        y = host(lx.delete(x, where, out=out))
    assert_repeats(y[:-1], np.tile(cycle(), 8)[1:])
    assert y[-1] == (N - 1) % PERIOD

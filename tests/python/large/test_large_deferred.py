"""Chains over an int8 matrix past 2^32 elements, in 64 MiB."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, assert_repeats, cycle, echoing, scratch_below

# Every row is the same few periods, so one row of NumPy's gives all the answers.
COLUMNS = 64 * PERIOD
ROWS = math.ceil((EDGE + 1) / COLUMNS) + 1
ROW = np.tile((cycle() % 4).astype(np.int8) - 1, COLUMNS // PERIOD)
WEIGHTS = (np.arange(COLUMNS) % 7 - 3).astype(np.float32)
MEANS = (np.arange(COLUMNS) % 3).astype(np.float32)
# In the last row, past the edge, under the largest weight.
PLANTED_COLUMN, PLANTED = 6, -100
LAST_ROW = np.where(np.arange(COLUMNS) == PLANTED_COLUMN, PLANTED, ROW)

pytestmark = pytest.mark.primitive


@pytest.fixture(scope="module")
def inputs():
    g = lx.copy(lx.broadcast_to(lx.from_dlpack(ROW), (ROWS, COLUMNS)))
    g[-1, PLANTED_COLUMN] = PLANTED
    return g, lx.from_dlpack(WEIGHTS), lx.from_dlpack(MEANS)


def test_a_sum_of_squares_needs_no_temporary(inputs):
    g, w, m = inputs
    with scratch_below(2**26):
        total = lx.sum((g * w - m) ** 2, dtype=lx.float64).item()
    usual, last = (np.sum((row * WEIGHTS - MEANS) ** 2, dtype=float) for row in (ROW, LAST_ROW))
    assert total == (ROWS - 1) * usual + last


def test_the_largest_of_a_product_needs_no_temporary(inputs):
    g, w, _ = inputs
    with scratch_below(2**26):
        values, places = lx.topk(lx.abs(g * w), 10, axis=None)
    first_sixes = np.flatnonzero(np.abs(ROW * WEIGHTS) == 6)[:9].tolist()
    assert values.tolist() == [300] + [6] * 9
    assert places.tolist() == [(ROWS - 1) * COLUMNS + PLANTED_COLUMN, *first_sixes]


def test_a_matrix_product_of_a_choice_needs_no_temporary(inputs):
    g, w, m = inputs
    with scratch_below(2**26):
        scores = np.from_dlpack(lx.where(g < 0, 0, g - m) @ w)
    usual, last = (np.where(row < 0, 0, row - MEANS) @ WEIGHTS for row in (ROW, LAST_ROW))
    assert usual != last and np.all(scores[:-1] == usual) and scores[-1] == last


def test_far_parts_of_a_flattened_result_are_computed_alone(inputs):
    g, w, _ = inputs
    with scratch_below(2**26):
        found = lx.copy(lx.reshape(g * w, -1)[-COLUMNS - 5 :: 3])
    wanted = np.concatenate([ROW[-5:] * WEIGHTS[-5:], LAST_ROW * WEIGHTS])[::3]
    assert np.array_equal(np.from_dlpack(found), wanted)


@pytest.mark.operators("lazy", "evaluate")
def test_a_result_of_shared_memory_waits_until_it_is_evaluated():
    x = lx.lazy(echoing((N,), cycle()))
    with scratch_below(2**26):
        y = x * 3 + 1
    assert_repeats(lx.evaluate(y), cycle() * np.uint8(3) + np.uint8(1))

"""Groups, segments, runs and ranges of more than 2^32 elements, in memory for their results."""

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
    periodic_sum,
    scratch_below,
)
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning

# Rows this wide keep the cases of gradients quick.
ROWS, COLUMNS = EDGE // (4 * PERIOD) + 3, 4 * PERIOD


@pytest.mark.operators("reduce_by")
def test_deferred_keys_sort_deferred_elements_into_their_groups():
    x = lx.lazy(echoing((N,), cycle()))
    counts = N // PERIOD + (np.arange(PERIOD) < N % PERIOD)
    with scratch_below(2**25):
        sums = lx.reduce_by(x + 1, PERIOD - 1 - x, "sum", PERIOD)
    assert sums.tolist() == (counts * np.arange(1, PERIOD + 1))[::-1].tolist()


@pytest.mark.operators("reduce_by")
def test_one_group_of_float32_neither_stalls_nor_loses_its_last_element():
    keys = lx.zeros((N,), lx.uint8)
    keys[-1] = 1
    sums = lx.reduce_by(echoing((N,), np.ones(PERIOD, np.float32)), keys, "sum", 2)
    assert sums.tolist() == [np.float32(N - 1), 1]


@pytest.mark.operators("reduce_by")
def test_a_key_names_a_group_past_the_edge():
    peaks = lx.reduce_by(lx.asarray([7, 9, 8], lx.uint8), lx.asarray([N - 1, 3, N - 1]), "max")
    assert peaks.shape == (N,)
    assert_follows(peaks, lambda i: 9 * (i == 3) + 8 * (i == N - 1))


@pytest.mark.operators("reduce_segments")
def test_a_few_huge_segments_are_summed():
    x = echoing((EDGE + 200,), cycle())
    offsets = np.array([5, 9, EDGE + 9, EDGE + 9, EDGE + 100])
    with scratch_below(2**24):
        sums = lx.reduce_segments(x, lx.from_dlpack(offsets), "sum")
    assert sums.tolist() == np.diff(periodic_sum(offsets)).tolist()


@pytest.mark.operators("reduce_segments")
def test_a_billion_tiny_segments_have_deferred_offsets():
    x, side = echoing((N,), cycle()), int(EDGE**0.5) // 2
    grid = lx.reshape(lx.arange(side + 1) * (4 * side), (-1, 1)) + lx.arange(side) * 4
    offsets = lx.reshape(grid, -1)[: EDGE // 4 + 3]
    with scratch_below(EDGE // 4 + 2**26):
        peaks = lx.reduce_segments(x, offsets, "max")
    assert peaks.shape == (EDGE // 4 + 2,)
    assert_repeats(peaks, np.tile(cycle(), 4).reshape(-1, 4).max(1))


@pytest.mark.operators("run_lengths")
def test_the_runs_of_a_deferred_mask_take_memory_for_themselves_alone():
    depth = filled((N,), 5)
    host(depth)[[2, 3, N - 2]] = 40
    with scratch_below(2**25):
        values, lengths = lx.run_lengths(lx.lazy(depth) > 30)
    assert values.tolist() == [False, True, False, True, False]
    assert lengths.tolist() == [2, 2, N - 6, 1, 1]


@pytest.mark.operators("add_ranges")
def test_short_and_long_ranges_saturate_on_both_sides_of_the_edge():
    depth, starts = filled((N,), 1), np.array([3, EDGE - 100, EDGE // 2 + 1, EDGE + 2])
    ends, values = np.array([N - 1, EDGE + 4, EDGE + 1, N]), np.array([100, 7, 150, 20], np.uint8)
    with scratch_below(2**26):
        lx.add_ranges(depth, *map(lx.from_dlpack, (starts, ends, values)), saturate=True)

    def wanted(i):
        covered = (starts <= i[:, None]) & (i[:, None] < ends)
        return np.minimum(1 + covered @ values.astype(int), 255)

    assert_follows(depth, wanted)


@pytest.mark.gradients("reduce_by")
def test_each_row_gets_the_gradient_of_its_group():
    keys = lx.from_dlpack(np.arange(ROWS) % 2)

    def second_group(x):
        return lx.reduce_by(x, keys, "sum")[1]

    (gradient,) = pulled_back(second_group, halves((ROWS, COLUMNS), spanning(-1, 1)))
    assert_repeats_closely(gradient, np.concatenate([np.zeros(COLUMNS), np.tile(WEIGHTS, 4)]))


@pytest.mark.gradients("reduce_segments")
def test_each_row_gets_the_gradient_of_its_segment():
    def second_segment(x):
        return lx.reduce_segments(x, lx.asarray([0, 1, ROWS - 1]), "sum")[1]

    (gradient,) = pulled_back(second_segment, halves((ROWS, COLUMNS), spanning(-1, 1)))
    assert not host(gradient)[[0, -1]].any()
    assert_repeats(host(gradient)[1:-1].view(np.uint16), WEIGHTS.astype(np.float16).view(np.uint16))

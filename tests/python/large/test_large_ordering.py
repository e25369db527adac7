"""Selection and sorting along more than 2^32 elements."""

import longaxis as lx
import numpy as np
import pytest
from huge import (
    EDGE,
    PERIOD,
    N,
    assert_follows,
    assert_repeats,
    filled,
    host,
    periodic,
    poisoned,
    repeating,
    scratch_below,
)

# Where each value of the periodic fill starts once it is sorted.
STARTS = np.cumsum([0] + [len(range(value, N, PERIOD)) for value in range(PERIOD)])


@pytest.mark.main_job
@pytest.mark.operators("topk")
def test_topk_gives_far_indices_from_little_scratch():
    x = filled((N,), 0)
    host(x)[[7, 2**31 + 1, EDGE + 5]] = [1, 2, 3]
    with scratch_below(2**24):
        values, indices = lx.topk(x, 3)
    assert (values.tolist(), indices.tolist()) == ([3, 2, 1], [EDGE + 5, 2**31 + 1, 7])


@pytest.mark.operators("topk")
def test_topk_with_a_large_k_breaks_ties_by_the_whole_index(x):
    zeros = np.arange(0, N, PERIOD)
    host(x)[EDGE + 5] = 0
    wanted = np.concatenate([np.sort(np.append(zeros, EDGE + 5)), [1, 1 + PERIOD]])
    # The rule is O(k). This much, results included, is still under half a byte per element of x.
    with scratch_below(96 * wanted.size):
        values, indices = lx.topk(x, wanted.size, largest=False)
    assert np.array_equal(host(indices), wanted)
    assert np.array_equal(host(values), host(x)[wanted])


@pytest.mark.operators("topk")
def test_topk_of_rising_rows_needs_little_scratch():
    x = repeating((32, 2_000_000), np.arange(2_000_000), lx.float32)
    with scratch_below(2**24):
        values, indices = lx.topk(x, 100, axis=1)
    assert values.tolist() == indices.tolist() == [list(range(1_999_999, 1_999_899, -1))] * 32


@pytest.mark.operators("topk_mask")
@pytest.mark.primitive
def test_topk_mask_marks_far_positions(x):
    host(x)[[2**31 + 1, EDGE + 5]] = 255
    out = poisoned((N,), lx.bool)
    with scratch_below(2**24):
        lx.topk_mask(x, 4, out=out)
    assert np.flatnonzero(host(out)).tolist() == [250, 501, 2**31 + 1, EDGE + 5]


@pytest.mark.operators("topk_mask")
def test_topk_mask_takes_a_k_past_the_edge():
    x = filled((N,), 1)
    host(x)[[3, N - 1]] = [0, 2]
    marked = host(lx.topk_mask(x, EDGE + 2, out=poisoned((N,), lx.bool))).view(np.uint8)
    assert marked[:4].tolist() == [1, 1, 1, 0]
    assert_repeats(marked[4:EDGE], [1])
    assert marked[EDGE:].tolist() == [1, 1, 0, 0, 0, 0, 0, 0, 1]


@pytest.mark.operators("sort")
@pytest.mark.primitive
def test_sort_keeps_the_count_of_each_value(x):
    y = host(lx.sort(x, out=poisoned((N,))))
    for value in range(PERIOD):
        assert_repeats(y[STARTS[value] : STARTS[value + 1]], [value])


@pytest.mark.operators("sort")
def test_sort_has_more_ties_than_32_bits_count():
    x = filled((N,), 5)
    host(x)[[3, EDGE + 5]] = [1, 9]
    y = host(lx.sort(x, descending=True, out=poisoned((N,))))
    assert (y[0], y[-1]) == (9, 1)
    assert_repeats(y[1:-1], [5])


@pytest.mark.operators("argsort")
def test_argsort_reads_and_writes_at_far_offsets():
    """The indices of a whole long axis take 32 GiB, so this sorts a few columns of a matrix."""
    x = periodic((2**20 + 1, 4099))
    wanted = np.argsort(host(x)[:, -3:], axis=0, kind="stable")
    out = lx.zeros((2**20 + 1, 513), lx.int64)[:, -3:]
    lx.argsort(x[:, -3:], axis=0, out=out)
    assert np.array_equal(np.from_dlpack(out), wanted)


@pytest.mark.exhaustive
@pytest.mark.operators("argsort")
def test_argsort_of_a_long_axis_goes_into_a_file(x, path):
    np.lib.format.open_memmap(path, "w+", np.int64, (N,))
    out = lx.argsort(x, out=lx.load(path, mmap="r+"))

    def source(rank):
        value = np.searchsorted(STARTS, rank, side="right") - 1
        return value + (rank - STARTS[value]) * PERIOD

    assert_follows(out, source)
    lasts = STARTS[1:] - 1
    assert np.array_equal(host(out)[lasts], source(lasts)) and source(lasts).max() == N - 1

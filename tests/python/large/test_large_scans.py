"""Running totals along axes that pass 2^24, 2^30 and 2^32."""

import ctypes
import mmap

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
    periodic_sum,
    poisoned,
    scratch_below,
)


@pytest.mark.main_job
@pytest.mark.operators("cumsum")
def test_cumsum_carries_forwards_and_backwards(x):
    out, counts = poisoned((N,)), np.arange(256 * PERIOD)
    with scratch_below(2**24):
        lx.cumsum(x, out=out)
    assert_repeats(out, periodic_sum(counts + 1) % 256)
    lx.cumsum(x, reverse=True, out=out)
    assert_repeats(out, (periodic_sum(N) - periodic_sum(counts)) % 256)


@pytest.mark.operators("cumsum")
def test_cumsum_steps_at_the_second_and_the_last_element():
    x = filled((EDGE + 1,), 0)
    host(x)[[1, -1]] = 1
    y = host(lx.cumsum(x, dtype=lx.uint8))
    assert (y[0], y[-1]) == (0, 2)
    assert_repeats(y[1:-1], [1])


@pytest.mark.operators("cumsum")
def test_cumsum_runs_down_wide_columns_in_place():
    x = filled((65_537, 65_539), 1)
    lx.cumsum(x, axis=0, out=x)
    assert_follows(x, lambda i: (i // 65_539 + 1) % 256)


@pytest.mark.operators("cumsum")
def test_cumsum_of_a_float32_column_works_in_place():
    x = filled((EDGE + 1, 1), 1, lx.float32)
    with scratch_below(2**24):
        lx.cumsum(x, axis=0, out=x)
    assert_follows(x, lambda i: (i + 1).astype(np.float32))


def _before_a_guard_page(count):
    """float32 elements, where a read past the last one is a fault."""
    length = -(-4 * count // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = mmap.mmap(-1, length + mmap.PAGESIZE, flags=mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_HUGEPAGE)
    x = np.frombuffer(memory, np.float32, count, length - 4 * count)
    guard = ctypes.c_void_p(x.ctypes.data + x.nbytes)
    assert ctypes.CDLL(None).mprotect(guard, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    return x


@pytest.mark.operators("cumsum")
@pytest.mark.parametrize("count", [2**28, 2**30 + 1])
def test_cumsum_of_float32_ones_neither_saturates_nor_reads_past_the_end(count):
    x = _before_a_guard_page(count)
    x.fill(1)
    assert_follows(lx.cumsum(lx.from_dlpack(x)), lambda i: (i + 1).astype(np.float32))

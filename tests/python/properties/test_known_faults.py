"""Small inputs that have broken other array libraries. The large ones are in ../large."""

import longaxis as lx
import numpy as np
import pytest
from dtypes import ALL, BOOL, convert, name_of
from expectations import assert_matches
from memory import to_longaxis


def test_more_rows_than_a_grid_axis_holds_are_all_summed():
    x = np.arange(98_304, dtype=np.float32)
    assert_matches(lx.sum(to_longaxis(x[:, None]), axis=1), x)


def test_an_index_that_float32_cannot_hold_comes_back_whole():
    x = lx.zeros((2**24 + 2,), lx.uint8)
    x[2**24 + 1] = 1
    assert lx.topk(x, 1)[1].tolist() == [16_777_217]


@pytest.mark.parametrize("dtype", [dtype for dtype in ALL if dtype != BOOL], ids=name_of)
def test_odd_lengths_leave_scratch_aligned(dtype):
    for size in (1, 3, 5, 127, 251):
        falling = np.arange(size)[::-1] - (125 if dtype.kind == "i" else 0)
        x, backwards = to_longaxis(convert(falling, dtype)), np.arange(size)[::-1]
        assert_matches(lx.argsort(x), backwards)
        assert_matches(lx.topk(x, size, largest=False)[1], backwards)

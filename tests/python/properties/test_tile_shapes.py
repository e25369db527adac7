"""Layouts whose tiles are bands of runs, records, or many short lines."""

import longaxis as lx
import numpy as np
import pytest
from dtypes import FLOAT32, FLOAT64, INT16, UINT8, label_of
from harness import check

DTYPES = [UINT8, INT16, FLOAT64]


def assert_same(result, expected):
    assert result.shape == expected.shape
    assert np.from_dlpack(result).tobytes() == expected.tobytes()


@pytest.mark.parametrize("dtype", DTYPES, ids=label_of)
@pytest.mark.parametrize("shape", [(401, 33), (7, 31, 300), (23, 1100), (3, 2, 17_001)])
def test_runs_with_gaps_or_repeats_are_mapped_and_copied(draw, shape, dtype):
    x = draw.numpy.integers(0, 100, shape).astype(dtype)
    ours = lx.from_dlpack(x)
    for other in (np.s_[..., :-1], np.s_[-1, ..., 1:], np.s_[..., :1], np.s_[::-1, ..., :0:-1]):
        assert_same(ours[..., 1:] + ours[other], x[..., 1:] + x[other])
        copied = lx.zeros_like(ours)
        copied[..., 1:] = ours[other]
        expected = np.zeros_like(x)
        expected[..., 1:] = x[other]
        assert_same(copied, expected)


@pytest.mark.parametrize("dtype", DTYPES, ids=label_of)
@pytest.mark.parametrize("record", [(2, 2), (3, 5), (11, 11), (2, 3, 4)])
def test_records_are_transposed_and_repeated(draw, record, dtype):
    x = draw.numpy.integers(0, 100, (2, 301, *record)).astype(dtype)[:, 1:]
    ours = lx.from_dlpack(x)
    assert_same(lx.copy(ours.mT), x.swapaxes(-1, -2))
    assert_same(ours + ours[..., :1, :], x + x[..., :1, :])
    assert_same(lx.tile(ours, (2,)), np.tile(x, 2))


@pytest.mark.parametrize("shape", [(301, 40), (97, 255), (97, 256), (50, 30, 3), (9, 5003)])
def test_many_lines_share_their_indices(draw, shape):
    x, extent = draw.array(shape, FLOAT32, "smooth"), shape[1]
    indices = draw.numpy.integers(-extent, extent, extent)
    check(draw, "take", "row_major", x=x, indices=indices, axis=1)
    check(draw, "scatter_add", "row_major", x=x, indices=indices, values=x, axis=1)
    check(draw, "insert", "row_major", x=x, where=indices, values=x, axis=1)
    for where in (indices, 0, -1, slice(-3, None)):
        check(draw, "delete", "row_major", x=x, where=where, axis=1)


@pytest.mark.parametrize("count", [1, 10, 11, 70])
def test_deleting_few_or_many_positions_keeps_the_layout(count):
    x = np.asfortranarray(np.arange(400).reshape(80, 5))
    left = np.from_dlpack(lx.delete(lx.from_dlpack(x), lx.arange(count), 0))
    assert left.flags.f_contiguous and np.array_equal(left, x[count:])

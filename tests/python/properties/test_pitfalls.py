"""Small inputs on which array libraries have gone wrong. The large ones are in ../large."""

import longaxis as lx
import numpy as np
import pytest
from dtypes import ALL, BOOL, convert, name_of
from expectations import assert_matches, refused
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


def test_zeros_keep_a_float64_running_total_level():
    x = np.array([0.1, 0, 0, 0.4, 0.8, 0.3, 0, 0])
    assert np.array_equal(lx.cumsum(to_longaxis(x)).tolist(), np.cumsum(x))


def test_a_skip_too_large_for_the_dtype_does_not_match_infinity():
    with refused(lx.Status.OVERFLOW, "skip", "1e+300"):
        lx.argmax(lx.asarray([np.inf, 1.0], lx.float32), skip=1e300)


def test_a_range_may_span_more_than_the_largest_float():
    assert lx.arange(-(2.0**1023), 2.0**1023, 2.0**1020).shape == (16,)


def test_saving_through_a_dangling_link_makes_its_target(tmp_path):
    (tmp_path / "link.npy").symlink_to("target.npy")
    lx.save(tmp_path / "link.npy", lx.arange(3))
    assert (tmp_path / "link.npy").is_symlink()
    assert np.load(tmp_path / "target.npy").tolist() == [0, 1, 2]


@pytest.mark.parametrize("shape", [(3, 0), (0, 3), (2, 3, 0)])
def test_insert_into_an_empty_matrix_taken_flat(shape):
    for x in (lx.ones(shape), lx.transpose(lx.ones(shape))):
        assert lx.insert(x, 0, 2.0).tolist() == [2]

"""lx_array_text, against NumPy's own printing."""

import sys

import longaxis as lx
import numpy as np
import pytest

SHAPES = [(), (0,), (2, 0), (5,), (40,), (3, 4), (2, 3, 30), (1000,), (1001,), (7, 200), (9, 2, 80)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_integers_are_laid_out_as_numpy_does(shape):
    a = np.random.default_rng(1).integers(-999, 99999, shape)
    assert str(lx.from_dlpack(a)) == str(a)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_a_float_has_the_fewest_digits_that_read_back(dtype):
    bits = np.random.default_rng(2).bytes(300 * np.dtype(dtype).itemsize)
    a = np.frombuffer(bits, dtype).copy()
    a = a[np.isfinite(a)]
    shortest = [float(np.format_float_scientific(each, unique=True)) for each in a]
    assert [float(word) for word in str(lx.from_dlpack(a))[1:-1].split()] == shortest


def test_extreme_values_are_whole():
    assert str(lx.asarray([2**64 - 1], lx.uint64)) == "[18446744073709551615]"
    specials = lx.asarray([np.nan, -np.inf, -0.0, sys.float_info.max])
    assert str(specials)[1:-1].split() == ["nan", "-inf", "-0.0", repr(sys.float_info.max)]


def test_any_size_is_summarised():
    assert str(lx.broadcast_to(lx.asarray(7), (2**40,))) == "[7 7 7 ... 7 7 7]"
    assert 0 < str(lx.broadcast_to(lx.asarray(7), (2,) * 32)).count("7") <= 10_000

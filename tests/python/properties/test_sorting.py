"""Sorts and top-k of many short lines, of lines in order already, and of few distinct values."""

import os

import numpy as np
import pytest
from devices import CPU, TEST_DEVICE
from dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT16, INT64, UINT8, label_of
from harness import check

pytestmark = pytest.mark.skipif(TEST_DEVICE != CPU, reason="these are the paths of the CPU")

DTYPES = [BOOL, UINT8, FLOAT16, INT16, FLOAT32, INT64, FLOAT64]


def tied(draw, shape, dtype, spread):
    """With equal keys that have different bits: both zeros, and NaNs of both signs."""
    x = draw.numpy.integers(-spread, spread + 1, shape).astype(dtype)
    if x.dtype.kind == "f":
        x[draw.numpy.random(shape) < 0.05] = np.nan
        x = np.where(draw.numpy.random(shape) < 0.5, x, -x)
    return x


@pytest.mark.parametrize("dtype", DTYPES, ids=label_of)
@pytest.mark.parametrize("length", [1, 2, 3, 13, 128, 256, 257, 1024])
def test_many_short_lines_sort_stably(draw, dtype, length):
    shape = (max(67, 5000 // length), length) if length < 1024 else (33, length)
    layout = draw.choice(["row_major", "column_major", "reversed"])
    x, k = tied(draw, shape, dtype, 9), min(length, 3)
    x[::2] = np.sort(x[::2])
    for lines in (x, np.sort(x), draw.numpy.integers(0, 999, shape).astype(dtype)):
        check(draw, "sort", layout, x=lines, descending=draw.chance())
    check(draw, "argsort", layout, x=x, descending=draw.chance())
    for name in ("topk", "topk_mask"):
        check(draw, name, layout, x=x, k=k, largest=draw.chance(), skip=draw.skip(x))


@pytest.mark.parametrize("dtype", [UINT8, FLOAT32, FLOAT64], ids=label_of)
@pytest.mark.parametrize("spread", [0, 1, 5000])
def test_a_line_in_order_keeps_its_ties_in_order_either_way(draw, dtype, spread):
    rising = tied(draw, 20_011, dtype, spread)
    rising = rising[np.argsort(rising, kind="stable")]
    for descending in (False, True):
        check(draw, "sort", "row_major", x=rising, descending=descending)
        check(draw, "argsort", "reversed", x=rising[::-1], descending=descending)


@pytest.mark.parametrize("place", [0, 7, 8, 14, 15, 16, 2046, 2047, 2048, 2497, 2498, 2499, 4998])
def test_one_step_out_of_order_is_seen_anywhere(draw, place):
    x = np.arange(5000, dtype=FLOAT32)
    x[[place, place + 1]] = x[[place + 1, place]]
    for descending in (False, True):
        check(draw, "argsort", "row_major", x=x, descending=descending)


@pytest.mark.parametrize(
    ("dtype", "rest"),
    [(FLOAT16, -0.0), (FLOAT32, -np.nan), (FLOAT32, 77), (FLOAT64, 1.0001)],
    ids=str,
)
def test_few_values_in_a_long_line_keep_their_exact_bits(draw, dtype, rest):
    size = 3000 if "LONGAXIS_CHUNK_BYTES" in os.environ else 150_000
    x = draw.numpy.choice(np.array([-2.5, 0.0, 1, np.nan], dtype), size)
    x[2 * size // 3 :] = rest
    check(draw, "sort", "row_major", x=x, descending=draw.chance())


@pytest.mark.parametrize("dtype", [INT16, FLOAT64], ids=label_of)
@pytest.mark.parametrize("shape", [(1100, 37), (2, 1100, 9)])
def test_columns_are_written_several_at_a_time(draw, dtype, shape):
    x = tied(draw, shape, dtype, 999)
    for name in ("sort", "argsort"):
        check(draw, name, "column_major", x=x, axis=-2)
    check(draw, "topk", "row_major", x=x, k=5, axis=-2)

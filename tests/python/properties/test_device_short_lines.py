"""Lines that a block sorts by itself, and the first that are too long for it."""

import numpy as np
import pytest
from dtypes import BFLOAT16, BOOL, FLOAT16, FLOAT32, FLOAT64, INT8, INT32, INT64, UINT16, name_of
from harness import Call
from memory import LAYOUTS

TILE = 4096
# Each power of two adds a level to the network. With shrunken limits a block stops at 64.
LENGTHS = sorted({2**bits + step for bits in range(1, 13) for step in (-1, 0, 1)})
DTYPES = [BOOL, INT8, UINT16, FLOAT16, BFLOAT16, INT32, FLOAT32, INT64, FLOAT64]
# The highest key, which padding also has, is among the special values.
PATTERNS = ["bits", "ties", "special"]


@pytest.fixture
def check(draw, cuda):
    def on_the_device(name, layout="row_major", **arguments):
        assert Call(draw, name, arguments, layout).check(cuda)

    return on_the_device


def overflowing_a_tile(length):
    """A shape whose last line goes to a second block."""
    return (max(TILE >> (length - 1).bit_length(), 1) + 1, length)


@pytest.mark.parametrize("length", LENGTHS)
def test_lines_of_each_length_sort_stably(draw, check, length):
    for dtype in (draw.choice([INT8, FLOAT16]), FLOAT32, draw.choice([INT64, FLOAT64])):
        x = draw.array(overflowing_a_tile(length), dtype, draw.choice(PATTERNS))
        check("argsort", x=x, descending=draw.chance())


@pytest.mark.parametrize("dtype", DTYPES, ids=name_of)
def test_sorted_values_keep_their_bits(draw, check, dtype):
    """Zeros of either sign share a key, and so do all NaNs."""
    for descending in (False, True):
        check("sort", x=draw.array((5, 50), dtype, "special"), descending=descending)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", [(3, 1400), (37, 70), (3, 20, 50), (600, 3)], ids=str)
def test_lines_are_read_and_written_in_any_layout(draw, cuda, layout, shape):
    x = draw.array(shape, draw.choice([FLOAT16, FLOAT32, INT64]), draw.choice(PATTERNS))
    arguments = {"x": x, "k": shape[-2] - 1, "axis": -2, "skip": draw.skip(x)}
    assert Call(draw, "topk", arguments, layout).add_outs().check(cuda)


@pytest.mark.parametrize("length", [2, 16, 17, 64, 65, 512])
def test_the_first_of_each_line_are_kept_or_marked(draw, check, length):
    x = draw.array(overflowing_a_tile(length), draw.choice(DTYPES), draw.choice(PATTERNS))
    for name in ("topk", "topk_mask"):
        k = draw.choice([1, length // 2, length - 1])
        check(name, x=x, k=k, largest=draw.chance(), skip=draw.skip(x))


@pytest.mark.parametrize("k", [3, 64, 65, TILE, TILE + 1])
def test_the_chosen_of_long_lines_are_put_in_order(draw, check, k):
    x = draw.array((2, 2 * TILE + 99), FLOAT32, draw.choice(["ties", "sprinkled"]))
    check("topk", x=x, k=k, largest=draw.chance(), skip=draw.skip(x))


@pytest.mark.parametrize("length", [1, 2, 16, 17, 64, 1000, TILE, TILE + 1])
def test_ranks_are_selected(draw, check, length):
    for dtype, layout in ((FLOAT32, "row_major"), (draw.choice(DTYPES[1:]), "column_major")):
        x = draw.array(overflowing_a_tile(length), dtype, draw.choice(["sprinkled", "ties"]))
        q = np.array([0, 0.4, 1])
        check("quantile", layout, x=x, q=q, axis=1, method="lower", skip=draw.skip(x))


def test_a_line_gives_more_ranks_than_a_tile_has_slots(draw, check):
    x, q = draw.array((3, 5), INT32, "bits"), draw.numpy.random(TILE + 1)
    check("quantile", x=x, q=q, axis=1, method="higher")

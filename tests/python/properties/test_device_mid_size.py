"""Arrays that a device shares among several blocks, and cuts into several pieces."""

import numpy as np
import pytest
from dtypes import (
    BFLOAT16,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT16,
    INT32,
    INT64,
    UINT8,
    label_of,
    name_of,
)
from harness import Call

LONG = [(300_007, UINT8), (150_001, BFLOAT16), (200_003, FLOAT32), (70_001, INT64)]
# (outer, axis, inner), on both sides of a warp and of a block in each place.
BOXES = [
    (1, 50_021, 2),
    (3, 9001, 5),
    (2, 1031, 33),
    (1, 301, 515),
    (5, 20_011, 1),
    (67, 1500, 1),
    (1031, 47, 1),
    (20_011, 3, 1),
    (300, 7, 31),
]
RANKED = [
    (200_003, UINT8, "bits"),
    (70_001, FLOAT16, "special"),
    (70_001, INT16, "falling"),
    (150_001, FLOAT32, "sprinkled"),
    (70_001, INT32, "constant"),
    (70_001, INT64, "skewed"),
    (50_021, FLOAT64, "rising"),
]


@pytest.fixture
def check(draw, cuda):
    def on_the_device(name, layout="row_major", **arguments):
        Call(draw, name, arguments, layout).check(cuda)

    return on_the_device


@pytest.mark.parametrize(("size", "dtype"), LONG, ids=label_of)
def test_a_long_line_reduces_and_scans(draw, check, size, dtype):
    x = draw.array((size,), dtype, "smooth")
    for name in ("sum", "min", "argmax"):
        check(name, x=x)
    check("mean", "reversed", x=x, skip=draw.skip(x))
    check("argmin", "unaligned", x=draw.array((size,), dtype, "ties"))
    for reverse in (False, True):
        check("cumsum", x=x, dtype=None if reverse else dtype, reverse=reverse)


def test_a_lone_outlier_is_found_in_any_piece(check):
    for position in (0, 65_535, 65_536, 100_002):
        x = np.arange(100_003) == position
        check("any", x=x)
        check("all", x=~x)
        check("argmax", x=np.where(x, np.nan, 1).astype(FLOAT32))


@pytest.mark.parametrize("shape", BOXES, ids=str)
def test_the_middle_axis_of_a_box_reduces_and_scans(draw, check, shape):
    x = draw.array(shape, draw.choice([FLOAT32, INT16, FLOAT64]), "smooth")
    for name in ("sum", "max", "argmin"):
        check(name, x=x, axis=1)
    check("sum", x=x, axis=(0, 2), skip=draw.skip(x))
    check("cumsum", x=x, axis=1, reverse=draw.chance())


@pytest.mark.parametrize("shape", BOXES, ids=str)
def test_the_middle_axis_of_a_box_is_ranked(draw, check, shape):
    x = draw.array(shape, draw.choice([FLOAT32, UINT8, INT64]), draw.choice(["bits", "ties"]))
    check(draw.choice(["sort", "argsort"]), x=x, axis=1, descending=draw.chance())
    check("topk", x=x, k=3, axis=1, largest=draw.chance())
    check("topk_mask", x=x, k=shape[1] // 2, axis=1, skip=draw.skip(x))


@pytest.mark.parametrize(("size", "dtype", "pattern"), RANKED, ids=label_of)
def test_a_long_line_gives_its_top_k(draw, check, size, dtype, pattern):
    x = draw.array((size,), dtype, pattern)
    for k in (10, size // 4, size):
        check("topk", x=x, k=k, largest=draw.chance(), skip=draw.skip(x))
    check("topk_mask", x=x, k=size // 3, largest=draw.chance(), skip=draw.skip(x))


@pytest.mark.parametrize(("size", "dtype", "pattern"), RANKED, ids=label_of)
def test_a_long_line_sorts(draw, check, size, dtype, pattern):
    x = draw.array((size,), dtype, pattern)
    for name in ("sort", "argsort"):
        check(name, x=x, descending=draw.chance())


@pytest.mark.parametrize("density", [0.001, 0.5, 1])
def test_a_long_mask_selects_and_assigns(draw, check, density):
    x = draw.array((150_003,), draw.choice([UINT8, FLOAT32, INT64]), "bits")
    mask = draw.numpy.random(x.size) < density
    check("mask_select", x=x, mask=mask)
    check("mask_select", x=x.reshape(-1, 3), mask=mask[::3])
    check("mask_assign", x=x, mask=mask, values=x[: mask.sum()])
    check("nonzero", x=mask.reshape(3, -1))
    check("delete", x=x, where=mask)


@pytest.mark.parametrize(("shape", "axis"), [((70_001,), 0), ((9001, 6), 0), ((3, 9001, 2), 1)])
def test_many_indices_gather_and_splice(draw, check, shape, axis):
    x, extent = draw.array(shape, FLOAT32, "smooth"), shape[axis]
    indices = draw.numpy.integers(-extent, extent, extent)
    check("take", x=x, indices=indices, axis=axis)
    check("insert", x=x, where=indices, values=x, axis=axis)
    for where in (indices[:5], indices // extent + 77, slice(None, 5, -3), extent // 2):
        check("insert", x=x, where=where, values=1, axis=axis)
        check("delete", x=x, where=where, axis=axis)
    check("delete", x=x, where=indices, axis=axis)


@pytest.mark.parametrize("dtype", [UINT8, FLOAT16, FLOAT32, INT64], ids=name_of)
@pytest.mark.parametrize("targets", [1, 200, 30_011])
def test_repeated_indices_add_in_their_order(draw, check, dtype, targets):
    """Float addition shows any other order, and so does saturation."""
    x, values = draw.array((targets, 2), dtype, "smooth"), draw.array((40_009, 2), dtype, "smooth")
    indices = draw.numpy.integers(-targets, targets, len(values))
    check("scatter_add", x=x, indices=indices, values=values, axis=0)
    if targets > 1:
        x, values = (draw.array((size,), INT16, "bits") for size in (targets, indices.size))
        check("scatter_add", x=x, indices=indices, values=values, saturate=True)


@pytest.mark.parametrize("dtype", [UINT8, FLOAT16, FLOAT32, INT64], ids=name_of)
def test_transposes_are_copied(draw, cuda, check, dtype):
    for shape in [(257, 383), (256, 128), (20_011, 3), (3, 20_011), (70, 5, 131)]:
        x = draw.array(shape, dtype, "bits")
        check("copy", "column_major", x=x)
        check("copy", x=x, order="F")
    call = Call(draw, "astype", {"x": x, "dtype": FLOAT64}, "permuted")
    call.add_outs("stepped").check(cuda)


def test_maps_cross_blocks_in_mixed_layouts(draw, cuda, check):
    a, b = draw.array((311, 769), FLOAT32, "smooth"), draw.array((769,), INT16, "smooth")
    for layout in ("row_major", "unaligned"):
        check("add", layout, a=a, b=a[::-1])
    Call(draw, "multiply", {"a": a, "b": b}, "row_major").add_outs("column_major").check(cuda)
    check("where", None, condition=draw.mask(a.shape), a=a, b=0.5)
    check("concat", None, arrays=[a, a[:, :3]], axis=1)


@pytest.mark.parametrize("order", "CF")
def test_draws_cross_blocks_and_the_low_word_of_the_counter(check, order):
    common = {"shape": (301, 233), "order": order, "seed": 7, "offset": 2**34 - 30_001}
    for dtype in (FLOAT32, FLOAT64):
        check("uniform", dtype=dtype, **common)
        check("normal", dtype=dtype, **common)
    check("randint", low=-(2**63), high=1, **common)

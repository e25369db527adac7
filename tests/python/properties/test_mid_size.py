"""Arrays that cross the default tiles and chunks, and are shared among threads."""

import longaxis as lx
import numpy as np
import pytest
from dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT16,
    INT32,
    INT64,
    UINT8,
    label_of,
)
from harness import Call, check

# Each is a little over one default chunk of 2 MiB.
LONG = [(2_500_003, UINT8), (1_100_009, BFLOAT16), (600_011, FLOAT32), (300_007, INT64)]
MATRICES = [((100_003, 3), FLOAT64), ((3, 200_003), INT32), ((811, 769), FLOAT32)]
SORTED = [
    (2_200_013, UINT8, "bits"),
    (200_003, FLOAT16, "bits"),
    (100_003, INT16, "falling"),
    (550_007, FLOAT32, "sprinkled"),
    (100_003, INT32, "ties"),
    (270_001, INT64, "skewed"),
    (100_003, FLOAT64, "rising"),
]


@pytest.fixture(autouse=True)
def _several_threads():
    lx.set_threads(max(lx.threads(), 2))


@pytest.mark.parametrize(("size", "dtype"), LONG, ids=label_of)
def test_a_long_axis_reduces_and_scans(draw, size, dtype):
    x = draw.array((size,), dtype, "smooth")
    for name in ("sum", "min", "argmax"):
        check(draw, name, "row_major", x=x)
    check(draw, "mean", "reversed", x=x, skip=draw.skip(x))
    check(draw, "cumsum", "row_major", x=x, dtype=dtype, reverse=draw.chance())


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(("shape", "dtype"), MATRICES, ids=label_of)
def test_a_matrix_reduces_and_scans(draw, shape, dtype, axis):
    x = draw.array(shape, dtype, "smooth")
    for name in ("sum", "max", "argmin", "cumsum"):
        check(draw, name, "row_major", x=x, axis=axis)


@pytest.mark.parametrize(
    ("shape", "dtype"),
    [((811, 769), FLOAT32), ((601, 3, 257), INT16), ((4, 403, 301), UINT8), ((67, 2053), INT64)],
    ids=label_of,
)
def test_a_column_major_array_is_read_in_flat_order(draw, shape, dtype):
    x, mask = draw.array(shape, dtype, "smooth"), draw.numpy.random(shape) < 0.4
    where = draw.numpy.integers(0, x.size, 999)
    for k in (1, 100, x.size // 8):
        check(draw, "topk", "column_major", x=draw.array(shape, dtype, "ties"), k=k, axis=None)
    check(draw, "topk", "column_major", x=x, k=30, axis=None, largest=False, skip=draw.skip(x))
    check(draw, "argsort", "column_major", x=x, axis=None)
    check(draw, "cumsum", "column_major", x=x, axis=None, reverse=draw.chance())
    check(draw, "mask_select", "column_major", x=x, mask=mask)
    check(draw, "insert", "column_major", x=x, where=where, values=1, axis=None)
    check(draw, "delete", "column_major", x=x, where=where, axis=None)


@pytest.mark.parametrize("dtype", [FLOAT32, INT64], ids=label_of)
@pytest.mark.parametrize("run", [1, 2, 50])
def test_the_top_k_of_a_column_major_array_may_be_neighbours(draw, dtype, run):
    shape = (800, 750)
    starts = draw.numpy.permutation(np.prod(shape) // run) * run
    x = (starts[:, None] + np.arange(run)).astype(dtype).reshape(shape)
    for k in (7, 301):
        check(draw, "topk", "column_major", x=x, k=k, axis=None, largest=draw.chance())
        check(draw, "topk", "column_major", x=x, k=k, axis=None, skip=x.max().item())


@pytest.mark.parametrize("dtype", [UINT8, FLOAT32, INT64], ids=label_of)
def test_columns_that_are_a_power_of_two_apart_are_transposed(draw, dtype):
    check(draw, "copy", "column_major", x=draw.array((2**14, 83), dtype, "bits"))


@pytest.mark.parametrize("dtype", [UINT8, INT16, FLOAT32, INT64], ids=label_of)
@pytest.mark.parametrize("step", [2, 3, -1, -2])
def test_spaced_rows_of_a_column_major_array_are_copied(draw, dtype, step):
    x = draw.array((203, 1801), dtype, "bits").T
    copied = lx.copy(lx.from_dlpack(x)[::step])
    assert np.from_dlpack(copied).tobytes() == x[::step].tobytes()


def test_all_and_any_see_the_last_element(draw):
    x = np.arange(3_000_000, dtype=INT32) == 2_999_999
    check(draw, "any", "row_major", x=x)
    check(draw, "all", "row_major", x=~x)


@pytest.mark.parametrize(("size", "dtype", "pattern"), SORTED, ids=label_of)
def test_a_long_axis_sorts(draw, size, dtype, pattern):
    x = draw.array((size,), dtype, pattern)
    check(draw, "sort", "row_major", x=x, descending=draw.chance())
    check(draw, "argsort", "row_major", x=x, descending=draw.chance())


@pytest.mark.parametrize("dtype", [INT16, FLOAT16, INT32, FLOAT32, FLOAT64], ids=label_of)
@pytest.mark.parametrize("middle", [0, 1, -1, np.inf])
@pytest.mark.parametrize("size", [5003, 140_009])
def test_values_that_lie_densely_sort_with_their_exact_bits(draw, dtype, middle, size):
    bits = np.dtype(f"i{np.dtype(dtype).itemsize}")
    is_float = np.dtype(dtype).kind == "f"
    centre = np.array(middle if is_float else min(middle, 1000), dtype).view(bits)
    x = (centre + draw.numpy.integers(-400, 400, size)).astype(bits).view(dtype)
    if is_float and middle == 0:
        x = np.abs(x.view(bits)).view(dtype) * draw.numpy.choice(np.array([-1, 1], dtype), x.size)
    x[::7] = x[0]
    for descending in (False, True):
        check(draw, "sort", "row_major", x=x, descending=descending)


@pytest.mark.parametrize(("size", "dtype", "pattern"), SORTED[1:], ids=label_of)
def test_a_long_axis_gives_its_top_k(draw, size, dtype, pattern):
    x = draw.array((size,), dtype, pattern)
    for k in (10, size // 4, size):
        check(draw, "topk", "row_major", x=x, k=k, largest=draw.chance())
    check(draw, "topk_mask", "row_major", x=x, k=size // 3, skip=draw.skip(x))


@pytest.mark.parametrize("axis", [0, 1])
def test_a_matrix_sorts(draw, axis):
    x = draw.array((40_009, 5), FLOAT32, "sprinkled")
    check(draw, "argsort", "row_major", x=x, axis=axis)
    check(draw, "topk", "row_major", x=x, k=3, axis=axis)


@pytest.mark.parametrize(("shape", "axis"), [((300_007,), 0), ((50_021, 6), 0), ((6, 50_021), 1)])
def test_many_indices_gather_scatter_and_splice(draw, shape, axis):
    x, extent = draw.array(shape, FLOAT64, "smooth"), shape[axis]
    indices = draw.numpy.integers(-extent, extent, extent)
    check(draw, "take", "row_major", x=x, indices=indices, axis=axis)
    check(draw, "scatter_add", "row_major", x=x, indices=indices // 50, values=x, axis=axis)
    check(draw, "insert", "row_major", x=x, where=indices, values=x, axis=axis)
    check(draw, "insert", "row_major", x=x, where=slice(None, 5, -3), values=1, axis=axis)
    check(draw, "delete", "row_major", x=x, where=indices, axis=axis)
    check(draw, "delete", "row_major", x=x, where=extent // 2, axis=axis)


@pytest.mark.parametrize(
    ("size", "dtype", "density"), [(2_300_003, UINT8, 0.01), (300_007, INT64, 0.6)], ids=label_of
)
def test_a_long_mask_selects_and_assigns(draw, size, dtype, density):
    x, mask = draw.array((size,), dtype, "bits"), draw.numpy.random(size) < density
    check(draw, "mask_select", "row_major", x=x, mask=mask)
    check(draw, "mask_assign", "row_major", x=x, mask=mask, values=x[: mask.sum()])
    check(draw, "nonzero", "row_major", x=mask)
    check(draw, "delete", "row_major", x=x, where=mask)


def test_elementwise_operators_cross_chunks_in_mixed_layouts(draw):
    a, b = draw.array((811, 769), FLOAT32, "smooth"), draw.array((769,), INT16, "smooth")
    Call(draw, "multiply", {"a": a, "b": b}, "row_major").add_outs("column_major").check()
    check(draw, "where", condition=draw.array(a.shape, BOOL, "bits"), a=a, b=0.5)
    check(draw, "copy", "column_major", x=a)
    check(draw, "concat", arrays=[a, a[:, :3]], axis=1)


def test_in_place_operators_need_no_temporary():
    size = 3_000_000
    x = lx.ones((size,), lx.int32)
    lx.set_memory_limit(lx.live_bytes() + 2 * size)
    lx.add(x, x, out=x)
    lx.cumsum(x, out=x)
    assert (x.item(0), x.item(size // 2), x.item(-1)) == (2, size + 2, 2 * size)

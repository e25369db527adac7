"""Products at the sizes where one method hands over to another, and their refusals."""

import longaxis as lx
import numpy as np
import pytest
from devices import TEST_DEVICE, on_device
from draws import Draw
from dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    limits,
    name_of,
)
from expectations import refused
from harness import Call, check
from memory import LAYOUTS, to_longaxis, to_numpy
from records.matrix_products import factor

SHAPES = {
    "square": ((70, 45), (45, 67)),
    "long": ((17, 4200), (4200, 18)),
    "stack": ((3, 18, 33), (3, 33, 17)),
    "stack times matrix": ((3, 9, 33), (33, 17)),
    "matrix times stack": ((17, 33), (3, 33, 18)),
    "tiny": ((2, 150, 3, 4), (150, 4, 2)),
    "tiny and wide": ((40, 2, 3), (40, 3, 13)),
    "short rows": ((2, 700, 2), (2, 2, 7)),
    "matrix times vectors": ((130, 150), (150, 3)),
}
DTYPES = [
    *((dtype, dtype, dtype) for dtype in (FLOAT32, FLOAT64, FLOAT16, INT64, BOOL)),
    (BFLOAT16, BFLOAT16, FLOAT32),
    (INT8, FLOAT32, FLOAT32),
    (UINT8, FLOAT64, FLOAT64),
    (INT8, INT8, INT32),
    (INT16, UINT16, INT64),
]


@pytest.mark.parametrize("shapes", SHAPES)
def test_matmul_takes_each_shape_in_each_layout(draw, shapes):
    layouts = ["row_major", "column_major", "column_major", None, None] * 2
    for (*dtypes, dtype), layout in zip(DTYPES, layouts, strict=True):
        a, b = (factor(draw, *each) for each in zip(SHAPES[shapes], dtypes, strict=True))
        check(draw, "matmul", layout, a=a, b=b, dtype=dtype)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_matmul_packs_panels_of_any_strides(draw, layout):
    for draw.repeats in (False, False, True):
        a, b = factor(draw, (2, 40, 35), FLOAT64), factor(draw, (2, 35, 33), FLOAT64)
        Call(draw, "matmul", {"a": a, "b": b}, layout).add_outs(layout).check()


@pytest.mark.parametrize("dtype", [INT8, UINT8, INT16, UINT16, INT32], ids=name_of)
@pytest.mark.parametrize("width", [1, 5])
def test_matmul_of_the_largest_integers_is_exact(draw, dtype, width):
    low, high = limits(dtype)
    a = draw.numpy.choice(np.array([low, low + 1] if low else [high - 1, high], dtype), (5, 40_000))
    check(draw, "matmul", "row_major", a=a, b=a[:width].T, dtype=INT64)


@pytest.mark.parametrize("dtype", [INT8, UINT8, INT16, UINT16, INT32, INT64], ids=name_of)
@pytest.mark.parametrize("shapes", ["square", "long"])
def test_matmul_of_integers_wraps_in_the_dtype_of_its_result(draw, shapes, dtype):
    for source in (dtype, INT16, INT64):
        a, b = (draw.values(np.prod(s), source, "bits").reshape(s) for s in SHAPES[shapes])
        check(draw, "matmul", a=a, b=b, dtype=dtype)


@pytest.mark.parametrize("length", [45, 1027])
def test_equal_rows_have_equal_products_with_a_vector(draw, length):
    row, vector = draw.numpy.normal(size=(2, length)).astype(FLOAT32)
    rows = np.tile(row, (7, 1))
    check(draw, "matmul", "row_major", a=rows, b=vector)
    assert len(set(lx.matmul(to_longaxis(rows), to_longaxis(vector)).tolist())) == 1


def test_matmul_of_bools_is_true_where_a_count_of_pairs_would_wrap(draw):
    check(draw, "matmul", "row_major", a=np.ones((5, 2**16), BOOL), b=np.ones((2**16, 5), BOOL))


@pytest.mark.parametrize("width", [1, 3, 16])
@pytest.mark.parametrize("order", "CF")
def test_matmul_carries_float32_sums_in_float64(width, order):
    """In float32, each later run of small terms would vanish beside the first term."""
    terms = np.ones(9 * 4096, np.float32)
    terms[:4096], terms[0] = 0, 2.0**38
    a = lx.ones((16, terms.size), lx.float32, order=order, device=TEST_DEVICE)
    found = lx.matmul(a, on_device(np.repeat(terms[:, None], width, 1)))
    assert (to_numpy(found) == 2**38 + 8 * 4096).all()


@pytest.mark.parametrize(
    "shapes",
    [
        ((150, 300), (300, 140)),
        ((8, 30_000), (30_000, 9)),
        ((600_000,),) * 2,
        ((9000,), (9000, 70)),
    ],
    ids=str,
)
def test_matmul_has_the_same_bits_on_any_number_of_threads(shapes):
    a, b = (to_longaxis(Draw(1).array(shape, FLOAT32, "smooth")) for shape in shapes)
    found = set()
    for threads in (1, 2, 5):
        lx.set_threads(threads)
        found.add(lx.matmul(a, b).tobytes())
    assert len(found) == 1


@pytest.mark.parametrize("side", [1, 300])
def test_matmul_stops_when_told_and_the_next_call_works(side):
    a = lx.broadcast_to(lx.ones((side, 1), lx.float32), (side, 2**40))
    with lx.progress(lambda *_: True), refused(lx.Status.CANCELLED, "matmul"):
        lx.matmul(a, a.T)
    assert lx.matmul(a[:, :77], a[:, :77].T).item(-1, -1) == 77


def test_tensordot_copies_no_operand():
    a = lx.transpose(lx.ones((64, 200, 3, 100), lx.int8), (3, 1, 2, 0))
    b = lx.ones((64, 5, 100), lx.float64)
    lx.set_threads(1)
    lx.set_memory_limit(lx.live_bytes() + 3 * 2**20)
    found = lx.tensordot(a, b, a_axes=(3, 0), b_axes=(0, 2))
    assert found.shape == (200, 3, 5) and (to_numpy(found) == 6400).all()


def _ones(*shape, dtype=lx.float32):
    return lx.ones(shape, dtype)


@pytest.mark.parametrize(
    ("name", "a", "b", "others", "named"),
    [
        ("matmul", _ones(), _ones(1), {}, "a has shape ()"),
        ("matmul", _ones(2, 77), _ones(1, 3), {}, "77 elements"),
        ("matmul", _ones(77, 2, 2), _ones(3, 2, 2), {}, "77"),
        ("matmul", _ones(2), _ones(2), {"dtype": lx.int32}, "dtype is int32"),
        ("matmul", _ones(2), _ones(2), {"out": _ones(dtype=lx.int8)}, "out has dtype int8"),
        ("vecdot", _ones(2, dtype=lx.int8), _ones(2, dtype=lx.bool), {"dtype": lx.bool}, "bool"),
        ("vecdot", _ones(2, 77), _ones(2, 1), {}, "77 elements"),
        ("tensordot", _ones(2, 2), _ones(2), {}, "axes is 2"),
        ("tensordot", _ones(2), _ones(2), {"axes": -1}, "axes is -1"),
        ("tensordot", _ones(2), _ones(2), {"a_axes": (0,)}, "b_axes is none"),
        ("tensordot", _ones(2, 2), _ones(2, 2), {"a_axes": (0, -2), "b_axes": (0, 1)}, "twice"),
        ("tensordot", _ones(77, 2), _ones(1, 2), {}, "77 elements"),
        ("tensordot", _ones(*[1] * 17), _ones(*[1] * 17), {"axes": 0}, "at most 32"),
        ("outer", _ones(2), _ones(2, 77), {}, "b has shape (2, 77)"),
    ],
)
def test_a_product_of_operands_that_do_not_fit_is_refused(name, a, b, others, named):
    with refused(lx.Status.INVALID_ARGUMENT, name, named):
        getattr(lx._operators, name)(a, b, **others)

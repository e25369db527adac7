"""The short cuts of reductions: results that settle early, short lines, and unsplit products."""

import math
from fractions import Fraction

import longaxis as lx
import numpy as np
import pytest
from draws import special_values
from dtypes import ALL, BOOL, FLOAT16, FLOAT32, FLOAT64, INT8, UINT16, convert, name_of
from harness import check

ORDERED = ["min", "max", "argmin", "argmax"]
# Long enough to be cut into pieces for several threads.
LONG = 700_001


@pytest.fixture(autouse=True)
def _several_threads():
    lx.set_threads(max(lx.threads(), 3))


def twins(dtype):
    """Zeros and NaNs, which compare alike but differ in their bits."""
    special = special_values(dtype)
    values = convert(special, FLOAT32)
    return special[values == 0], special[np.isnan(values)]


@pytest.mark.parametrize("first", [0, 16_384, LONG // 2, LONG - 1])
def test_the_first_true_element_settles_a_long_line(draw, first):
    x = draw.numpy.random(LONG) < 0.01
    x[:first], x[first] = False, True
    for name, given in [("any", x), ("argmax", x), ("all", ~x), ("argmin", ~x)]:
        check(draw, name, "row_major", x=given)
    check(draw, "count_nonzero", "row_major", x=x)
    check(draw, "any", "row_major", x=x.astype(INT8), skip=2)
    deferred = lx.greater(lx.lazy(lx.from_dlpack(x.astype(FLOAT32))), 0.5)
    assert int(lx.argmax(deferred)) == first


@pytest.mark.parametrize("dtype", [FLOAT16, FLOAT32, UINT16], ids=name_of)
def test_the_first_nan_or_limit_settles_a_long_line(draw, dtype):
    x = draw.numpy.integers(1, 99, LONG // 2).astype(dtype)
    unbeatable = np.array([0, 65535], dtype) if dtype == UINT16 else twins(dtype)[1]
    x[draw.numpy.integers(x.size, size=20)] = draw.numpy.choice(unbeatable, 20)
    for name in ORDERED:
        check(draw, name, "row_major", x=x)


@pytest.mark.parametrize("shape", [(3, 100_003), (10_007, 40)], ids=str)
def test_a_line_is_read_to_its_end_though_its_neighbours_have_settled(draw, shape):
    axis = int(np.argmax(shape))
    x = np.ones(shape, BOOL)
    np.moveaxis(x, axis, 0)[:-1, 1] = False
    for name in ("any", "argmax"):
        check(draw, name, "row_major", x=x, axis=axis)


def test_a_settled_result_ends_the_read():
    def endless(value):
        return lx.broadcast_to(lx.asarray(value), (1 << 50,))

    assert bool(lx.any(endless(True)))
    assert not bool(lx.all(endless(False)))
    assert int(lx.argmax(endless(True))) == int(lx.argmin(endless(False))) == 0
    assert math.isnan(float(lx.max(endless(math.nan))))


@pytest.mark.parametrize("name", [*ORDERED, "any", "all", "prod", "var", "vector_norm"])
def test_many_short_lines_reduce_at_once(draw, name):
    for length in (1, 2, 5, 7, 17, 32):
        for dtype in (FLOAT32, draw.choice(ALL)):
            x = draw.addends((length, 4133 if length == 17 else 83), dtype)
            axis = draw.randint(0, 1)
            x = np.ascontiguousarray(x.T) if axis else x
            check(draw, name, "row_major", x=x, axis=axis, skip=draw.skip(x))


@pytest.mark.parametrize("shape", [(7, 1024), (70, 1024)], ids=str)
def test_rows_that_are_a_power_of_two_apart_give_their_statistics(draw, shape):
    for name in ("std", "vector_norm", "logsumexp"):
        x = draw.array(shape, draw.choice([FLOAT32, FLOAT64]), "smooth")
        check(draw, name, "row_major", x=x, axis=0)


@pytest.mark.parametrize("shape", [(70_001, 3), (9_001, 4, 2), (2, 4, 9_001)], ids=str)
def test_ties_in_a_column_major_array_go_to_the_first_in_flat_order(draw, shape):
    for values in (*twins(FLOAT32), np.array([-2], FLOAT32), np.array([2], FLOAT32)):
        x = np.full(shape, draw.choice([-1, 1]), FLOAT32)
        x.flat[draw.numpy.integers(x.size, size=9)] = draw.numpy.choice(values, 9)
        for name in ORDERED:
            check(draw, name, "column_major", x=x)


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
@pytest.mark.parametrize("length", [8, 16, 40, 300])
def test_a_product_is_exact_where_its_factors_leave_the_range_and_come_back(draw, dtype, length):
    info = np.finfo(dtype)
    x = draw.numpy.choice(np.array([1, -1, 0.5, 2], dtype), (length, 70))
    high, low = 2.0 ** (info.maxexp - 1), 2.0 ** (1 - info.maxexp)
    x[:8, 3] = [high] * 4 + [low] * 3 + [3 * low]
    x[:8, 20] = [3 * low] + [low] * 3 + [high] * 4
    x[:8, 37] = [high] * 7 + [-0.0]
    x[:8, 54] = [np.inf] + [info.smallest_subnormal] * 7
    x[0, 55], x[-1, 55] = 0, np.inf
    finite = np.isfinite(x).all(axis=0)
    wanted = np.prod(np.sign(x), axis=0) * np.inf
    wanted[finite] = [math.prod(map(Fraction, column.tolist())) for column in x.T[finite]]
    for given, axis in [(x, 0), (np.ascontiguousarray(x.T), 1)]:
        products = lx.prod(lx.from_dlpack(given), axis=axis)
        np.testing.assert_array_equal(np.from_dlpack(products), wanted)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
@pytest.mark.parametrize("columns", [33, 100, 3000])
def test_columns_at_the_limits_of_a_narrow_integer_have_exact_sums(dtype, columns):
    limits, rows = np.iinfo(dtype), 2**22 // columns | 1
    row = np.resize(np.array([limits.min, limits.max], dtype), columns)
    sums = lx.sum(lx.from_dlpack(np.tile(row, (rows, 1))), axis=0)
    assert np.from_dlpack(sums).tolist() == [rows * value for value in row.tolist()]


def test_a_mean_with_skip_is_about_as_accurate_as_one_without():
    x = lx.from_dlpack(np.full(1 << 18, 0.1))
    errors = [abs(float(lx.mean(x, skip=skip)) - 0.1) for skip in (None, math.nan)]
    assert errors[1] <= 4 * max(errors[0], np.spacing(0.1))

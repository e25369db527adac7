"""Mixed dtypes, and weak host scalars."""

import math

import longaxis as lx
import numpy as np
import pytest
from draws import special_values
from dtypes import ALL, BOOL, FLOATS, INTEGERS, TO_LONGAXIS, convert, is_float, limits, name_of
from expectations import Computed, assert_matches, refused
from harness import check
from memory import to_longaxis
from records import RECORDS

ARITHMETIC = ["add", "subtract", "multiply", "divide"]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
FUNCTIONS = ["floor_divide", "remainder", "pow", "maximum", "minimum", "copysign", "nextafter"]
FUNCTIONS += ["atan2", "logical_xor", "bitwise_or", "bitwise_right_shift"]
SCALARS = [True, 0, 3, -1, 300, 2**53 + 1, -(2**63), 2**64 - 1, 0.1, 2.0, -0.0, 1e300, math.nan]


@pytest.mark.parametrize("a", ALL, ids=name_of)
def test_every_pair_of_dtypes_promotes(draw, a):
    for b in ALL:
        column, row = special_values(a)[:, None], special_values(b)
        for name in ARITHMETIC + COMPARISONS + FUNCTIONS:
            check(draw, name, "row_major", a=column, b=row)
        check(draw, "where", condition=draw.mask((column.size, row.size)), a=column, b=row)
        check(draw, "concat", arrays=[special_values(a), row])


@pytest.mark.parametrize(
    ("a", "b", "result"),
    [
        (lx.uint8, lx.int8, lx.int16),
        (lx.uint32, lx.int32, lx.int64),
        (lx.uint64, lx.int8, lx.float64),
        (lx.int8, lx.float16, lx.float16),
        (lx.uint8, lx.bfloat16, lx.bfloat16),
        (lx.int16, lx.bfloat16, lx.float32),
        (lx.int32, lx.float32, lx.float64),
        (lx.float16, lx.bfloat16, lx.float32),
    ],
)
def test_an_array_of_rank_0_is_not_weak(a, b, result):
    assert lx.add(lx.ones((), a), lx.ones((2,), b)).dtype is result
    assert lx.add(lx.ones((2,), a), lx.ones((), b)).dtype is result


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_host_scalars_are_weak(draw, dtype):
    x = special_values(dtype)
    for scalar in SCALARS:
        for name in ARITHMETIC + COMPARISONS + FUNCTIONS:
            a, b = (x, scalar) if draw.chance() else (scalar, x)
            check(draw, name, "row_major", a=a, b=b)
        check(draw, "where", condition=draw.mask(x.shape), a=x, b=scalar)


def test_two_host_scalars_take_their_own_dtypes(draw):
    for a, b in [(1, 0), (True, False), (True, 2), (1, 0.5)]:
        check(draw, "where", condition=draw.mask((9,)), a=a, b=b)


@pytest.mark.parametrize("name", COMPARISONS)
def test_signed_and_unsigned_neighbours_compare_exactly(draw, name):
    near = [2**53, 2**53 + 1, 2**63 - 2, 2**63 - 1]
    signed = np.array([-1, -(2**63), 0, *near], np.int64)
    unsigned = np.array([2**64 - 1, 2**63, 0, *near], np.uint64)
    check(draw, name, a=signed[:, None], b=unsigned)
    check(draw, name, a=unsigned[:, None], b=signed)


@pytest.mark.parametrize("dtype", INTEGERS, ids=name_of)
def test_a_scalar_is_stored_only_if_the_dtype_holds_it(draw, dtype):
    low, high = limits(dtype)
    x = np.ones(3, dtype)
    for value in [low, high, 7.0, low - 1, high + 1, float(high + 1), 1.5, math.nan, math.inf]:
        if isinstance(value, float) or -(2**63) <= value < 2**64:
            check(draw, "full", shape=(3,), fill_value=value, dtype=dtype)
            check(draw, "assign", x=x, index=1, values=value)
            check(draw, "mask_assign", x=x, mask=x == 1, values=value)
            check(draw, "insert", x=x, where=1, values=value)
            check(draw, "max", x=x, skip=value)


@pytest.mark.parametrize("value", [True, -5, 2**53 + 1, 2**63, 2**64 - 1, 2.0])
def test_full_infers_its_dtype_and_keeps_every_bit(draw, value):
    check(draw, "full", shape=(2,), fill_value=value)
    assert lx.full((), value).item() == value


def test_creation_defaults_to_float64():
    for make in (lx.empty, lx.zeros, lx.ones, lx.uniform, lx.normal):
        assert make((2,)).dtype is lx.float64


@pytest.mark.parametrize(
    "bounds",
    [(5,), (-5,), (2.5,), (1, 1), (3, -4, -2), (0, 1, 0.1), (2**53, 2**53 + 3), (2**63, 2**63 + 3)],
    ids=str,
)
def test_arange_infers_its_dtype(draw, bounds):
    check(draw, "arange", **dict(zip(["start", "stop", "step"], bounds, strict=False)))


def test_arange_spans_all_of_int64(draw):
    check(draw, "arange", start=-(2**63), stop=2**63 - 1, step=2**62 + 1)
    check(draw, "arange", start=2**63 - 1, stop=-(2**63), step=-(2**63))


@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
@pytest.mark.parametrize("start", [-35, 2**52 - 36, 2**52 - 20, 2**53 - 20, 2**60 + 2**36 - 20])
def test_arange_of_whole_numbers_rounds_once(draw, dtype, start):
    check(draw, "arange", start=start, stop=start + 35, step=1, dtype=dtype)
    check(draw, "arange", start=-start, stop=-start - 70, step=-7, dtype=dtype)


def _kind(dtype):
    return 3 if is_float(dtype) else "bui".index(dtype.kind)


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_elementwise_out_may_be_of_the_same_or_a_later_kind(draw, dtype):
    a, b = (draw.values(70, dtype, "sprinkled") for _ in range(2))
    for name in ("multiply", "less", "remainder" if dtype != BOOL else "maximum"):
        exact = RECORDS[name].oracle(a=a, b=b)
        exact = getattr(exact, "values", exact)
        for wanted in ALL:
            out = lx.empty((70,), TO_LONGAXIS[wanted])
            if _kind(wanted) >= _kind(exact.dtype):
                getattr(lx, name)(to_longaxis(a), to_longaxis(b), out=out)
                assert_matches(out, Computed(convert(exact, wanted)))
            else:
                with refused(lx.Status.INVALID_ARGUMENT, name_of(wanted)):
                    getattr(lx, name)(to_longaxis(a), to_longaxis(b), out=out)


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS, ids=name_of)
def test_out_gives_the_dtype_where_none_is_named(draw, dtype):
    mask = draw.values(100, BOOL, "bits")
    x, out = to_longaxis(mask), lx.empty((100,), TO_LONGAXIS[dtype])
    assert_matches(lx.ones((100,), out=out), convert(np.ones(100), dtype))
    assert_matches(lx.arange(100, out=out), convert(np.arange(100), dtype))
    assert_matches(lx.cumsum(x, out=out), convert(mask.cumsum(), dtype))
    assert_matches(lx.sum(x, out=out[0]), convert(mask.sum(), dtype))

"""The elementwise cases that random arguments seldom reach."""

import math

import longaxis as lx
import numpy as np
import pytest
from draws import special_values
from dtypes import FLOAT16, FLOAT32, FLOAT64, INT8, INT64, INTEGERS, UINT8, bits, limits, name_of
from expectations import Computed, assert_matches, refused
from harness import check
from memory import to_longaxis, to_numpy

INVALID, OVERFLOW = lx.Status.INVALID_ARGUMENT, lx.Status.OVERFLOW
BOOLS, INTS, REALS = lx.asarray([True]), lx.asarray([1, 5, 200], lx.uint8), lx.asarray([1.0])
INTEGER_OPERATORS = [
    "floor_divide",
    "remainder",
    "pow",
    "bitwise_left_shift",
    "bitwise_right_shift",
]


@pytest.mark.parametrize("name", INTEGER_OPERATORS)
@pytest.mark.parametrize("dtype", [INT8, UINT8], ids=name_of)
def test_every_pair_of_bytes_has_its_result(draw, name, dtype):
    values = np.arange(256).astype(dtype)
    check(draw, name, "row_major", a=values[:, None], b=values)
    check(draw, name, "row_major", a=values, b=values[:, None])


@pytest.mark.parametrize("dtype", INTEGERS, ids=name_of)
def test_one_divisor_for_a_long_run_is_exact_beside_its_multiples(draw, dtype):
    low, high = limits(dtype)
    sizes = [2**k + step for k in range(65) for step in (-1, 0, 1)]
    sizes += [7, 10, 641, *(draw.randint(1, high) for _ in range(20))]
    for b in sorted({b for size in sizes for b in (size, -size) if low <= b <= high}):
        multiples = [0, b, -b, low, high, *(end - end % (b or 1) for end in (low + abs(b), high))]
        a = [each + step for each in multiples for step in (-1, 0, 1) if low <= each + step <= high]
        a = np.concatenate([np.array(a, dtype), draw.values(70, dtype, "bits")])
        assert_matches(lx.floor_divide(to_longaxis(a), b), a // dtype.type(b))
        assert_matches(lx.remainder(to_longaxis(a), b), a % dtype.type(b))


@pytest.mark.parametrize("name", INTEGER_OPERATORS)
@pytest.mark.parametrize("dtype", INTEGERS, ids=name_of)
def test_a_second_operand_may_change_in_the_middle_of_a_run(draw, name, dtype):
    for values in ([3, 3, 7], [15, 0, 2], [1, -3, 5], [limits(dtype)[1], 16, 8]):
        b = np.repeat(np.array(values).astype(dtype), 77)
        check(draw, name, "row_major", a=draw.values(b.size, dtype, "bits"), b=b)


@pytest.mark.parametrize(
    ("name", "a", "b", "result"),
    [
        ("floor_divide", 7, 0, 0),
        ("remainder", 7, 0, 0),
        ("floor_divide", -(2**63), -1, -(2**63)),
        ("remainder", -(2**63), -1, 0),
        ("pow", 0, -1, 0),
        ("pow", -1, -3, -1),
        ("pow", 3, 41, 3**41 - 2**65),
        ("bitwise_left_shift", 1, 63, -(2**63)),
        ("bitwise_left_shift", 1, 64, 0),
        ("bitwise_left_shift", 1, -1, 0),
        ("bitwise_right_shift", -5, 2**32, -1),
        ("bitwise_right_shift", 5, -1, 0),
        ("floor_divide", 1.0, 0.1, 9.0),
        ("floor_divide", math.inf, 2.0, math.inf),
        ("floor_divide", 1.0, -math.inf, -0.0),
        ("remainder", 1.0, -math.inf, -math.inf),
        ("remainder", 4.0, -2.0, -0.0),
        ("remainder", 1e300, 7.0, 1e300 % 7),
    ],
)
def test_a_hard_case_has_its_stated_result(name, a, b, result):
    assert_matches(getattr(lx, name)(lx.asarray(a), b), np.array(result))


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_floor_divide_is_exact_where_the_quotient_rounds_to_a_whole_number(draw, dtype):
    b = draw.numpy.normal(size=2000).astype(dtype)
    a = (b * np.rint(2 ** draw.numpy.uniform(0, np.finfo(dtype).nmant + 3, b.size))).astype(dtype)
    for name in ("floor_divide", "remainder"):
        check(draw, name, a=np.concatenate([a, -a]), b=np.tile(b, 2))


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_remainder_is_exact_however_large_the_quotient(draw, dtype):
    a, b = draw.values(5000, dtype, "bits"), draw.values(5000, dtype, "bits")
    assert_matches(lx.remainder(to_longaxis(a), to_longaxis(b)), Computed(np.remainder(a, b)))


@pytest.mark.parametrize("dtype", [FLOAT16, FLOAT32, FLOAT64], ids=name_of)
def test_nextafter_steps_as_numpy_does(dtype):
    a, b = special_values(dtype)[:, None], special_values(dtype)
    # For equal zeros, NumPy's float16 gives a where the standard wants b.
    wanted = np.where(a == b, b, np.nextafter(a, b))
    assert_matches(lx.nextafter(to_longaxis(a), to_longaxis(b)), Computed(wanted))


def test_clip_ignores_a_scalar_bound_that_no_value_can_pass():
    assert lx.clip(INTS, -3, 300).tolist() == [1, 5, 200]
    assert lx.clip(INTS, -math.inf, 7).tolist() == [1, 5, 7]
    assert lx.clip(lx.asarray([2**63 - 1]), max=2**63).tolist() == [2**63 - 1]


def test_clip_keeps_the_dtype_of_x_and_broadcasts_it(draw):
    check(draw, "clip", x=np.array([1, 9], FLOAT32), min=np.array([[0.1], [2.1]]))
    check(draw, "clip", x=np.array([-4, 9], INT64), max=np.array([[3], [200]], UINT8))


@pytest.mark.parametrize(
    ("name", "arguments", "status", "named"),
    [
        *[(name, [BOOLS], INVALID, "bool") for name in ("negative", "positive", "sign", "square")],
        *[(name, [BOOLS], INVALID, "bool") for name in ("relu", "clip")],
        *[(name, [BOOLS, True], INVALID, "bool") for name in INTEGER_OPERATORS],
        ("bitwise_and", [INTS, 1.0], INVALID, "float64"),
        ("bitwise_invert", [REALS], INVALID, "float64"),
        ("bitwise_left_shift", [REALS, 1], INVALID, "float64"),
        ("maximum", [INTS, 300], OVERFLOW, "300"),
        ("clip", [INTS, 300], OVERFLOW, "min"),
        ("clip", [INTS, None, 1.5], OVERFLOW, "1.5"),
        ("clip", [INTS, lx.asarray([-1])], INVALID, "int64"),
        ("clip", [INTS, lx.ones((17,), lx.uint8)], INVALID, "17"),
        ("exp", [INTS, lx.empty((3,), lx.int64)], INVALID, "int64"),
    ],
)
def test_a_refusal_names_what_came(name, arguments, status, named):
    with refused(status, name, named):
        getattr(lx, name)(*arguments)


@pytest.mark.parametrize(
    ("name", "operands", "slopes"),
    [
        ("abs", [0.0], [0]),
        ("relu", [0.0], [0]),
        ("maximum", [1.0, 1.0], [1, 0]),
        ("minimum", [1.0, math.nan], [0, 1]),
        ("clip", [1.0, 1.0, 2.0], [1, 0, 0]),
        ("clip", [0.0, 3.0, 2.0], [0, 0, 1]),
        ("hypot", [0.0, 0.0], [0, 0]),
        ("atan2", [0.0, 1e200], [1e-200, 0]),
        ("pow", [0.0, 0.0], [0, 0]),
        ("pow", [0.0, 3.0], [0, 0]),
        ("logaddexp", [-math.inf, -math.inf], [0.5, 0.5]),
        ("nan_to_num", [math.inf], [0]),
        ("tanh", [30.0], [4 * math.exp(-60)]),
        ("sigmoid", [50.0], [math.exp(-50)]),
        ("sigmoid", [-1000.0], [0]),
        ("asinh", [1e200], [1e-200]),
    ],
)
def test_a_gradient_has_its_stated_value_at_a_kink_or_far_out(name, operands, slopes):
    tracked = [lx.track(lx.asarray(each)) for each in operands]
    found = [g.item() for g in lx.grad(getattr(lx, name)(*tracked), tracked)]
    assert found == pytest.approx(slopes, rel=1e-14, abs=0)


def test_the_power_two_has_the_gradient_of_a_square():
    x = lx.track(lx.asarray([-3.0, 0.5]))
    assert lx.grad(lx.pow(x, 2), [x])[0].tolist() == [-6, 1]


@pytest.mark.parametrize(
    "name", ["add", "multiply", "subtract", "divide", "logaddexp", "nextafter"]
)
@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_which_of_two_nans_wins_does_not_depend_on_the_position(name, dtype):
    # A vector loop has tails of every power of two that 127 holds.
    a, b = np.full(127, math.nan, dtype), np.full(127, -math.nan, dtype)
    bits(b)[:] += 1
    found = to_numpy(getattr(lx, name)(to_longaxis(a), to_longaxis(b)))
    assert np.isnan(found).all() and len(set(bits(found))) == 1

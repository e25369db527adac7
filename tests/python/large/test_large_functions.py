"""The elementwise functions and their gradients, with every one of 2^32 + 9 results checked."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import N, assert_repeats, cycle, echoing, host, poisoned
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning

WIDE, UNIT, POSITIVE = spanning(-2.9, 3.3), spanning(-0.9, 0.95), spanning(1.1, 9)
OTHERS = np.roll(spanning(0.3, 2.45), 51)
LOG_GAMMA = np.vectorize(math.lgamma)


def slope(function, x):
    return (function(x + 1e-6) - function(x - 1e-6)) / 2e-6


def cases(table, *marks):
    return [pytest.param(name, marks=[mark(name) for mark in marks]) for name in table]


# One period of x, which lies on no jump or kink, and the function in float64.
OF_ONE = {
    **{
        name: (WIDE, getattr(np, name))
        for name in ("abs", "negative", "positive", "sign", "square")
    },
    **{name: (WIDE, getattr(np, name)) for name in ("ceil", "floor", "round", "trunc")},
    **{
        name: (WIDE, getattr(np, name))
        for name in ("exp", "expm1", "sin", "cos", "sinh", "cosh", "tanh")
    },
    **{
        name: (POSITIVE, getattr(np, name))
        for name in ("log", "log1p", "log2", "log10", "sqrt", "reciprocal")
    },
    "tan": (UNIT, np.tan),
    "asin": (UNIT, np.arcsin),
    "acos": (UNIT, np.arccos),
    "atan": (WIDE, np.arctan),
    "asinh": (WIDE, np.arcsinh),
    "acosh": (POSITIVE, np.arccosh),
    "atanh": (UNIT, np.arctanh),
    "relu": (WIDE, lambda x: np.maximum(x, 0)),
    "sigmoid": (WIDE, lambda x: 1 / (1 + np.exp(-x))),
    "erf": (UNIT, np.vectorize(math.erf)),
    "lgamma": (spanning(10, 40), LOG_GAMMA),
}
# The same for a, where b is OTHERS.
OF_TWO = {
    **{name: (WIDE, getattr(np, name)) for name in ("maximum", "minimum", "hypot", "logaddexp")},
    **{name: (WIDE, getattr(np, name)) for name in ("floor_divide", "remainder", "copysign")},
    "atan2": (WIDE, np.arctan2),
    "pow": (POSITIVE, np.power),
}
BOTH_PASSES = pytest.mark.operators, pytest.mark.gradients


def check_both_passes(function, values, results, slopes):
    def forward(x):
        y = function(x)
        assert_repeats_closely(y, results, 2**-10 if results.dtype == np.float64 else 0)
        return y

    (dx,) = pulled_back(forward, halves((N,), values))
    assert_repeats_closely(dx, WEIGHTS * slopes)


@pytest.mark.parametrize("name", cases(OF_ONE, *BOTH_PASSES))
def test_a_function_of_one_value(name):
    values, exact = OF_ONE[name]
    check_both_passes(getattr(lx, name), values, exact(values), slope(exact, values))


@pytest.mark.parametrize("name", cases(OF_TWO, *BOTH_PASSES))
def test_a_function_of_two_values(name):
    values, exact = OF_TWO[name]
    b, slopes = halves((N,), OTHERS), slope(lambda a: exact(a, OTHERS), values)
    check_both_passes(lambda a: getattr(lx, name)(a, b), values, exact(values, OTHERS), slopes)


@pytest.mark.operators("clip")
@pytest.mark.gradients("clip")
def test_clip_follows_a_long_bound():
    high, clipped = halves((N,), OTHERS), np.clip(WIDE, -1, OTHERS)
    check_both_passes(lambda x: lx.clip(x, -1, high), WIDE, clipped, clipped == WIDE)


@pytest.mark.operators("nextafter")
@pytest.mark.gradients("nextafter")
def test_nextafter_steps_in_half_precision():
    stepped = np.nextafter(WIDE.astype(np.float16), np.float16(1))
    check_both_passes(lambda x: lx.nextafter(x, 1), WIDE, stepped, 1)


SPECIAL = np.select([cycle() % 7 == k for k in range(3)], [np.nan, np.inf, -np.inf], WIDE)


@pytest.mark.operators("nan_to_num")
@pytest.mark.gradients("nan_to_num")
def test_nan_to_num_replaces_every_special_value():
    replaced = np.nan_to_num(SPECIAL.astype(np.float16))
    check_both_passes(lx.nan_to_num, SPECIAL, replaced, np.isfinite(SPECIAL))


@pytest.mark.operators("digamma")
def test_digamma_is_the_slope_of_lgamma():
    assert_repeats_closely(lx.digamma(halves((N,), POSITIVE)), slope(LOG_GAMMA, POSITIVE))


@pytest.mark.parametrize(
    "name", cases(["isfinite", "isinf", "isnan", "signbit"], pytest.mark.operators)
)
def test_a_test_marks_every_element(name):
    y = getattr(lx, name)(halves((N,), SPECIAL), out=poisoned((N,), lx.bool))
    assert_repeats(host(y).view(np.uint8), getattr(np, name)(SPECIAL))


ON_BYTES = {
    **{f"logical_{name}": getattr(np, f"logical_{name}") for name in ("and", "or", "xor", "not")},
    **{f"bitwise_{name}": getattr(np, f"bitwise_{name}") for name in ("and", "or", "xor")},
    **{f"bitwise_{name}": getattr(np, name) for name in ("invert", "left_shift", "right_shift")},
}


@pytest.mark.parametrize("name", cases(ON_BYTES, pytest.mark.operators))
def test_logic_on_bytes(name):
    periods = [cycle() * (cycle() % 3 != 0), cycle(9) % 5][: ON_BYTES[name].nin]
    wanted = ON_BYTES[name](*periods)
    out = poisoned((N,), getattr(lx, wanted.dtype.name))
    getattr(lx, name)(*(echoing((N,), period) for period in periods), out=out)
    assert_repeats(host(out).view(np.uint8), wanted)

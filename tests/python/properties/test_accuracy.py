"""The real functions keep their stated error bounds, over the whole of each float dtype."""

import math

import longaxis as lx
import numpy as np
import pytest
from accuracy import OF_ONE, OF_TWO, WithinBound
from devices import CPU, TEST_DEVICE, on_device
from draws import special_values
from dtypes import FLOAT32, FLOAT64, FLOATS, HALVES, convert, name_of
from expectations import Computed, assert_matches
from memory import to_numpy

# Where a function changes its method, overflows, underflows, or has a zero or a pole.
EDGES = [
    0.5,
    1,
    1.4616321449683622,
    2,
    2.4570247382208006,
    3,
    10,
    math.pi / 2,
    math.pi,
    100 * math.pi,
]
EDGES += [
    87.33654,
    88.72284,
    89.41599,
    103.97208,
    708.39641,
    709.782712893384,
    710.47586,
    745.13322,
]
EDGES += [math.log(2) / 2, math.sqrt(2) - 1, math.sqrt(2), 18, 88, 2.0**12]
EDGES += [2.0**64, 2.0**512, 4.085e36, 1e38, 2.5599e305, 1e307]


def _call(name, *operands):
    return to_numpy(getattr(lx, name)(*(on_device(x) for x in operands)))


def _check(name, *operands):
    assert_matches(_call(name, *operands), WithinBound(name, *operands, on_cpu=TEST_DEVICE == CPU))


def _samples(draw, dtype, count=3000):
    """Every magnitude, the usual ones more densely, and the surroundings of each edge."""
    edges = np.array(EDGES)[:, None]
    offsets = 10 ** draw.numpy.uniform(-17, -1, (len(EDGES), count // 100))
    sizes = [
        2 ** draw.numpy.uniform(-12, 11, count),
        edges,
        edges * (1 + offsets),
        edges * (1 - offsets),
    ]
    sizes = np.concatenate([each.reshape(-1) for each in sizes])
    parts = [convert(sizes, dtype), convert(-sizes, dtype), draw.values(count, dtype, "bits")]
    return np.concatenate([*parts, special_values(dtype)])


@pytest.mark.parametrize("name", OF_ONE)
@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_a_function_of_one_value_is_within_its_bound(draw, name, dtype):
    _check(name, _samples(draw, dtype))


@pytest.mark.parametrize("name", OF_TWO)
@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_a_function_of_two_values_is_within_its_bound(draw, name, dtype):
    a = _samples(draw, dtype)
    _check(name, a, draw.numpy.permutation(a))
    _check(name, a, np.roll(a, 1))
    whole = convert(np.array([-3, -2, -0.5, 0.5, 2, 3, 2**24 - 1, 2**53 - 1]), dtype)
    specials = np.concatenate([special_values(dtype), whole])
    _check(name, specials[:, None], specials)


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_pow_is_within_its_bound_up_to_overflow_and_underflow(draw, dtype):
    base = abs(_samples(draw, dtype))
    top = np.finfo(dtype).maxexp
    for power_of_two in (draw.numpy.uniform(-1.2 * top, 1.05 * top, base.size), top - 1e-7):
        _check("pow", base, convert(power_of_two / np.log2(base.astype(FLOAT64)), dtype))


@pytest.mark.parametrize("exponent", [-7, -3, -2, -1, 0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8])
@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_pow_is_within_its_bound_for_a_scalar_exponent(draw, dtype, exponent):
    base = _samples(draw, dtype, 1000)
    exact = WithinBound("pow", base, convert(np.array(exponent), dtype), on_cpu=TEST_DEVICE == CPU)
    assert_matches(to_numpy(lx.pow(on_device(base), exponent)), exact)


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_a_power_does_not_depend_on_the_exponents_beside_its_own(draw, dtype):
    base = _samples(draw, dtype, 500)
    exponent = np.sort(draw.numpy.integers(-18, 19, base.size) / 2).astype(dtype)
    order = draw.numpy.permutation(base.size)
    _check("pow", base[order], exponent[order])
    sorted_powers = _call("pow", base, exponent)
    assert_matches(_call("pow", base[order], exponent[order]), Computed(sorted_powers[order]))


@pytest.mark.parametrize("name", ["exp", "digamma"])
@pytest.mark.parametrize("dtype", HALVES, ids=name_of)
def test_a_long_half_precision_array_gives_the_bits_of_a_short_one(name, dtype):
    every_value = np.arange(2**16, dtype=np.uint16).view(dtype)
    short = np.tile(_call(name, every_value), 9)
    assert_matches(_call(name, np.tile(every_value, 9)), Computed(short))


@pytest.mark.parametrize("name", OF_ONE)
def test_a_result_does_not_depend_on_its_neighbours(draw, name):
    for dtype in (FLOAT32, FLOAT64):
        x = _samples(draw, dtype, 500)
        order = draw.numpy.permutation(x.size)
        assert_matches(_call(name, x[order]), Computed(_call(name, x)[order]))


def test_digamma_has_the_values_of_gauss():
    gamma, log2 = np.euler_gamma, math.log(2)
    half, quarter = -gamma - 2 * log2, -gamma - 3 * log2 - math.pi / 2
    known = {1: -gamma, 4: 11 / 6 - gamma, 0.5: half, -0.5: half + 2, 0.25: quarter}
    known |= {-0.75: quarter + 4 / 3, 0.0: -math.inf}
    assert _call("digamma", np.array(list(known))) == pytest.approx(list(known.values()), abs=4e-15)

"""Statistics and gradients that a double holds, though the steps on the way to them do not."""

import math
from fractions import Fraction
from functools import partial

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from memory import to_numpy

INF, NAN, LARGEST = math.inf, math.nan, np.finfo(float).max
LONG = np.longdouble
TIME = 17 * 10**17
# Short lines, lines of many tiles and pieces, and enough lines side by side for each kernel.
SHAPES = [(4, 70), (50, 19), (9000, 2), (600, 17)]
assert_close = partial(np.testing.assert_allclose, rtol=1e-13, atol=0)


def run(name, x, **options):
    return to_numpy(getattr(lx, name)(on_device(x), **options))


def each_way(name, columns, marker, **options):
    """The statistic of each column: across memory and along it, and then with missing rows."""
    gapped = np.insert(columns, [0, 0, len(columns) // 2], marker, 0)
    for x, skip in [(columns, None), (gapped, marker)]:
        yield run(name, x, axis=0, skip=skip, **options)
        yield run(name, np.ascontiguousarray(x.T), axis=1, skip=skip, **options)


def gradient(function, x, weights=None):
    tracked = lx.track(on_device(x))
    y = function(tracked)
    return to_numpy(lx.grad(y, [tracked], None if weights is None else on_device(weights))[0])


def test_a_result_in_range_survives_an_overflow_on_the_way():
    assert run("mean", [1e308, 1e308]) == 1e308
    assert run("mean", [LARGEST] * 3) == LARGEST
    assert run("sum", [1e308, 1e308, -1e308]) == 1e308
    assert run("sum", [[1e308, 1e308, -1e308]] * 20, axis=1).tolist() == [1e308] * 20
    assert run("trace", np.diag([1e308, 1e308, -1e308])) == 1e308
    assert_close(run("var", np.repeat([1e153, -1e153], 1000)), 1e306)
    assert run("std", [LARGEST, -LARGEST]) == LARGEST


def test_what_is_out_of_range_stays_so():
    rows = [[1e308, 1e308, 1e308], [1e308, 1e308, -INF], [INF, -INF, 0], [1e308, 1e308, NAN]]
    np.testing.assert_equal(run("sum", rows, axis=1), [INF, -INF, NAN, NAN])
    np.testing.assert_equal(run("mean", rows[1:], axis=1, skip=7), [-INF, NAN, NAN])
    np.testing.assert_equal(run("var", rows, axis=1), [0, NAN, NAN, NAN])
    assert run("var", [[1e200, -1e200], [1e-200, -1e-200]], axis=1).tolist() == [INF, 0]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_sums_and_means_of_the_largest_doubles(draw, shape):
    steps = draw.numpy.integers(4, 8, shape).astype(float)
    units = np.resize([2.0**1021, 1, 2.0**-1000], shape[1])
    for found in each_way("mean", steps * units, NAN):
        assert np.array_equal(found, steps.sum(0) / len(steps) * units)
    there_and_back = np.concatenate([steps, -steps[1:]]) * units
    for found in each_way("sum", there_and_back, -1):
        assert np.array_equal(found, steps[0] * units)


@pytest.mark.parametrize("marker", [NAN, -1])
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_deviation_scales_with_its_line(draw, shape, marker):
    steps = draw.numpy.integers(-3, 4, shape) * 2.0
    steps[: len(steps) // 3] = 0
    units = 2.0 ** np.resize([1021, -1010, 0, 664, -664, 399, -402, 505, -505], shape[1])
    for found in each_way("std", steps * units, marker):
        assert_close(found, steps.std(0, LONG).astype(float) * units)
    for found in each_way("var", steps * units, marker):
        assert_close(found, steps.var(0, LONG).astype(float) * units * units)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_deviation_joins_parts_of_every_size(draw, direction):
    powers = np.linspace(-1000, 1000, 6000).astype(int)[::direction]
    x = np.ldexp(draw.numpy.normal(size=(17, 6000)), powers).T
    for found in each_way("std", x, NAN):
        assert_close(found, x.astype(LONG).std(0).astype(float), rtol=len(x) * 2**-53)


@pytest.mark.parametrize(
    ("dtype", "base"), [(np.int64, TIME), (np.int64, -(2**63) + 1), (np.uint64, 2**64 - 9)]
)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_long_integers_are_not_rounded_first(draw, shape, dtype, base):
    steps = draw.numpy.integers(0, 9, shape, dtype)
    for found in each_way("var", steps + dtype(base), 0):
        assert_close(found, steps.var(0, LONG).astype(float))
    wanted = [float(base + Fraction(int(total), len(steps))) for total in steps.sum(0)]
    for found in each_way("mean", steps + dtype(base), 0):
        assert_close(found, wanted, rtol=2**-51)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_long_integers_cancel_exactly_in_a_mean(draw, shape):
    x = draw.numpy.integers(2**62, 2**63 - 1, shape)
    for found in each_way("mean", np.concatenate([x, 1 - x]), 0):
        assert found.tolist() == [0.5] * shape[1]


def test_the_ends_of_long_integers_are_2_to_the_64_apart():
    assert run("std", np.array([-(2**63), 2**63 - 1])) == 2.0**63
    assert run("std", np.array([2**64 - 1, 0], np.uint64)) == 2.0**63


@pytest.mark.parametrize("order", [0.01, -0.01])
@pytest.mark.parametrize("repeats", [1, 3])
def test_a_norm_of_small_order_counts_every_magnitude(order, repeats):
    x = np.tile([[1e-200], [1e200]], (repeats, 17))
    wanted = (repeats * (100 + 0.01)) ** (1 / order)
    for found in each_way("vector_norm", x, NAN, ord=order):
        assert_close(found, wanted, rtol=1e-12)


def test_the_smallest_magnitudes_have_the_steepest_slopes_in_a_norm():
    assert_close(gradient(partial(lx.vector_norm, ord=0.5), [1e-200, -1e200]), [1e200, -1])


@pytest.mark.parametrize("skip", [None, NAN])
def test_the_gradient_of_a_deviation_does_not_depend_on_the_scale(skip):
    line = np.array([7.0, 7, 7, -7])
    x = np.outer([2.0**1021, 2.0**664, 1, 2.0**-664, 2.0**-1026], line)
    wanted = (line - line.mean()) / line.std() / 4
    assert_close(gradient(partial(lx.std, axis=1, skip=skip), x), [wanted] * 5)


def test_the_gradient_of_a_variance_survives_an_overflow_of_the_sum():
    assert gradient(lx.var, [1e308, 1e308]).tolist() == [0, 0]


def _exact_gradient(line, weights):
    """Of the weighted running products, in fractions."""
    factors = [Fraction(float(x)) for x in line]
    slopes = [
        sum(
            Fraction(float(weights[i])) * math.prod(factors[:k] + factors[k + 1 : i + 1])
            for i in range(k, len(line))
        )
        for k in range(len(line))
    ]
    return np.array([float(s) if abs(s) <= LARGEST else INF if s > 0 else -INF for s in slopes])


@pytest.mark.parametrize(
    ("dtype", "reach"), [(np.float64, 1000), (np.float32, 120), (np.float16, 13)]
)
@pytest.mark.parametrize("name", ["prod", "cumprod"])
def test_products_out_of_range_have_their_gradients(draw, name, dtype, reach):
    shape = (60, 4)
    x = np.ldexp(
        draw.numpy.choice([0, 1, 1, 1, 1.5], shape), draw.numpy.integers(-reach, reach, shape)
    )
    x, weights = x.astype(dtype), draw.numpy.integers(0, 4, shape).astype(dtype)
    if name == "prod":
        weights[:, :-1] = 0
    wanted = np.array(list(map(_exact_gradient, x, weights))).astype(dtype)
    given = weights[:, -1] if name == "prod" else weights
    function = partial(getattr(lx, name), dtype=on_device(x).dtype)
    close = partial(
        assert_close, rtol=4 * np.finfo(dtype).eps, atol=np.finfo(dtype).smallest_subnormal
    )
    close(gradient(partial(function, axis=1), x, given), wanted)
    gapped = np.insert(x.T, 1, NAN, 0)
    given = given if name == "prod" else np.insert(weights.T, 1, 0, 0)
    close(
        gradient(partial(function, axis=0, skip=NAN), gapped, given), np.insert(wanted.T, 1, 0, 0)
    )


def test_a_product_over_several_axes_may_underflow():
    x = np.ones((2, 3, 2))
    x[0, 1, 0] = x[1, 1, 1] = 2.0**-600
    wanted = np.ones(x.shape)
    wanted[:, 1] = np.eye(2) * 2.0**-600
    assert np.array_equal(gradient(partial(lx.prod, axis=(0, 2)), x), wanted)


def test_an_infinite_factor_gets_the_product_of_the_others():
    assert gradient(lx.prod, [2, INF, -3]).tolist() == [-INF, -6, INF]
    assert gradient(lx.cumprod, [2, INF, 3]).tolist() == [INF, 8, INF]
    assert gradient(lx.cumprod, [2, 3, INF], [1.0, 1, 0]).tolist() == [4, 2, 0]
    assert gradient(partial(lx.cumprod, reverse=True), [INF, 3, 2], [0.0, 1, 1]).tolist() == [
        0,
        2,
        4,
    ]

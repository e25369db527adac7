"""Hard inputs and refusals of products, variances, norms, softmax and differences."""

import math
from functools import partial

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from expectations import refused
from memory import to_numpy

INF, NAN = math.inf, math.nan


def run(name, x, **options):
    return to_numpy(getattr(lx, name)(on_device(x), **options))


@pytest.mark.parametrize("shape", [(70_001,), (3000, 20), (20, 3000)], ids=str)
def test_a_variance_loses_no_digits_far_from_zero(draw, shape):
    steps = draw.numpy.integers(-8, 9, shape).astype(float)
    np.testing.assert_allclose(run("var", 2.0**52 + steps, axis=0), steps.var(0), 1e-13)


def test_a_variance_loses_no_digits_to_a_first_element_that_is_far_off(draw):
    x = draw.numpy.normal(size=2000)
    x[0] = 1e6
    assert run("var", x) == pytest.approx(float(x.astype(np.longdouble).var()), rel=1e-14)


@pytest.mark.parametrize("value", [0.1, 1e300])
def test_equal_values_have_no_variance(value):
    assert run("std", np.append(NAN, np.full(9999, value)), skip=NAN) == 0


def test_a_variance_needs_a_positive_divisor():
    assert run("var", [1, 3], correction=1.5) == 4
    assert all(np.isnan(run("var", [1, 3], correction=correction)) for correction in (2, 3))


def test_skip_tells_apart_integers_that_are_the_same_double():
    assert run("var", [2**62, 2**62 + 1, 0], skip=2**62 + 1) == 2.0**122


@pytest.mark.parametrize("scale", [2.0**1000, 2.0**-1070, 2.0**468, 2.0**-503])
def test_a_norm_neither_overflows_nor_underflows(scale):
    assert run("vector_norm", np.array([5, -12]) * scale) == 13 * scale
    assert run("vector_norm", np.array([3, 4, -5]) * scale, ord=3) == pytest.approx(
        6 * scale, 1e-15, 0
    )
    assert run("vector_norm", np.array([3, -6]) * scale, ord=-1) == pytest.approx(
        2 * scale, 1e-15, 0
    )


def test_a_product_may_leave_the_range_and_come_back():
    x = np.repeat([2.0**1000, 2.0**-1000], 40_000)
    assert run("prod", x) == 1
    assert run("cumprod", x)[[0, 1, -3, -2, -1]].tolist() == [x[0], INF, INF, x[0], 1]


def test_a_zero_outlasts_factors_that_would_overflow():
    x = np.append(0, np.full(600_000, 1.01))
    assert run("prod", x) == 0
    assert not run("cumprod", x).any()


def test_minus_infinity_has_no_weight():
    assert run("softmax", [-INF, 1e300, 1e300]).tolist() == [0, 0.5, 0.5]
    assert run("log_softmax", [-INF, -1e300]).tolist() == [-INF, 0]
    rows = [[-INF, -INF], [-INF, 7], [INF, 7], [INF, INF]]
    assert run("logsumexp", rows, axis=1).tolist() == [-INF, 7, INF, INF]
    assert np.isnan(run("softmax", rows)).all(1).tolist() == [True, False, True, True]


@pytest.mark.parametrize("shape", [(300_001,), (40_000, 17), (300, 5000)], ids=str)
def test_a_softmax_of_long_lines_is_close_to_the_float64_one(draw, shape):
    x = draw.numpy.normal(1000, 2, shape).astype(np.float32)
    x[: len(x) // 2] = -INF
    terms = np.exp(x.astype(float) - 1000)
    np.testing.assert_allclose(run("softmax", x, axis=0), terms / terms.sum(0), 1e-6)


def test_float32_columns_do_not_saturate():
    x = lx.broadcast_to(lx.asarray([[[1, 1]], [[3, 3]]], lx.float32), (2, 2**24, 2))
    assert lx.var(x, (0, 1)).tolist() == [1, 1]
    assert lx.vector_norm(x, (0, 1), ord=1).tolist() == [2**26] * 2


def test_differences_cross_slabs_and_both_joints(draw):
    x = draw.numpy.integers(-99, 99, (3, 1_500_000), np.int8)
    ends = {"prepend": np.int8(7), "append": np.int8(-7)}
    for axis in (0, 1):
        found = run("diff", x, axis=axis, n=3, prepend=7, append=-7)
        assert np.array_equal(found, np.diff(x, 3, axis, **ends))


@pytest.mark.parametrize(("scan", "wanted"), [(lx.cumsum, [0, 2, 5]), (lx.cumprod, [1, 2, 6])])
def test_a_scan_takes_out_last(scan, wanted):
    out = lx.zeros((3,), lx.int64)
    scan(lx.asarray([2, 3]), None, None, False, None, True, out)
    assert out.tolist() == wanted


def test_diff_takes_n_before_the_axis():
    x = lx.asarray([[1, 4, 9], [2, 8, 18]])
    assert lx.diff(x, 2).tolist() == [[2], [4]]
    assert lx.diff(x, 1, 0).tolist() == [[1, 4, 9]]


X = lx.ones((3, 10), lx.uint8)
LONGEST = lx.broadcast_to(lx.ones((), lx.uint8), (2**63 - 1,))


@pytest.mark.parametrize(
    ("name", "arguments", "status", "named"),
    [
        ("prod", {"dtype": lx.bool}, lx.Status.INVALID_ARGUMENT, "bool"),
        ("var", {"correction": NAN}, lx.Status.INVALID_ARGUMENT, "correction"),
        ("vector_norm", {"ord": NAN}, lx.Status.INVALID_ARGUMENT, "ord"),
        ("diff", {"n": -77}, lx.Status.INVALID_ARGUMENT, "-77"),
        ("diff", {"append": lx.ones((17, 1))}, lx.Status.INVALID_ARGUMENT, "(17, 1)"),
        ("diff", {"prepend": lx.ones((3,))}, lx.Status.INVALID_ARGUMENT, "prepend"),
        ("diff", {"prepend": 300}, lx.Status.OVERFLOW, "300"),
        ("diff", {"x": LONGEST, "append": 1}, lx.Status.OVERFLOW, "2^63"),
        ("cumsum", {"x": LONGEST, "include_initial": True}, lx.Status.OVERFLOW, "2^63"),
    ],
)
def test_a_bad_argument_is_named(name, arguments, status, named):
    with refused(status, name, named):
        getattr(lx, name)(**{"x": X} | arguments)


def _gradient(function, x, weights=None, dtype=float):
    tracked = lx.track(on_device(np.asarray(x, dtype)))
    y = function(tracked)
    weights = np.ones(y.shape) if weights is None else weights
    (dx,) = lx.grad(y, [tracked], on_device(weights))
    return to_numpy(dx)


@pytest.mark.parametrize(
    ("name", "options"),
    [("prod", {}), ("cumprod", {}), ("cumprod", {"reverse": True, "include_initial": True})],
)
@pytest.mark.parametrize("skip", [None, 0, 3])
def test_gradients_of_products_are_exact_with_zeros(draw, name, options, skip):
    """A product is linear in each factor, so a slope is the change from a factor of 0 to 1."""
    x = draw.numpy.integers(-2, 4, (60, 6)).astype(float)
    function = partial(getattr(lx, name), axis=1, **options)
    weights = draw.numpy.integers(1, 9, run(name, x, axis=1, **options).shape).astype(float)

    def with_factor(column, factor):
        changed = np.where(np.arange(6) == column, factor, np.where(x == skip, 1, x))
        return (run(name, changed, axis=1, **options) * weights).reshape(60, -1).sum(1)

    wanted = np.stack([with_factor(c, 1) - with_factor(c, 0) for c in range(6)], 1) * (x != skip)
    assert np.array_equal(_gradient(partial(function, skip=skip), x, weights), wanted)


def test_gradients_are_finite_at_corners():
    assert _gradient(lx.std, [2, 2]).tolist() == [0, 0]
    assert _gradient(lx.vector_norm, [0, 0]).tolist() == [0, 0]
    assert _gradient(partial(lx.vector_norm, ord=0.5), [0, -4]).tolist() == [0, -1]
    assert _gradient(partial(lx.vector_norm, ord=INF), [-3, 1, 3]).tolist() == [-0.5, 0, 0.5]
    assert _gradient(lx.logsumexp, [1e300, -INF, 1e300]).tolist() == [0.5, 0, 0.5]


def test_the_gradient_of_a_variance_loses_no_digits_far_from_zero(draw):
    assert _gradient(lx.var, [1e16, 1e16 + 2]).tolist() == [-1, 1]
    assert _gradient(lx.std, [1e16, 1e16 + 2]).tolist() == [-0.5, 0.5]
    assert _gradient(partial(lx.var, skip=-1), [-1, 1e16, 1e16 + 2]).tolist() == [0, -1, 1]
    steps = draw.numpy.integers(-8, 9, (300, 3)).astype(float)
    found = _gradient(partial(lx.var, axis=0), steps + np.array([0, 2.0**52, -(2.0**40)]))
    np.testing.assert_allclose(found, (steps - steps.mean(0)) / 150, 0, 1e-15)


@pytest.mark.parametrize("order", [0.5, 2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_norm_that_overflows_has_the_gradient_of_a_smaller_line(dtype, order):
    line = np.array([7, -6, 5]) / 8
    x = np.stack([line * np.finfo(dtype).max, line])
    assert np.isinf(run("vector_norm", x.astype(dtype), axis=1, ord=order)).tolist() == [
        True,
        False,
    ]
    wanted = np.sign(line) * (abs(line) / np.linalg.norm(line, order)) ** (order - 1)
    found = _gradient(partial(lx.vector_norm, axis=1, ord=order), x, dtype=dtype)
    np.testing.assert_allclose(found, [wanted, wanted], 8 * np.finfo(dtype).eps)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int16", "uint16"])
@pytest.mark.parametrize("end", ["min", "max"])
def test_the_variance_of_narrow_integers_is_exact_at_the_ends_of_their_range(dtype, end, axis):
    count, limits = 40_001, np.iinfo(dtype)
    far, marker = (limits.min, limits.max) if end == "min" else (limits.max, limits.min)
    lines = np.full((17, count), far, dtype)
    lines[:, 7] = far + (1 if end == "min" else -1)
    lines[:, 9::10] = marker
    x = lx.from_dlpack(lines if axis == 1 else np.ascontiguousarray(lines.T))
    present = count - len(range(9, count, 10))
    found = lx.var(x, axis=axis, skip=int(marker)).tolist()
    np.testing.assert_allclose(found, (present - 1) / present**2, 1e-14)

"""Gradients of statistics, running products and differences along an axis that passes 2^32."""

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, assert_follows, filled, host
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning

gradients = pytest.mark.gradients
VALUES = spanning(1, 3)
COUNTS = N // PERIOD + (np.arange(PERIOD) < N % PERIOD)
CENTRED = VALUES - COUNTS @ VALUES / N
SHARES = np.exp(VALUES) / (COUNTS @ np.exp(VALUES))
FAR = [3, EDGE // 2 + 1, EDGE + 5]

# The cotangent brings each gradient into the range of float16.
REDUCTIONS = {
    "var": (N, 2 * CENTRED / N),
    "std": (N, CENTRED / np.sqrt(N * (COUNTS @ CENTRED**2))),
    "vector_norm": (N**0.5, VALUES / np.sqrt(COUNTS @ VALUES**2)),
    "logsumexp": (N, SHARES),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=gradients(name)) for name in REDUCTIONS])
def test_each_element_gets_its_slope(name):
    x, (cotangent, slopes) = lx.track(halves((N,), VALUES)), REDUCTIONS[name]
    (dx,) = lx.grad(getattr(lx, name)(x), [x], lx.asarray(float(cotangent), lx.float32))
    assert_repeats_closely(dx, cotangent * slopes)


@gradients("prod")
def test_a_factor_gets_the_product_of_the_others():
    x = filled((N,), 1, lx.float16)
    host(x)[FAR] = [2, 3, 5]
    x = lx.track(x)
    (dx,) = lx.grad(lx.prod(x), [x])
    assert host(dx)[FAR].tolist() == [15, 10, 6]
    assert_follows(dx, lambda i: 30 / host(x)[i])


@gradients("cumprod")
def test_the_gradient_of_cumprod_runs_backward_over_changes_of_sign():
    factors = np.ones(PERIOD)
    factors[[7, 100]] = -1
    steps = np.arange(PERIOD) - PERIOD // 2  # a period adds up to 0, so float16 holds every total
    before = np.cumsum(steps) - steps
    x, cotangent = lx.track(halves((N,), factors)), halves((N,), steps * np.cumprod(factors))
    (dx,) = lx.grad(lx.cumprod(x, dtype=lx.float16), [x], cotangent)
    wanted = ((before[N % PERIOD] - before) / factors).astype(np.float16)
    assert_follows(dx, lambda i: wanted[i % PERIOD])


@gradients("softmax")
def test_only_far_peaks_get_the_gradient_of_softmax():
    x = np.zeros(N, np.float16)  # outside the budget, which the result and the gradient fill
    x[FAR] = [999, 1000, 1001]
    (dx,) = pulled_back(lx.softmax, lx.from_dlpack(x))
    shares, weights = np.exp([0, 1, 2]) / np.exp([0, 1, 2]).sum(), WEIGHTS[np.mod(FAR, PERIOD)]
    np.testing.assert_allclose(host(dx)[FAR], shares * (weights - shares @ weights), 0, 2**-9)
    assert_follows(dx, lambda i: np.isin(i, FAR) * host(dx)[i])


@gradients("log_softmax")
def test_the_gradient_of_log_softmax_takes_in_the_whole_line():
    x = lx.track(halves((N,), VALUES))
    y = lx.log_softmax(x)
    (dx,) = lx.grad(y, [x], halves((N,), WEIGHTS))
    shares = np.exp(host(y)[:PERIOD].astype(float))  # as float16 has rounded their logarithms
    np.testing.assert_allclose(shares, SHARES, 2**-6)
    assert_repeats_closely(dx, WEIGHTS - shares * (COUNTS @ WEIGHTS))


@gradients("diff")
def test_the_gradient_of_diff_is_a_difference():
    (dx,) = pulled_back(lx.diff, halves((N,), VALUES))
    assert_follows(
        dx, lambda i: WEIGHTS[(i - 1) % PERIOD] * (i > 0) - WEIGHTS[i % PERIOD] * (i < N - 1)
    )

"""What the large cases of gradients share: float16 inputs that take no memory, and checks."""

import longaxis as lx
import numpy as np
from huge import PERIOD, assert_repeats, cycle, echoing, host

# One period of the cotangent. Each value is exact in float16.
WEIGHTS = (cycle(7) * np.float64(37) % PERIOD + 1) / 64


def weight(position):
    return WEIGHTS[position % PERIOD]


def spanning(low, high):
    """One period of float16 values between two bounds, as float64."""
    return np.linspace(low, high, PERIOD).astype(np.float16).astype(np.float64)


def halves(shape, period):
    return echoing(shape, np.asarray(period, np.float16))


def pulled_back(function, *inputs):
    """The gradient of each input, where the result's is WEIGHTS, repeated in flat order."""
    tracked = [lx.track(x) for x in inputs]
    y = function(*tracked)
    return lx.grad(y, tracked, echoing(y.shape, WEIGHTS.astype(y.dtype.name)))


def assert_repeats_closely(x, period, tolerance=2**-9):
    """The first period is near the one given, and every later one has the first's bits."""
    flat = host(x).reshape(-1)
    np.testing.assert_allclose(flat[: len(period)], period, tolerance, 2**-24)
    bits = flat.view(f"u{flat.itemsize}")
    assert_repeats(bits, bits[: len(period)])

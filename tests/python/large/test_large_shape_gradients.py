"""Backward passes through views, and through arrays put together from others, past 2^32."""

import math

import longaxis as lx
import numpy as np
import pytest
from huge import EDGE, PERIOD, N, assert_follows, host, probes, scratch_below
from pullbacks import WEIGHTS, assert_repeats_closely, halves, pulled_back, spanning, weight

SIDE = math.isqrt(EDGE) + 3
VALUES = spanning(1, 3)
SCALE = 2.0**-18  # float16 holds each weight exactly at this scale, and the sum of them all
gradients = pytest.mark.gradients


@pytest.fixture(scope="module")
def x():
    return halves((N,), VALUES)


def weight_before(position):
    """The sum of the weights at all earlier positions."""
    return position // PERIOD * WEIGHTS.sum() + (np.cumsum(WEIGHTS) - WEIGHTS)[position % PERIOD]


def assert_probes(line, formula):
    """For a gradient of any strides."""
    positions = probes(line.size)
    found = host(lx.take(line, lx.from_dlpack(positions)))
    assert line.shape == (N,) and np.array_equal(found, formula(positions).astype(found.dtype))


# A function of a long vector, and the gradient at each position.
REARRANGED = {
    "expand_dims": (lambda x: lx.expand_dims(x, (0, 2)), weight),
    "squeeze": (lambda x: lx.squeeze(lx.reshape(x, (1, N))), weight),
    "ravel": (lambda x: lx.ravel(lx.reshape(x, (1, N))), weight),
    "flip": (lx.flip, lambda i: weight(N - 1 - i)),
    "moveaxis": (lambda x: lx.moveaxis(lx.reshape(x, (1, N, 1)), 1, 0), weight),
    "matrix_transpose": (lambda x: lx.matrix_transpose(lx.reshape(x, (1, N))), weight),
    "roll": (lambda x: lx.roll(x, EDGE + 5), lambda i: weight((i + EDGE + 5) % N)),
    "split": (
        lambda x: lx.split(x, lx.asarray([2, EDGE + 5]))[1],
        lambda i: weight(i - 2) * ((i >= 2) & (i < EDGE + 5)),
    ),
    "unstack": (lambda x: lx.unstack(lx.reshape(x, (1, N)))[0], weight),
    "pad": (
        lambda x: lx.pad(x, 0, 3, "reflect"),
        lambda i: weight(i) + weight(2 * N - 2 - i) * ((i >= N - 4) & (i < N - 1)),
    ),
}


@pytest.mark.parametrize("name", [pytest.param(name, marks=gradients(name)) for name in REARRANGED])
def test_each_gradient_returns_to_its_element(x, name):
    function, wanted = REARRANGED[name]
    (dx,) = pulled_back(function, x)
    assert_probes(dx, wanted)


@gradients("stack")
def test_each_layer_of_a_stack_gets_its_own_stretch():
    half = halves((N // 2,), VALUES)
    (dx,) = pulled_back(lambda x: lx.stack([half, x], 1), half)
    assert_repeats_closely(dx, weight(2 * np.arange(PERIOD) + 1), 0)


@pytest.mark.parametrize(
    "spread",
    [
        pytest.param(
            lambda x, long: lx._operators.broadcast_arrays([x, long[:, None]])[0],
            marks=gradients("broadcast_arrays"),
        ),
        pytest.param(
            lambda x, long: lx._operators.meshgrid([x, long])[0], marks=gradients("meshgrid")
        ),
    ],
)
def test_a_short_vector_gets_the_sum_of_its_copies(spread):
    long = halves((N // PERIOD + 1,), VALUES)
    (dx,) = pulled_back(lambda x: spread(x, long), lx.ones((PERIOD,), lx.float32))
    assert host(dx).tolist() == (WEIGHTS * long.size).astype(np.float32).tolist()


@gradients("tile")
def test_a_tile_gets_the_sum_of_its_copies():
    x, count = lx.track(lx.ones((PERIOD,), lx.float16)), N // PERIOD + 1
    (dx,) = lx.grad(lx.tile(x, count), [x], halves((count * PERIOD,), WEIGHTS * SCALE))
    assert host(dx).tolist() == (WEIGHTS * SCALE * count).astype(np.float16).tolist()


@gradients("repeat")
@pytest.mark.parametrize("counts", [[N // 5 + 1], [2, 0, EDGE + 1, 3, 3]], ids=["even", "uneven"])
def test_a_repeated_element_gets_the_sum_of_its_run(counts):
    x = lx.track(lx.ones((5,), lx.float16))
    y = lx.repeat(x, lx.asarray(counts))
    cotangent = halves(y.shape, WEIGHTS * SCALE)
    with scratch_below(2**26):
        (dx,) = lx.grad(y, [x], cotangent)
    ends = SCALE * weight_before(np.cumsum(np.broadcast_to(counts, 5)))
    assert host(dx).tolist() == np.diff(ends, prepend=0).astype(np.float16).tolist()


@pytest.mark.parametrize(
    ("function", "wanted"),
    [
        pytest.param(lx.tril, lambda r, c: weight(r * SIDE + c) * (c < r), marks=gradients("tril")),
        pytest.param(
            lx.triu, lambda r, c: weight(r * SIDE + c) * (c >= r - 1), marks=gradients("triu")
        ),
        pytest.param(
            lx.diagonal, lambda r, c: weight(c) * (c == r - 1), marks=gradients("diagonal")
        ),
        pytest.param(lx.trace, lambda r, c: WEIGHTS[0] * (c == r - 1), marks=gradients("trace")),
    ],
)
def test_only_the_part_of_a_matrix_that_was_used_gets_a_gradient(function, wanted):
    (dx,) = pulled_back(lambda x: function(x, -1), halves((SIDE, SIDE), VALUES))
    assert_follows(dx, lambda i: wanted(i // SIDE, i % SIDE))
    assert np.array_equal(host(dx)[-1], wanted(SIDE - 1, np.arange(SIDE)))

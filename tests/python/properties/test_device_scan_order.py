"""A running total moves only the way that its element says, however its line is cut up.

These run on the CPU, or on the device that LONGAXIS_TEST_DEVICE names.
"""

import os

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE, on_device
from dtypes import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, convert, name_of, numeric
from harness import Call
from memory import to_numpy

FLOATS = [FLOAT16, BFLOAT16, FLOAT32, FLOAT64]
SHRUNKEN = "LONGAXIS_TILE_BYTES" in os.environ
# Enough for several pieces on the CPU, and on a device with shrunken limits for several groups.
SIZE = 30_011 if SHRUNKEN else 1_200_007 if TEST_DEVICE == CPU else 150_001
# What lies before and after the axis: on both sides of a vector, of a warp and of a block.
BOXES = [(1, 1), (2, 1), (1, 3), (1, 20), (1, 70), (1, 300), (301, 1)]


def scanned(name, x, **options):
    return to_numpy(lx.to_device(getattr(lx, name)(on_device(x), **options), CPU))


def with_gaps(draw, x, filler):
    """Single gaps, whole pieces of them, and in some lines one wherever a piece may start."""
    positions = np.arange(x.shape[1])[:, None]
    gaps = draw.numpy.random(x.shape) < 0.3
    gaps |= (positions % 8 == 0) & draw.chance()
    gaps |= positions // draw.randint(1, x.shape[1] // 4) % 5 == 3
    return np.where(gaps, filler, x)


def terms(draw, shape, dtype):
    """Each large term is soon taken back, which lays bare how the small ones were rounded."""
    reach = 6 if dtype == FLOAT16 else 60
    x = with_gaps(draw, draw.numpy.normal(size=shape) * 2.0**-reach, 0)
    first = x[:, :-3:4]
    large = draw.numpy.normal(size=first.shape) * 2 ** draw.numpy.uniform(
        -reach, reach, first.shape
    )
    large[first == 0] = 0
    x[:, :-3:4], x[:, 3::4] = large, -large
    return x


def factors(draw, shape):
    """So near 1 that a product stays in range, and that many move it by less than its last bit."""
    sizes = 2 ** draw.numpy.uniform(-56, -np.log2(shape[1]) / 2, shape)
    return with_gaps(draw, 1 + sizes * draw.numpy.choice([-1, 1], shape), 1)


def assert_steps_follow(draw, name, x, dtype, identity):
    reverse, initial, skip = draw.chance(), draw.chance(0.3), draw.choice([None, np.nan])
    x = convert(x, dtype)
    values = numeric(x).astype(FLOAT64)
    if skip is not None:
        x = convert(np.where(values == identity, skip, values), dtype)
    options = {"axis": 1, "reverse": reverse, "include_initial": initial, "skip": skip}
    layout = draw.choice(["row_major", None])
    call = Call(draw, name, {"x": x[:, ::-1] if reverse else x, **options}, layout)
    if not initial and draw.chance(0.3):
        call.outs["out"] = call.arguments["x"]
    with call.described():
        totals = numeric(to_numpy(lx.to_device(call.run()[0], CPU))).astype(FLOAT64)
        totals = totals[:, ::-1] if reverse else totals
        assert np.isfinite(totals).all()
        steps = np.sign(np.diff(totals, axis=1))
        wanted = np.sign(values - identity)[:, 0 if initial else 1 :]
        assert np.count_nonzero((steps != 0) & (steps != wanted)) == 0


@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
@pytest.mark.parametrize(("outer", "inner"), BOXES)
def test_a_running_sum_never_moves_against_its_term(draw, outer, inner, dtype):
    shape = outer, SIZE // (outer * inner), inner
    assert_steps_follow(draw, "cumsum", terms(draw, shape, dtype), dtype, 0)
    if dtype == FLOAT64:  # the others round away the last bits of such sums
        sizes = with_gaps(draw, 2 ** draw.numpy.uniform(-60, 0, shape), 0)
        assert_steps_follow(draw, "cumsum", sizes * draw.choice([-1, 1]), dtype, 0)


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
@pytest.mark.parametrize(("outer", "inner"), BOXES)
def test_a_running_product_never_moves_against_its_factor(draw, outer, inner, dtype):
    shape = outer, SIZE // (outer * inner), inner
    assert_steps_follow(draw, "cumprod", factors(draw, shape), dtype, 1)


def test_a_sum_of_tenths_stays_level_at_each_zero():
    x = np.full(2**22 if TEST_DEVICE == CPU else 2**19, 0.1)
    x[:: x.size // 16] = 0
    assert np.array_equal(np.sign(np.diff(scanned("cumsum", x))), np.sign(x[1:]))


def test_zeros_after_a_cancellation_change_nothing():
    x = np.zeros(2**19 + 2)
    x[[0, 2**18, 2**18 + 1]] = 1e16, -1e16, 1
    assert not np.diff(scanned("cumsum", x))[x[1:] == 0].any()


@pytest.mark.parametrize("lanes", [1, 3, 70])
def test_a_part_of_a_line_does_not_overflow_on_its_own(draw, lanes):
    x = np.zeros((SIZE // lanes, lanes))
    x[0] = -(2.0**1023)
    for turn, start in enumerate(sorted(draw.sample(range(8, len(x) - 8, 8), 9))):
        x[start : start + 2] = (-1) ** turn * 2.0**1023
    assert np.array_equal(scanned("cumsum", x, axis=0), np.cumsum(x, axis=0))


@pytest.mark.parametrize("dtype", [FLOAT32, FLOAT64], ids=name_of)
def test_infinities_and_nan_last_to_the_end_of_their_line(dtype):
    x = np.ones((SIZE // 3, 3), dtype)
    x[len(x) // 2] = np.inf, -np.inf, np.nan
    x[-9, 0] = -np.inf
    assert np.array_equal(scanned("cumsum", x, axis=0), np.cumsum(x, axis=0), equal_nan=True)


@pytest.mark.parametrize("name", ["cumsum", "cumprod"])
def test_a_long_scan_is_accurate_and_has_the_same_bits_on_any_number_of_threads(draw, name):
    for inner in (1, 70):
        x = factors(draw, (1, SIZE // inner, inner))
        found = []
        for threads in (1, 2, 5):
            lx.set_threads(threads)
            found.append(scanned(name, x, axis=1))
        assert all(np.array_equal(each, found[0]) for each in found)
        exact = getattr(np, name)(x.astype(np.longdouble), axis=1)
        assert np.all(abs(found[0] - exact) <= x.shape[1] * 2.0**-53 * exact)


@pytest.mark.skipif(TEST_DEVICE != CPU, reason="only the CPU adds such a piece in order")
@pytest.mark.parametrize("lanes", [1, 20])
def test_small_terms_count_after_one_that_takes_the_total_back(lanes):
    x = np.zeros((SIZE // lanes, lanes))
    middle = len(x) // 2
    x[0], x[middle], x[middle + 1 :] = 1e20, -1e20, 1
    totals = scanned("cumsum", x, axis=0)
    assert (totals[middle:] == np.arange(len(x) - middle)[:, None]).all()

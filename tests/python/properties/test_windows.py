"""What rolling statistics, running records and ranks promise beyond their records."""

import math

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE, on_device
from dtypes import BOOL, FLOAT32, FLOAT64, INT8, INT16, UINT16, label_of
from expectations import refused
from harness import check
from memory import to_numpy
from numpy.lib.stride_tricks import sliding_window_view
from records.ranks import METHODS
from records.windows import STATISTICS
from zarr_by_hand import write_zarr

# On both sides of the length from which each back end totals blocks first.
WINDOWS = [1, 7, 64, 65, 1000, 1025, 5003]
on_the_cpu = pytest.mark.skipif(TEST_DEVICE != CPU, reason="stored arrays are on the host")


def rolling(x, *arguments, **options):
    return to_numpy(lx.rolling(on_device(x), *arguments, **options))


def exact_sums(x, window, axis):
    totals = np.cumsum(np.insert(np.moveaxis(x, axis, 0), 0, 0, 0), 0)
    return np.moveaxis(totals[window:] - totals[:-window], 0, axis)


def gradient_of(function, x, weights):
    tracked = lx.track(on_device(x))
    return to_numpy(lx.grad(function(tracked), [tracked], on_device(weights))[0])


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize(
    ("shape", "axis"), [((70_001,), 0), ((9001, 3), 0), ((6001, 37), 0), ((19, 6001), 1)], ids=str
)
def test_integer_sums_are_exact_for_any_window(draw, shape, axis, window):
    x = draw.numpy.integers(-(2**62), 2**62, shape)
    assert np.array_equal(rolling(x, window, "sum", axis), exact_sums(x, window, axis))


@pytest.mark.parametrize("window", WINDOWS)
def test_the_extremes_of_a_ramp_are_the_ends_of_each_window(window):
    x = np.arange(40_000, dtype=FLOAT32)
    assert np.array_equal(rolling(x, window, "max"), x[window - 1 :])
    assert np.array_equal(rolling(x, window, "min"), x[: x.size - window + 1])


@pytest.mark.parametrize("odd", [1e300, math.inf, math.nan])
@pytest.mark.parametrize("op", ["sum", "mean", "var", "max"])
@pytest.mark.parametrize("window", [5, 381, 3001])
def test_an_odd_value_changes_only_its_own_windows(draw, window, op, odd):
    x, place = draw.numpy.normal(size=20_000), 9876
    before = rolling(x, window, op)
    x[place] = odd
    changed = np.flatnonzero(rolling(x, window, op) != before)
    assert np.array_equal(changed, np.arange(place - window + 1, place + 1))


@pytest.mark.parametrize("window", [2, 100, 3001])
@pytest.mark.parametrize("mean", [np.float64(2**52), np.int64(2**62), np.uint64(2**64 - 2**20)])
def test_a_variance_loses_no_digits_to_a_large_mean(mean, window):
    x = mean + np.arange(10_000, dtype=mean.dtype)
    np.testing.assert_allclose(rolling(x, window, "var"), (window**2 - 1) / 12, 1e-12)


def test_the_gradient_of_a_variance_loses_no_digits_to_a_large_mean(draw):
    x, weights = draw.numpy.integers(0, 9, 500).astype(FLOAT64), draw.numpy.normal(size=471)
    x[draw.numpy.random(500) < 0.2] = math.nan
    near, far = (
        gradient_of(lambda v: lx.rolling(v, 30, "var", skip=math.nan), x + mean, weights)
        for mean in (0, 2**50)
    )
    np.testing.assert_allclose(far, near, 0, 1e-12)


def test_a_mean_overflows_only_where_its_result_does():
    assert rolling(np.full(5, 2.0**1023), 4, "mean").tolist() == [2.0**1023] * 2


def test_a_window_with_nothing_left():
    floats = [rolling(np.array([-9.0, -9, 1]), 2, op, skip=-9)[0] for op in STATISTICS]
    np.testing.assert_equal(floats, [0, 0, math.nan, math.nan, -9, -9])
    assert rolling(np.array([-9, -9, 1]), 2, "min", skip=-9).tolist() == [-9, 1]


def test_a_window_must_fit_its_axis():
    x = on_device(np.zeros((3, 10)))
    with refused(lx.Status.OUT_OF_RANGE, "window is 11", "axis 1 of shape (3, 10)"):
        lx.rolling(x, 11, "sum")
    with refused(lx.Status.INVALID_ARGUMENT, "window is 0"):
        lx.rolling(x, 0, "sum")
    with refused(lx.Status.INVALID_ARGUMENT, "int32", "needs a float"):
        lx.rolling(x, 2, "mean", dtype=lx.int32)


@pytest.mark.parametrize("window", [3, 700, 2500])
def test_the_gradient_of_a_long_line_is_that_of_each_window(draw, window):
    """The line takes several stretches, and its values repeat, so there are ties."""
    size = 300_000 if TEST_DEVICE == CPU else 9000
    x = np.resize(np.arange(11.0), size)
    weights = draw.numpy.integers(-9, 9, size - window + 1).astype(FLOAT64)
    found = gradient_of(lambda v: lx.rolling(v, window, "sum"), x, weights)
    assert np.array_equal(found, exact_sums(np.pad(weights, window - 1), window, 0))
    first_peaks = sliding_window_view(x, min(window, 11))[: weights.size].argmax(1)
    wanted = np.bincount(np.arange(weights.size) + first_peaks, weights, size)
    assert np.array_equal(gradient_of(lambda v: lx.rolling(v, window, "max"), x, weights), wanted)


def test_a_record_holder_gets_the_gradient_until_it_is_beaten():
    size = 700_000 if TEST_DEVICE == CPU else 9000
    x, wanted, holders = np.zeros(size), np.zeros(size), [0, 5, size - 7]
    x[[5, 6, size // 2, size - 7]] = 1, 1, 1, 2
    wanted[holders] = np.diff([*holders, size])
    assert np.array_equal(gradient_of(lx.cummax, x, np.ones(size)), wanted)


def test_a_record_runs_along_a_long_line_in_place(draw):
    x = np.cumsum(draw.numpy.normal(size=150_001))
    y = on_device(x.copy())
    assert np.array_equal(to_numpy(lx.cummin(y, out=y)), np.minimum.accumulate(x))


@on_the_cpu
@pytest.mark.parametrize("window", [3, 500, 2100])
@pytest.mark.parametrize(("shape", "chunks"), [((2**21,), (2**16,)), ((2**17, 16), (2**13, 8))])
def test_a_stored_array_is_decoded_once_and_gives_the_same_bits(
    draw, tmp_path, shape, chunks, window
):
    x = draw.numpy.normal(size=shape)
    stored = lx.load(write_zarr(tmp_path / "x.zarr", x, chunks), "r")
    before = lx.decoded_chunks()
    found = to_numpy(lx.rolling(stored, window, "mean", 0))
    assert lx.decoded_chunks() - before == x.size // math.prod(chunks)
    assert np.array_equal(found, rolling(x, window, "mean", 0))


@pytest.mark.parametrize(
    ("method", "wanted"),
    [
        ("average", [3.5, 1, math.nan, 3.5, math.nan, 2]),
        ("min", [3, 1, 0, 3, 0, 2]),
        ("max", [4, 1, 0, 4, 0, 2]),
        ("dense", [3, 1, 0, 3, 0, 2]),
        ("ordinal", [3, 1, 0, 4, 0, 2]),
    ],
)
def test_nan_and_missing_elements_have_no_rank_and_zeros_tie(method, wanted):
    x = on_device(np.array([0.0, -math.inf, math.nan, -0.0, -9, -1]))
    np.testing.assert_equal(lx.rank(x, method=method, skip=-9).tolist(), wanted)


@pytest.mark.skipif(TEST_DEVICE != CPU, reason="a device counts only far longer lines")
@pytest.mark.parametrize(
    ("dtype", "method"), list(zip([INT8, UINT16, BOOL, INT16], METHODS, strict=False)), ids=label_of
)
def test_a_long_line_of_narrow_integers_is_ranked_by_counting(draw, dtype, method):
    x = draw.array((2**21 + 3,), dtype, "bits")
    check(draw, "rank", "row_major", x=x, method=method, descending=draw.chance(), skip=x[7].item())


def test_a_dtype_must_hold_every_rank():
    x = on_device(np.zeros(256, INT8))
    with refused(lx.Status.OVERFLOW, "uint8", "256 elements"):
        lx.rank(x, method="min", dtype=lx.uint8)
    with refused(lx.Status.INVALID_ARGUMENT, "int64", "need a float"):
        lx.rank(x, dtype=lx.int64)

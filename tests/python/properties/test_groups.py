"""Groups, segments, runs and ranges: their edges, and sizes at which work is shared out."""

import math
import os

import longaxis as lx
import numpy as np
import pytest
from devices import on_device
from dtypes import FLOAT32, FLOAT64, INT8, INT64, UINT8, UINT64, limits
from expectations import refused
from harness import check
from memory import to_numpy
from records.groups import STATISTICS

# Enough elements for several pieces and slabs, whatever the size of a chunk.
MANY = int(os.environ.get("LONGAXIS_CHUNK_BYTES", 2 << 20)) // 4 + 3001
OUT_OF_RANGE, INVALID = lx.Status.OUT_OF_RANGE, lx.Status.INVALID_ARGUMENT


def by_keys(x, keys, op, **options):
    return to_numpy(lx.reduce_by(on_device(x), on_device(keys), op, **options))


def by_segments(x, offsets, op, **options):
    return to_numpy(lx.reduce_segments(on_device(x), on_device(offsets), op, **options))


def with_ranges_added(x, starts, ends, values=1, saturate=False):
    target = lx.copy(on_device(x))
    addends = values if isinstance(values, int) else on_device(values)
    lx.add_ranges(target, on_device(starts), on_device(ends), addends, saturate)
    return to_numpy(target)


def sum_and_max(x, keys, groups):
    """Along the first axis, of whole numbers."""
    sums = np.zeros((groups, *x.shape[1:]), INT64)
    peaks = np.full_like(sums, limits(INT64)[0])
    order = np.argsort(keys, kind="stable")
    present, firsts = np.unique(keys[order], return_index=True)
    sums[present] = np.add.reduceat(x[order], firsts)
    peaks[present] = np.maximum.reduceat(x[order], firsts)
    return {"sum": sums, "max": peaks}


@pytest.mark.parametrize(
    ("op", "dtype", "skip", "wanted"),
    [
        ("sum", FLOAT32, None, 0),
        ("count", INT8, None, 0),
        ("mean", INT8, None, math.nan),
        ("var", FLOAT64, None, math.nan),
        ("max", FLOAT32, None, math.nan),
        ("min", FLOAT64, -9, -9),
        ("max", INT8, -1, -1),
        ("max", INT8, None, -128),
        ("min", UINT64, None, 2**64 - 1),
    ],
)
def test_an_empty_group_gives_what_the_table_says(op, dtype, skip, wanted):
    x = np.array([3, 4], dtype)
    for found in (
        by_keys(x, [0, 2], op, skip=skip)[1],
        by_keys(x[:0], np.zeros(0, INT64), op, groups=1, skip=skip)[0],
        by_segments(x, [0, 1, 1, 2], op, skip=skip)[1],
        by_segments(x, [2, 2], op, skip=skip)[0],
    ):
        np.testing.assert_equal(found.item(), wanted)


def test_an_extreme_element_is_not_taken_for_an_empty_group():
    assert by_keys([-math.inf, math.inf], [0, 1], "max").tolist() == [-math.inf, math.inf]
    assert by_keys([-math.inf, math.inf], [0, 1], "min").tolist() == [-math.inf, math.inf]
    x = np.array([-128, 127, -1, -1], INT8)
    for op in ("min", "max"):
        assert by_keys(x, [0, 1, 1, 2], op, skip=-1).tolist() == [-128, 127, -1]


def test_an_extreme_keeps_the_payload_of_a_nan_and_orders_the_zeros():
    marked = np.array([0x7FF00000000007A2], UINT64).view(FLOAT64)[0]
    x, keys = np.array([1, marked, 0.0, -0.0, -0.0, 0.0]), [0, 0, 1, 1, 2, 2]
    assert by_keys(x, keys, "max").tobytes() == x[[1, 2, 2]].tobytes()
    assert by_keys(x, keys, "min").tobytes() == x[[1, 3, 3]].tobytes()


@pytest.mark.parametrize(("dtype", "mean"), [(FLOAT32, 2**23), (FLOAT64, 2**52), (INT64, 2**62)])
def test_a_variance_loses_no_digits_to_a_large_mean(dtype, mean):
    x = (mean + np.arange(6000) % 3).astype(dtype)
    tolerance = 1e-7 if dtype == FLOAT32 else 1e-13
    np.testing.assert_allclose(by_keys(x, np.arange(6000) % 2, "var"), 2 / 3, tolerance)
    np.testing.assert_allclose(by_segments(x, [0, 3, 6000], "var"), 2 / 3, tolerance)


def test_sums_are_exact_for_integers_and_do_not_stall_or_overflow_for_floats():
    assert by_keys([2**62, 1, 1 - 2**62], [0, 0, 0], "sum").tolist() == [2]
    x = np.array([2**24] + [1] * 1000, FLOAT32)
    assert by_keys(x, np.zeros(1001, INT8), "sum").tolist() == [2**24 + 1000]
    assert by_segments([1e308, 1e308], [0, 2], "mean").tolist() == [1e308]


@pytest.mark.parametrize("groups", [3, 1000, MANY])
@pytest.mark.parametrize("lanes", [1, 3, 20])
def test_pieces_and_shares_of_keys_miss_no_element(draw, lanes, groups):
    x = draw.numpy.integers(-99, 99, (MANY // lanes, lanes))
    keys = draw.numpy.integers(0, groups // lanes + 1, len(x))
    keys[: len(x) // 3] = 0
    for op, wanted in sum_and_max(x, keys, keys.max() + 1).items():
        assert np.array_equal(by_keys(x, keys, op), wanted)


@pytest.mark.parametrize("segments", [3, 1000, MANY])
@pytest.mark.parametrize("lanes", [1, 3, 20])
def test_pieces_and_slabs_of_segments_miss_no_element(draw, lanes, segments):
    x = draw.numpy.integers(-99, 99, (MANY // lanes, lanes))
    offsets = np.sort(draw.numpy.integers(0, len(x) + 1, segments // lanes + 2))
    keys = np.repeat(np.arange(offsets.size - 1), np.diff(offsets))
    for op, wanted in sum_and_max(x[offsets[0] : offsets[-1]], keys, offsets.size - 1).items():
        assert np.array_equal(by_segments(x, offsets, op), wanted)


@pytest.mark.parametrize("op", STATISTICS)
def test_many_short_lines_are_reduced_a_few_at_a_time(draw, op):
    x = draw.array((MANY // 40, 40), FLOAT64, "smooth")
    check(draw, "reduce_by", "row_major", x=x, keys=np.arange(40) % 7, op=op, axis=1)


@pytest.mark.parametrize("groups", [2, 500, MANY])
@pytest.mark.parametrize("shape", [(MANY,), (MANY // 20, 20)], ids=["vector", "rows"])
def test_float_groups_have_the_same_bits_on_any_number_of_threads(draw, shape, groups):
    x = draw.array(shape, FLOAT64, "smooth")
    keys = draw.numpy.integers(0, min(groups, len(x)), len(x))
    offsets = np.sort(draw.numpy.integers(0, len(x), min(groups, len(x))))
    found = set()
    for threads in (1, 2, 5):
        lx.set_threads(threads)
        found.add(by_keys(x, keys, "var").tobytes() + by_segments(x, offsets, "sum").tobytes())
    assert len(found) == 1


@pytest.mark.parametrize("op", ["sum", "count"])
@pytest.mark.parametrize("shape", [(3000,), (3000, 20), (3000, 0)], ids=str)
@pytest.mark.parametrize(("key", "dtype"), [(-1, INT8), (5, INT64), (2**63, UINT64)])
def test_a_key_out_of_range_is_named_and_changes_nothing(op, shape, key, dtype):
    keys = np.zeros(3000, dtype)
    keys[-2] = key
    x, out = on_device(np.ones(shape, INT64)), on_device(np.full((5, *shape[1:]), 7))
    with refused(OUT_OF_RANGE, f"keys names position {key}"):
        lx.reduce_by(x, on_device(keys), op, 5, out=out)
    assert (to_numpy(out) == 7).all()


def test_keys_that_do_not_suit_the_axis_are_refused():
    with refused(INVALID, "keys has shape (2)", "3 elements"):
        by_keys([1, 2, 3], [0, 1], "sum")
    with refused(INVALID, "keys has dtype float64"):
        by_keys([1, 2], [0.0, 1.0], "sum")
    with refused(OUT_OF_RANGE, "keys names position -2", "start at 0"):
        by_keys([1, 2], [-2, -3], "sum")
    with refused(lx.Status.OVERFLOW, f"keys holds {2**63 - 1}"):
        by_keys([1], [2**63 - 1], "sum")


@pytest.mark.parametrize(
    ("last", "status", "words"),
    [(1, INVALID, "1 after 2"), (4, OUT_OF_RANGE, "holds 4"), (-1, OUT_OF_RANGE, "holds -1")],
)
def test_a_bad_offset_is_named_and_changes_nothing(last, status, words):
    offsets, out = np.append(np.full(MANY, 2), last), on_device(np.full(MANY, 7))
    with refused(status, "offsets", words):
        lx.reduce_segments(on_device([1, 2, 3]), on_device(offsets), "sum", out=out)
    assert (to_numpy(out) == 7).all()


def test_tied_extremes_share_the_gradient_and_what_is_outside_the_segments_has_none():
    x = lx.track(on_device([9.0, 2, 2, 1, 5, 9]))
    peaks = lx.reduce_segments(x, on_device([1, 4, 5]), "max")
    assert lx.grad(lx.sum(peaks), [x])[0].tolist() == [0, 0.5, 0.5, 0, 1, 0]


def test_runs_cross_the_seams_of_slabs():
    lengths = np.array([1, 4 * MANY, 2, 5 * MANY, 1])
    x = on_device(np.repeat(np.array([4, 0, 9, 0, 7], UINT8), lengths))
    for array, values in [(x, [4, 0, 9, 0, 7]), (x > 3, [True, False, True, False, True])]:
        assert [each.tolist() for each in lx.run_lengths(array)] == [values, lengths.tolist()]


def test_each_nan_or_missing_element_is_a_run():
    assert lx.run_lengths(on_device([math.nan, math.nan, 0.0, -0.0]))[1].tolist() == [1, 1, 2]
    assert lx.run_lengths(on_device([5, 5, -1, -1, 5]), skip=-1)[1].tolist() == [2, 1, 1, 1]


@pytest.mark.parametrize("longest", [200, 3000, 200_000])
def test_ranges_of_every_level_are_added(draw, longest):
    starts = draw.numpy.integers(0, 200_000, 9000)
    ends = np.minimum(starts + draw.numpy.integers(0, longest, 9000), 200_000)
    depth = np.cumsum(np.bincount(starts, None, 200_001) - np.bincount(ends, None, 200_001))[:-1]
    assert np.array_equal(with_ranges_added(np.zeros(200_000, FLOAT32), starts, ends), depth)
    found = with_ranges_added(np.zeros(200_000, UINT8), starts, ends, saturate=True)
    assert np.array_equal(found, np.minimum(depth, 255))


@pytest.mark.parametrize("dtype", [INT8, INT64])
def test_a_saturating_total_may_span_the_whole_dtype(dtype):
    low, high = limits(dtype)
    for first, values, wanted in [
        (low, [high, high], high - 1),
        (low, [high, high, high], high),
        (high, [low, -3], -4),
        (high, [low, low, low], low),
    ]:
        ranges = [0] * len(values), [1000] * len(values)
        found = with_ranges_added(
            np.full(1000, first, dtype), *ranges, np.array(values, dtype), True
        )
        assert (found == wanted).all()


def test_a_huge_or_missing_value_stays_within_its_range():
    values = [1e300, math.nan, 0.25]
    found = with_ranges_added(np.zeros(3000), [0, 1000, 0], [900, 1900, 3000], values)
    wanted = np.repeat([1e300, 0.25, math.nan, 0.25], [900, 100, 900, 1100])
    np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize(
    ("starts", "ends", "values", "status", "words"),
    [
        ([0, -1], [2, 2], [1, 1], OUT_OF_RANGE, "starts names position -1"),
        ([0, 1], [2, 5], [1, 1], OUT_OF_RANGE, "ends holds 5"),
        ([0, 3], [2, 2], [1, 1], INVALID, "ends holds 2 where starts names position 3"),
        ([0, 1], [2, 2, 2], [1, 1], INVALID, "ends"),
        ([0, 1], [2.0, 2.0], [1, 1], INVALID, "ends has dtype float64"),
        ([0, 1], [2, 2], [1, -1], INVALID, "differ in sign"),
    ],
)
def test_a_bad_range_is_named_and_changes_nothing(starts, ends, values, status, words):
    x = on_device(np.zeros(4, INT64))
    with refused(status, words):
        lx.add_ranges(x, on_device(starts), on_device(ends), on_device(values), True)
    assert x.tolist() == [0] * 4

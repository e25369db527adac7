"""Reductions, scans and sorts have many paths, so they get every kind of data on every axis."""

import math

import numpy as np
import pytest
from draws import PATTERNS, special_values
from dtypes import ALL, FLOAT32, FLOATS, INTEGERS, bits, convert, limits, name_of
from harness import check

REDUCTIONS = ["sum", "mean", "min", "max", "argmin", "argmax", "all", "any"]
ORDERED = ["min", "max", "argmin", "argmax"]


@pytest.mark.parametrize("name", [*REDUCTIONS, "cumsum"])
def test_every_narrow_width_reduces_along_both_axes(draw, name):
    for columns in range(2, 21):
        for axis in (0, 1):
            x = draw.addends((draw.randint(50, 200), columns), draw.choice(ALL))
            check(draw, name, "row_major", x=x, axis=axis, skip=draw.skip(x))


@pytest.mark.parametrize("name", REDUCTIONS)
def test_every_set_of_axes_reduces(draw, name):
    for chosen in range(16):
        axes = tuple(axis for axis in range(4) if chosen >> axis & 1)
        x = draw.addends((5, 3, 7, 9), draw.choice(ALL), "ties")
        check(draw, name, x=x, axis=axes, keepdims=draw.chance())


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_every_kind_of_data_is_ordered(draw, dtype):
    for pattern in PATTERNS:
        x = draw.array((draw.randint(300, 3000),), dtype, pattern)
        for name in ORDERED:
            check(draw, name, "row_major", x=x)
        for name in ("sort", "argsort"):
            check(draw, name, "row_major", x=x, descending=draw.chance())
        for name, k in [("topk", 7), ("topk", x.size // 3), ("topk_mask", x.size // 2)]:
            check(draw, name, "row_major", x=x, k=k, largest=draw.chance(), skip=draw.skip(x))


@pytest.mark.parametrize("name", [*ORDERED, "all", "any"])
def test_a_lone_outlier_is_found_at_every_position(draw, name):
    for dtype in ALL:
        low = name in ("min", "argmin", "all")
        x = convert(np.eye(131, dtype=bool) != low, dtype)
        check(draw, name, "row_major", x=x, axis=draw.choice([0, 1, 1]))


@pytest.mark.parametrize("dtype", FLOATS, ids=name_of)
def test_the_first_zero_or_nan_is_reported_with_its_bits(draw, dtype):
    special = special_values(dtype)
    for kept in (convert(special, FLOAT32) == 0, np.isnan(convert(special, FLOAT32))):
        x = draw.numpy.choice(special[kept], (6, 7, 40))
        for name in ORDERED:
            for axis in (None, 0, 2, (0, 2)):
                check(draw, name, x=x, axis=axis)
        check(draw, "sort", x=x, axis=None, descending=draw.chance())
        check(draw, "topk", x=x, k=9, largest=draw.chance())


@pytest.mark.parametrize("name", [*REDUCTIONS, "cumsum", "topk", "topk_mask"])
def test_rows_may_be_wholly_missing(draw, name):
    for dtype in ALL:
        special = special_values(dtype)
        x = draw.numpy.choice(draw.addends((3,), dtype, "special"), (9, 40))
        marker = draw.choice(range(special.size))
        bits(x)[::2] = bits(x)[:, ::3] = bits(special)[marker]
        skip = convert(special, np.dtype("f8") if dtype in FLOATS else dtype)[marker].item()
        options = {"k": 5, "largest": draw.chance()} if "topk" in name else {}
        check(draw, name, x=x, axis=draw.choice([0, 1]), skip=skip, **options)


@pytest.mark.parametrize("dtype", INTEGERS, ids=name_of)
def test_a_value_at_a_limit_is_not_taken_for_a_missing_one(draw, dtype):
    for limit in limits(dtype):
        x = np.array([5, limit] * 40, dtype)
        for name in ORDERED:
            check(draw, name, x=x, skip=5)
        for largest in (True, False):
            check(draw, "topk", x=x, k=50, largest=largest, skip=5)


@pytest.mark.parametrize("dtype", INTEGERS, ids=name_of)
def test_sums_of_limits_fill_no_narrow_accumulator(draw, dtype):
    for limit in limits(dtype):
        for shape, axis in [((70_000,), 0), ((600, 3), 0), ((600, 70), 0)]:
            for name in ("sum", "mean"):
                check(draw, name, "row_major", x=np.full(shape, limit, dtype), axis=axis)


@pytest.mark.parametrize("name", ["sum", "mean", "cumsum"])
def test_small_terms_survive_beside_a_large_one(draw, name):
    for shape, axis in [((3000,), 0), ((1000, 3), 0), ((100, 70), 0), ((70, 5), 1)]:
        x = np.ones(shape, FLOAT32)
        np.moveaxis(x, axis, 0)[0] = 2**24
        check(draw, name, x=x, axis=axis)


@pytest.mark.parametrize("name", ["sum", "mean", "cumsum"])
def test_infinities_of_one_sign_stay_infinite(draw, name):
    for dtype in FLOATS:
        x = convert(np.where(np.arange(900) % 250 == 3, -math.inf, 1.0), dtype)
        check(draw, name, x=x)
        check(draw, name, x=x, skip=-math.inf)

"""astype between every pair of dtypes."""

import math

import longaxis as lx
import numpy as np
import pytest
from draws import FRACTION_BITS, special_values
from dtypes import (
    ALL,
    BFLOAT16,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    HALVES,
    INTEGERS,
    bits,
    convert,
    limits,
    name_of,
    numeric,
)
from harness import check


@pytest.mark.parametrize("source", ALL, ids=name_of)
def test_every_pair_of_dtypes_converts(draw, source):
    for dtype in ALL:
        parts = [draw.values(150, source, pattern) for pattern in ("bits", "smooth")]
        x = np.concatenate([special_values(source), *parts])
        for layout in ("row_major", None):
            check(draw, "astype", layout, x=x, dtype=dtype)


@pytest.mark.parametrize("half", HALVES, ids=name_of)
def test_every_half_precision_value_widens_exactly(draw, half):
    check(draw, "astype", "row_major", x=np.arange(2**16, dtype="u2").view(half), dtype=FLOAT32)


@pytest.mark.parametrize("source", [FLOAT32, FLOAT64], ids=name_of)
@pytest.mark.parametrize("half", HALVES, ids=name_of)
def test_floats_beside_a_tie_round_once(draw, source, half):
    """Rounding through float32 would turn the float64 neighbours of a tie into the tie."""
    grid = numeric(np.arange(2**15, dtype="u2").view(half)).astype(FLOAT64)
    grid = grid[np.isfinite(grid)]
    grid = np.append(grid, 2 * grid[-1] - grid[-2])
    ties = ((grid[:-1] + grid[1:]) / 2).astype(source)
    ties = np.concatenate([ties[:2100:3], ties[::29], ties[-3:]])
    x = np.concatenate([bits(ties) - 1, bits(ties), bits(ties) + 1]).view(source)
    check(draw, "astype", "row_major", x=np.concatenate([x, -x]), dtype=half)


@pytest.mark.parametrize("source", INTEGERS, ids=name_of)
def test_integers_beside_a_tie_round_once(draw, source):
    low, high = limits(source)
    for dtype, fraction in FRACTION_BITS.items():
        ties = [(2 ** (fraction + 1) + odd) << shift for odd in (1, 3) for shift in range(56)]
        near = [sign * (tie + step) for tie in ties for step in (-1, 0, 1) for sign in (1, -1)]
        check(
            draw, "astype", x=np.array([n for n in near if low <= n <= high], source), dtype=dtype
        )


@pytest.mark.parametrize("source", FRACTION_BITS, ids=name_of)
def test_floats_beside_an_integer_limit_saturate(draw, source):
    edges = convert(np.array([2.0**n for n in (0, 7, 8, 15, 16, 31, 32, 63, 64)]), source)
    sizes = numeric(np.concatenate([bits(edges) - 1, bits(edges), bits(edges) + 1]).view(source))
    x = convert(np.concatenate([sizes, -sizes]), source)
    for dtype in INTEGERS:
        check(draw, "astype", x=x, dtype=dtype)
        check(draw, "astype", "row_major", x=np.tile(x, 3), dtype=dtype)  # in whole vectors


@pytest.mark.parametrize(
    ("value", "dtype", "wanted"),
    [
        (1 + 2**-11 + 2**-40, FLOAT16, 1 + 2**-10),
        (1 + 2**-8 + 2**-40, BFLOAT16, 1 + 2**-7),
        (1 + 2**-8, BFLOAT16, 1),
        (2.0**-134, BFLOAT16, 0),
        (2.0**-134 + 2.0**-170, BFLOAT16, 2.0**-133),
        (65520.0, FLOAT16, math.inf),
        (2**62 + 2**54 + 1, BFLOAT16, 2**62 + 2**55),
        (2**62 + 2**38 + 1, FLOAT32, 2**62 + 2**39),
    ],
)
def test_hand_worked_roundings_hold_for_arrays_scalars_and_the_oracle(value, dtype, wanted):
    target = lx.DType[name_of(dtype)]
    assert lx.astype(lx.asarray(value), target).item() == wanted
    assert lx.full((), value, target).item() == wanted
    assert lx.asarray(value, target).item() == wanted
    assert numeric(convert(np.array(value), dtype)).item() == wanted

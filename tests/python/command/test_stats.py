"""stats against exact arithmetic, in memory and in passes."""

import math
import re
import statistics
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from running import answer, budget, npy, number, refusal, run, zarr

NAMES = ["count", "missing", "mean", "std", "min", "q1", "median", "q3", "max"]
# It makes a line of some thousands of elements too long to hold.
TIGHT = [budget("1M")]


def by_numpy(x, axis):
    """NaN is missing. The result has a row for each line."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        columns = [(~np.isnan(x)).sum(axis), np.isnan(x).sum(axis), np.nanmean(x, axis)]
        columns += [np.nanstd(x, axis, ddof=1), *np.nanquantile(x, np.arange(5) / 4, axis)]
    return np.stack(columns, -1).reshape(-1, len(NAMES))


def by_command(path, axis, *options):
    if axis is None:
        rows = [answer("stats", path, *options)]
    else:
        rows = answer("stats", path, "--axis", ",".join(map(str, np.ravel(axis))), *options)["rows"]
    return np.array([[number(row[name]) for name in NAMES] for row in rows])


def draw(kind, shape):
    random = np.random.default_rng(1)
    x = {
        "normal": lambda: random.normal(5, 2, shape),
        "ties": lambda: random.integers(0, 3, shape),
        "mostly zero": lambda: random.exponential(size=shape) * (random.random(shape) < 0.2503),
        "rising": lambda: np.arange(math.prod(shape)).reshape(shape),
        "constant": lambda: np.full(shape, 0.1),
    }[kind]()
    return np.where(random.random(shape) < 0.1, np.nan, x)


@pytest.mark.parametrize("options", [[], TIGHT], ids=["held", "in passes"])
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
@pytest.mark.parametrize("kind", ["normal", "ties", "mostly zero", "rising"])
def test_matches_numpy(kind, axis, options):
    x = draw(kind, (3, 2, 20_000) if axis == -1 else (20_000, 3, 2))
    x[:, 1, :-1] = np.nan  # whole lines, and lines with one element
    found = by_command(npy(x), axis, *options)
    np.testing.assert_allclose(found, by_numpy(x, axis), rtol=1e-12)


@pytest.mark.parametrize("options", [[], TIGHT], ids=["held", "in passes"])
@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u4", "i8", "u8", "f2", "f4"])
def test_each_dtype_with_its_missing_code(dtype, options):
    values = np.random.default_rng(2).integers(0, 100, (150_000, 2))
    x = np.asfortranarray(values.astype(dtype))
    code = 37 if x.dtype.kind in "iu" else None
    found = by_command(npy(x, missing=code), 0, *options)
    np.testing.assert_allclose(
        found, by_numpy(np.where(x == code, np.nan, x * 1.0).astype("f8"), 0)
    )


@pytest.mark.parametrize("options", [[], TIGHT], ids=["held", "in passes"])
@pytest.mark.parametrize(("dtype", "start"), [("i8", -(2**63)), ("u8", 2**64 - 60_007)])
def test_integers_that_no_float_holds(dtype, start, options):
    values = [start + 2 * i + i % 3 for i in range(30_002)]
    found = answer("stats", npy(np.array(values, dtype)), *options)
    quartiles = statistics.quantiles(map(Fraction, values), method="inclusive")
    assert [Fraction(found[name]) for name in NAMES[4:]] == [min(values), *quartiles, max(values)]
    assert float(found["std"]) == pytest.approx(statistics.stdev(values), rel=1e-12)


@pytest.mark.parametrize("options", [[], TIGHT], ids=["held", "in passes"])
def test_huge_infinite_and_constant_values(options):
    huge = np.repeat([-1.5e308, 1.5e308], 20_000)
    found = answer("stats", npy(huge), *options)
    assert abs(found["mean"]) < 1e296
    assert float(found["std"]) == pytest.approx(1.5e308 * math.sqrt(40_000 / 39_999))
    assert found["median"] == 0
    found = answer("stats", npy(np.where(huge > 0, np.inf, 1)), *options)
    assert [found[name] for name in NAMES[2:]] == ["Infinity", None, 1, 1, *["Infinity"] * 3]
    found = answer("stats", npy(draw("constant", (40_000,))), *options)
    assert [float(found[name]) for name in NAMES[2:]] == pytest.approx(
        [0.1, 0] + [0.1] * 5, abs=1e-16
    )


def bytes_read_by_children():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


@pytest.mark.parametrize(
    ("kind", "axis", "memory", "most_passes"),
    [
        ("normal", None, "1G", 1),
        ("normal", 1, "16M", 1),
        ("normal", None, "16M", 2),
        ("normal", 0, "16M", 3),
        ("ties", 0, "16M", 3),
        ("mostly zero", None, "4M", 3),
        ("rising", None, "4M", 3),
    ],
)
def test_reads_a_file_at_most_three_times(kind, axis, memory, most_passes):
    x = draw(kind, (100_000, 20))
    path = zarr(x, (1000, 20))
    before = bytes_read_by_children()
    found = by_command(path, axis, budget(memory), "--slice", "500:1500" if axis == 1 else "500:")
    passes = (bytes_read_by_children() - before) / x.nbytes
    selected = x[500:1500] if axis == 1 else x[500:]
    assert len(selected) / len(x) <= passes < most_passes + 0.05
    np.testing.assert_allclose(found, by_numpy(selected, axis), rtol=1e-12)


@pytest.mark.parametrize("megabytes", [4, 6, 8, 12, 16, 24])
def test_lines_that_the_budget_cannot_hold_at_once_go_in_groups(megabytes):
    x = np.random.default_rng(3).normal(size=(1000, 1000))
    path = zarr(x, (10, 1000))
    before = bytes_read_by_children()
    scaled_down = [budget(f"{megabytes}M"), "LONGAXIS_CHUNK_BYTES=128K"]
    rows = answer("stats", path, "-a", 0, *scaled_down)["rows"]
    groups = math.ceil(2.1 * x.nbytes / (megabytes << 19))  # two copies, in half of the budget
    assert bytes_read_by_children() - before < (groups + 0.2) * x.nbytes
    assert [float(row["median"]) for row in rows] == pytest.approx(np.median(x, 0), rel=1e-14)


def test_a_large_mean_shows_its_fraction():
    assert "mean     1700000004.5\n" in run("stats", npy(1.7e9 + np.arange(10)))


def test_nothing_has_a_count_of_zero():
    nothing = dict.fromkeys(NAMES) | {"count": 0, "missing": 0}
    assert answer("stats", npy(np.zeros((0, 2)))) == nothing
    assert answer("stats", "x.npy", "-a", 0)["rows"] == [
        {"position": [i]} | nothing for i in (0, 1)
    ]
    assert answer("stats", "x.npy", "-a", 1)["rows"] == []
    assert answer("stats", npy(np.float32(2.5)))["median"] == 2.5
    assert "the shape is ()" in refusal("stats", "x.npy", "-a", 0)


def test_a_line_for_each_named_column():
    Path("t.csv").write_text("id,age,dose\nann,30,1.5\nbob,NA,2.5\ncy,41,2\n")
    assert run("stats", "t.csv", "--axis", 0).splitlines() == [
        "position  column  count  missing  mean       std  min     q1  median     q3  max",
        "       0  age         2        1  35.5  7.778175   30  32.75    35.5  38.25   41",
        "       1  dose        3        0     2       0.5  1.5   1.75       2   2.25  2.5",
    ]

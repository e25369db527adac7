"""head, top and hist."""

from pathlib import Path

import numpy as np
import pytest
from running import answer, budget, npy, refusal, run, zarr

CUBE = np.arange(60).reshape(3, 4, 5)


@pytest.mark.parametrize("text", ["1", "-2:, ::-1", "[..., 3]", "1:,9:0:-2,-99:", "2,3,4", "5:"])
def test_a_slice_is_numpys_and_positions_are_the_files(text):
    part = eval(f"CUBE[{text.strip('[]')}]")
    shown = answer("head", npy(CUBE), "--slice", text, "--rows", 99)
    assert shown["shape"] == list(part.shape)
    assert [value for row in shown["rows"] for value in row["values"]] == part.ravel().tolist()
    rows = answer("top", "x.npy", "--slice", text, "--count", 99)["rows"]
    assert [row["value"] for row in rows] == sorted(part.ravel(), reverse=True)
    assert all(CUBE[tuple(row["position"])] == row["value"] for row in rows)


@pytest.mark.parametrize("text", ["1.5", "1:2:3:4", "a", "1,,2", "", "1e3", str(2**63)])
def test_a_slice_that_cannot_be_read_is_named(text):
    assert "--slice" in refusal("head", npy(CUBE), "--slice", text)


def test_head_shows_names_missing_values_and_what_it_leaves_out():
    Path("t.csv").write_text("id,age,dose,x\nann,30,1.5,0\n漢字,NA,0.1,0\ncy,41,2,0\n")
    assert run("head", "t.csv", "-n", 2, "-w", 2).splitlines() == [
        "position  row   age  dose",
        "       0  ann    30   1.5",
        "       1  漢字   NA   0.1",
        "",
        "The start of float64 (3, 3)",
    ]
    flags = npy(np.int8([1, -128, 0]), missing="-128 logical")
    assert [row["values"] for row in answer("head", flags)["rows"]] == [[True], [None], [False]]


def test_names_that_pass_the_budget_are_left_out():
    Path("t.csv").write_text("".join(f"{'x' * 200}{i},{i}.5\n" for i in range(50_000)))
    assert answer("top", "t.csv", "-n", 1, budget("8M"))["rows"] == [
        {"position": [49_999, 0], "value": 49_999.5}
    ]
    assert "names" in refusal("convert", "t.csv", "o.csv", budget("8M"))


def test_head_shows_the_columns_that_fit():
    lines = run("head", npy(np.full((1, 100), 123456789))).splitlines()
    assert (len(lines[1]), lines[1].count("123456789")) == (8 + 6 * 11, 6)


def test_values_keep_every_digit():
    for x in (np.uint64([2**64 - 1]), np.int64([-(2**63)]), np.array([0.1 + 0.2, 5e-324, 1e300])):
        rows = answer("head", npy(x))["rows"]
        assert [x.dtype.type(str(row["values"][0])) for row in rows] == list(x)


def test_top_passes_over_missing_values():
    for path in (npy([[2, np.nan], [-np.inf, 2]]), npy([[2, 9], [-5, 2]], "coded.npy", missing=9)):
        rows = answer("top", path)["rows"]
        assert [row["position"] for row in rows] == [[0, 0], [1, 1], [1, 0]]
        assert answer("top", path, "--smallest", "-n", 1)["rows"] == rows[-1:]


def test_hist_of_floats_is_numpys():
    x = np.random.default_rng(0).normal(size=(3000, 100)).astype("f4")
    x[0, :4] = np.nan, np.inf, np.inf, -np.inf
    finite = x[np.isfinite(x)].astype("f8")
    path = zarr(x, (500, 30))
    for options, limits in [([], None), (["--low", "-1", "--high", "2.5"], (-1, 2.5))]:
        found = answer("hist", path, "--bins", 7, budget("4M"), *options)
        counts, edges = np.histogram(finite, 7, limits)
        assert [each["count"] for each in found["bins"]] == counts.tolist()
        assert [float(each["from"]) for each in found["bins"]] == pytest.approx(edges[:-1])
        outside = [(x < edges[0]).sum(), (x > edges[-1]).sum(), 1]
        assert [found[name] for name in ("below", "above", "missing")] == outside


@pytest.mark.parametrize(
    ("dtype", "start"), [("i1", -128), ("i8", 17 * 10**17), ("u8", 2**64 - 10)]
)
def test_hist_of_integers_has_whole_bins(dtype, start):
    path = npy(np.array(range(start, start + 10), dtype), missing=start + 4)
    found = answer("hist", path, "--bins", 4)
    bins = [(each["from"] - start, each["to"] - start, each["count"]) for each in found["bins"]]
    assert (bins, found["missing"]) == ([(0, 2, 3), (3, 5, 2), (6, 8, 3), (9, 9, 1)], 1)
    found = answer("hist", path, "--low", start + 8)
    assert (found["below"], [each["count"] for each in found["bins"]]) == (7, [1, 1])


def test_hist_of_one_value_or_none():
    assert answer("hist", npy([2.5, 2.5]))["bins"] == [{"from": 2.5, "to": 2.5, "count": 2}]
    assert answer("hist", npy([np.nan]))["missing"] == 1
    assert answer("hist", npy([1.0]), "--low", 3)["below"] == 1
    assert "--low" in refusal("hist", "x.npy", "--low", 3, "--high", 2)


def test_hist_draws_bars_to_scale():
    lines = run("hist", npy(np.repeat([0, 1, 3], [4000, 2000, 1]))).splitlines()
    bars = [line[17:] for line in lines[1:]]
    assert bars == ["█" * 61, "█" * 30 + "▌", "", "▏"]

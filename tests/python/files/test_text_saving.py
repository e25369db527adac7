"""CSV and TSV as they are written, read by Python's csv and by the library itself."""

import csv
import gzip
import io
import itertools

import longaxis as lx
import numpy as np
import pytest
from dtypes import ALL, name_of
from expectations import assert_matches, refused
from memory import canonical, place, to_longaxis, to_numpy

ENDINGS = [".csv", ".tsv", ".csv.gz", ".TSV.GZ"]
AWKWARD_NAMES = [
    *("", " ", "'", "a", "a b", " a", "a,b", "a;b", "a\tb", 'a "b"', "a\nb", "a\rb", "#a", "é"),
    *("1", "2020", "1.5", "1,5", "5%", "NA", "Inf", "TRUE", "Total", "id", "sep=;"),
    *("=1+1", "+1", "-x", "-1+1", "@a", "'=a", "'a", "'-1"),
]


def cells_of(path):
    name = path.name.lower()
    text = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    lines = io.StringIO(text.decode(), newline="")
    return list(csv.reader(lines, delimiter="\t" if ".tsv" in name else ","))


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_any_element_in_any_layout_reads_back_exactly(draw, folder, dtype):
    for ending in ENDINGS:
        x = draw.array((draw.randint(1, 300), draw.randint(1, 9)), dtype, "bits")
        saved = place(draw, x).array
        lx.save(folder / f"x{ending}", saved)
        loaded = lx.load(folder / f"x{ending}", dtype=saved.dtype)
        assert loaded.dtype == saved.dtype
        if lx.any(lx.isnan(saved)).item():
            saved, loaded = (lx.where(lx.isnan(each), 7, each) for each in (saved, loaded))
        assert_matches(loaded, canonical(to_numpy(saved)))


@pytest.mark.parametrize(
    ("values", "dtype", "text"),
    [
        (3, "int32", "3\n"),
        ([1, 0.1, 1e22, -0.0], "float64", "1.0\n0.1\n1e+22\n-0.0\n"),
        ([[np.nan, np.inf, -np.inf]], "float64", "NA,Inf,-Inf\n"),
        ([[0.1, 16777216]], "float32", "0.1,16777216.0\n"),
        ([[0.1, 65504]], "float16", "0.1,65500.0\n"),
        ([[True, False]], "bool", "TRUE,FALSE\n"),
        ([[1, 234], [5, 678]], "int64", "1,+234\n5,678\n"),
        ([[0, 1, 2], [5, 9, 7]], "int64", "0,1,+2\n5,9,7\n"),
        ([[0, 1, 2], [3, 4, 5]], "int64", "0,1,2\n3,4,5\n"),
        ([[2019, 2020], [5, 6]], "int64", "2019,+2020\n5,6\n"),
    ],
)
def test_cells_are_short_and_read_back_as_their_kind(folder, values, dtype, text):
    x = np.array(values, dtype)
    lx.save(folder / "x.csv", to_longaxis(x))
    assert (folder / "x.csv").read_text() == text
    loaded = to_numpy(lx.load(folder / "x.csv"))
    assert loaded.dtype.kind == x.dtype.kind
    np.testing.assert_array_equal(loaded.astype(dtype).ravel(), x.ravel())


@pytest.mark.parametrize(("logical", "text"), [(False, "1,NA,0\n"), (True, "TRUE,NA,FALSE\n")])
def test_the_missing_code_is_written_as_na(folder, logical, text):
    x = to_longaxis(np.array([[1, -1, 0]], "int8"))
    lx.save(folder / "x.csv", lx.with_missing(x, lx.Missing(-1, logical)))
    assert (folder / "x.csv").read_text() == text


@pytest.mark.parametrize("ending", ENDINGS)
def test_python_reads_a_table_of_many_pieces(folder, ending):
    x = np.random.default_rng(3).normal(size=(6000, 7))
    rows, columns = [f"row {i}" for i in range(len(x))], list("abcdefg")
    path = folder / f"x{ending}"
    lx.save(path, to_longaxis(x), row_names=rows, column_names=columns)
    header, *body = cells_of(path)
    assert header == ["", *columns]
    assert [row[0] for row in body] == rows
    assert [[float(cell) for cell in row[1:]] for row in body] == x.tolist()


def test_any_names_read_back_and_none_is_a_formula(draw, folder):
    tables = [((1, 1), "rows"), ((0, 1), "columns"), ((2, 2), "columns"), ((2, 2), "both")]
    for name, (shape, named) in itertools.product(AWKWARD_NAMES, tables):
        path = folder / f"x{draw.choice(ENDINGS[:2])}"
        x = np.arange(shape[0] * shape[1]).reshape(shape)
        rows = None if named == "columns" else [name] * shape[0]
        columns = None if named == "rows" else [name] * shape[1]
        lx.save(path, to_longaxis(x), row_names=rows, column_names=columns)
        loaded = to_numpy(lx.load(path))
        found = (loaded.shape, loaded.tolist(), lx.load_labels(path, 0), lx.load_labels(path, 1))
        assert found == (shape, x.tolist(), rows or [], columns or []), path.read_text()
        assert not any(cell.startswith(tuple("=+-@")) for row in cells_of(path) for cell in row)


def test_a_name_that_is_a_negative_number_is_written_as_it_is(folder):
    path, names = folder / "x.csv", ["-45.5", "-1"]
    lx.save(path, to_longaxis(np.array([[5, 6]])), column_names=names)
    assert cells_of(path) == [names, ["5", "6"]]
    assert lx.load_labels(path, 1) == names


def test_a_deferred_result_is_written_without_being_stored(folder):
    row = lx.arange(1000) % 10
    x = lx.reshape(lx.arange(4000) % 3, (-1, 1)) + row
    lx.set_memory_limit(lx.live_bytes() + (20 << 20))
    lx.save(folder / "x.csv", x)
    lines = [",".join(str(start + i % 10) for i in range(1000)) for start in range(3)]
    assert (folder / "x.csv").read_text().splitlines() == [lines[i % 3] for i in range(4000)]


@pytest.mark.parametrize(
    ("shape", "options", "status", "named"),
    [
        ((1, 2, 3), {}, "INVALID_ARGUMENT", "at most 2 axes"),
        ((2, 3), {"row_names": ["a"]}, "INVALID_ARGUMENT", "row_names has 1 name, but x has 2"),
        ((2,), {"column_names": ["a", "b"]}, "INVALID_ARGUMENT", "2 names, but x has 1 column"),
        ((1,), {"row_names": ["\udcff"]}, "INVALID_ARGUMENT", "not UTF-8"),
        ((1,), {"row_names": ["\x01"]}, "INVALID_ARGUMENT", "control character"),
        ((1, 2**40), {}, "UNSUPPORTED", "longer than the limit"),
        ((1, 2**22), {}, "UNSUPPORTED", "longer than the limit"),
    ],
)
def test_a_refused_save_leaves_the_old_file(folder, shape, options, status, named):
    path = folder / "x.csv"
    path.write_text("old")
    with refused(lx.Status[status], named):
        lx.save(path, lx.broadcast_to(lx.asarray(2**62), shape), **options)
    assert path.read_text() == "old" and list(folder.iterdir()) == [path]

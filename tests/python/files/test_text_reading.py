"""Tables as people and programs save them, and the errors for those that cannot be read safely."""

import csv
import gzip
import io
import math

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from memory import to_numpy

NAN = math.nan
VALUES = [[1.5, 1234.25, 3], [-2.25, 0.5, 12000]]
ROWS = "1.5,1234.25,3\n-2.25,0.5,12000\n"
NAMED_ROWS = "ann,1.5,1234.25,3\nbob,-2.25,0.5,12000\n"
ABC = ["a", "b", "c"]
PEOPLE = ["ann", "bob"]


@pytest.fixture
def table(folder):
    """Writes a text, and gives its path."""

    def write(text):
        path = folder / "table.txt"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def assert_loads(path, expected, kind="float64", missing=None, /, **options):
    expected = np.array(expected, kind)
    for mode in (None, "r"):
        x = lx.load(path, mmap=mode, **options)
        np.testing.assert_array_equal(to_numpy(x), expected, strict=True)
        assert lx.missing(x) == missing
    (member,) = lx.members(path, **options)
    assert member[:4] == ("arr_0", getattr(lx, kind), expected.shape, missing)


def assert_refused(path, *named, status=lx.Status.FORMAT_ERROR, **options):
    for mode in (None, "r"):
        with refused(status, path, *named):
            lx.load(path, mmap=mode, **options)


def names_of(path, **options):
    return [lx.load_labels(path, axis, **options) for axis in (0, 1)]


def german(text):
    return text.replace(",", ";").replace(".", ",")


def quoted(text):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(csv.reader(text.splitlines()))
    return out.getvalue()


SHAPES = {
    "bare": (ROWS, [], []),
    "header": ("a,b,c\n" + ROWS, [], ABC),
    "row names": (NAMED_ROWS, PEOPLE, []),
    "both": ("id,a,b,c\n" + NAMED_ROWS, PEOPLE, ABC),
    "empty corner": (",a,b,c\n" + NAMED_ROWS, PEOPLE, ABC),
    "short header": ("a,b,c\n" + NAMED_ROWS, PEOPLE, ABC),
}
SPELLINGS = {
    "clean": str,
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": german,
    "decimal commas and tabs": lambda text: german(text).replace(";", "\t"),
    "decimal commas in quotes": lambda text: quoted(text).replace(".", ","),
    "quotes": quoted,
    "padding": lambda text: text.replace(",", " , "),
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CRCRLF": lambda text: text.replace("\n", "\r\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "comments": lambda text: '# made, "by\n' + text.replace("\n", "\n# 1,2,3\n"),
    "comments after numbers": lambda text: text.replace("3\n", '3 # a,"b\n'),
    "empty lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "bare separators": lambda text: text.replace("\n", "\n,,,\n"),
    "separators at line ends": lambda text: text.replace("\n", ",\n"),
    "title": lambda text: "Results for 2024\n" + text,
    "padded title": lambda text: "Results,,\n,,\n" + text,
    "separator line": lambda text: "sep=;\r\n" + german(text),
    "exponents": lambda text: text.replace("1.5", "+15E-1").replace("0.5", ".5"),
    "typographic minus": lambda text: text.replace("-", "\u2212"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_has_the_same_values_and_names_however_it_is_saved(table, spelling):
    for text, *names in SHAPES.values():
        path = table(SPELLINGS[spelling](text))
        assert_loads(path, VALUES)
        assert names_of(path) == names


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ('"","a","b"\n"1",5,6\n"2",7,8\n', ["1", "2"], ["a", "b"]),  # write.csv
        ('"";"a";"b"\n"1";5;6\n"2";7;8\n', ["1", "2"], ["a", "b"]),  # write.csv2
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', ["1", "2"], ["a", "b"]),  # write.table
        ("a b\n1 5 6\n2 7 8\n", ["1", "2"], ["a", "b"]),  # with quote = FALSE
        ('"1" 5 6\n"2" 7 8\n', ["1", "2"], []),  # with col.names = FALSE
        ('"2019","2020"\n5,6\n7,8\n', [], ["2019", "2020"]),
        (",a,b\n0,5,6\n1,7,8\n", ["0", "1"], ["a", "b"]),  # pandas
        ("   a  b\n0  5  6\n1  7  8", ["0", "1"], ["a", "b"]),  # to_string
        ("#IID\tPC1\tPC2\nx\t5\t6\ny\t7\t8\n", ["x", "y"], ["PC1", "PC2"]),  # plink2
        ("# by Ann, in May\n5,6\n7,8\n", [], []),
        ("#1,2\n5,6\n###,\n#3,4\n7,8\n", [], []),
        (",0,1\n0,5,6\n1,7,8\n", ["0", "1"], ["0", "1"]),
        (",2019,2020\nUS,5,6\nNA,7,8\n", ["US", "NA"], ["2019", "2020"]),
        ("   a  \tb\n   5   6 \n\t7\t\t8\n", [], ["a", "b"]),
        ("Sample 1\t5\t6\nSample 2\t7\t8\n", ["Sample 1", "Sample 2"], []),
        ("day,a,b\n2024-01-31,5,6\n01.02.2024,7,8\n", ["2024-01-31", "01.02.2024"], ["a", "b"]),
        ("Run:,7\nBy:,Ann\n\na,b,\n5,6,\n7,8,\n", [], ["a", "b"]),
        ("Rows:,2,\nBy:,Ann,\nid,a,b\nx,5,6\ny,7,8\n", ["x", "y"], ["a", "b"]),
        ("Survey, 2024\na,b\n5,6\n7,8\n", [], ["a", "b"]),
        ('a,b\n"5",6\n"7",8\n', [], ["a", "b"]),
        ("My results\n\na b\n5 6\n7 8\n", [], ["a", "b"]),
        ('"a ""b"", c","d\ne"\n5,6\n7,8\n', [], ['a "b", c', "d\ne"]),
        (b"gr\xf6\xdfe,\xc3\xa9\n5,6\n7,8\n", [], ["gr\ufffd\ufffde", "é"]),
    ],
)
def test_names_are_told_from_values(table, text, rows, columns):
    path = table(text)
    assert_loads(path, [[5, 6], [7, 8]], "int64")
    assert names_of(path) == [rows, columns]


@pytest.mark.parametrize(
    ("text", "expected", "dtype", "missing"),
    [
        ("7", [[7]], "int64", None),
        ("1,5\n2,25\n", [[1, 5], [2, 25]], "int64", None),
        ("0,1,2\n3,4,5\n", [[0, 1, 2], [3, 4, 5]], "int64", None),
        ("ann,2000\nbob,1500\n", [[2000], [1500]], "int64", None),
        ("a,b\n\u20131,1\n\u20132,2\n", [[-1, 1], [-2, 2]], "int64", None),
        ("a;b\nWAHR;1\nFALSCH;#NV\n", [[1, 1], [0, NAN]], "float64", None),
        ("1.5,2\n,\n3,4.25\n,\n", [[1.5, 2], [3, 4.25]], "float64", None),
        ("1.5,2.0\n\n3.0,4.5\n", [[1.5, 2], [3, 4.5]], "float64", None),
        (f"{-(2**63)}\n{2**63 - 1}\n", [[-(2**63)], [2**63 - 1]], "int64", None),
        (f"1\n{2**64 - 1}\n", [[1], [2**64 - 1]], "uint64", None),
        (f"-1\n{2**70}\n", [[-1], [2.0**70]], "float64", None),
        (f"0.5\n{2**60}\n", [[0.5], [2.0**60]], "float64", None),
        ("1,NA,nan,N/A\n,NaN,#N/A,2\n", [[1, NAN, NAN, NAN], [NAN, NAN, NAN, 2]], "float64", None),
        ("NA,NA\n1,2\n", [[NAN, NAN], [1, 2]], "float64", None),
        ("#N/A,1\n#N/A,2\n", [[NAN, 1], [NAN, 2]], "float64", None),
        ("ann,1,\nbob,2,3\n", [[1, NAN], [2, 3]], "float64", None),
        ('x\n""\n1\n', [[NAN], [1]], "float64", None),
        (f"NA\n{2**53 + 1}\n", [[-(2**63)], [2**53 + 1]], "int64", lx.Missing(-(2**63))),
        (f"NA\n{2**63 + 1}\n", [[2**64 - 1], [2**63 + 1]], "uint64", lx.Missing(2**64 - 1)),
        ("Inf,-Inf\ninfinity,1\n", [[math.inf, -math.inf], [math.inf, 1]], "float64", None),
        ("a,b\nTRUE,FALSE\nFalse,true\n", [[1, 0], [0, 1]], "bool", None),
        ("TRUE,NA\nFALSE,TRUE\n", [[1, -128], [0, 1]], "int8", lx.Missing(-128, True)),
        ("TRUE,5\nFALSE,6\n", [[1, 5], [0, 6]], "int64", None),
        ("a\tb\n1\t7.125\n2\t1.250\n", [[1, 7.125], [2, 1.25]], "float64", None),
        ("a\tb\n0.5\t75\n2\t1.250\n", [[0.5, 75], [2, 1.25]], "float64", None),
        ("a;b\n1,234;0,5\n", [[1.234, 0.5]], "float64", None),
        ("a,b\n", np.zeros((0, 2)), "float64", None),
    ],
)
def test_the_dtype_is_one_that_holds_every_value(table, text, expected, dtype, missing):
    assert_loads(table(text), expected, dtype, missing)


@pytest.mark.parametrize(
    ("text", "place", "options", "expected"),
    [
        ("1,234\n5,678\n", "line 1, column 1", {"separator": ","}, [[1, 234], [5, 678]]),
        ("1,234\n5,678\n", "line 1, column 1", {"decimal": ","}, [[1.234], [5.678]]),
        ("3,05\n4,5\n", "line 1, column 1", {"decimal": ","}, [[3.05], [4.5]]),
        ("x\n3,5\n4,25\n", "line 2, column 1", {"decimal": ","}, [[3.5], [4.25]]),
        ("1.234,5\n2.345,5\n", "line 1, column 1", {"separator": ","}, [[1.234, 5], [2.345, 5]]),
        ("3,5\n4\n4,25\n", "line 2, column 2", {"decimal": ","}, [[3.5], [4], [4.25]]),
        ("1 234\n5 678\n", "line 1, column 1", {"separator": " "}, [[1, 234], [5, 678]]),
        ("a\tb\n1\t1,234\n", "line 2, column 2", {"decimal": ","}, [[1, 1.234]]),
        ("a;b\n1;1.234\n", "line 2, column 2", {"decimal": "."}, [[1, 1.234]]),
        ("a\tb\n1\t75\n2\t1.250\n", "line 3, column 2", {"decimal": "."}, [[1, 75], [2, 1.25]]),
        ("x,2\n3,4\n", "line 1, column 1", {"header": True}, [[3, 4]]),
        ("1,oops\n3,4\n", "line 1, column 2", {"header": True}, [[3, 4]]),
        ("oops,NA\n3,4\n", "line 1, column 1", {"header": True}, [[3, 4]]),
        ("1.5x\n3\n", "line 1, column 1", {"header": True}, [[3]]),
        ("ann,<5\nbob,3\n", "line 1, column 2", {"header": True}, [[3]]),
        ("2019,2020\n3,4\n", "line 1, column 1", {"header": True}, [[3, 4]]),
        ("Land,2019,2020\nx,3,4\n", "line 1, column 1", {"header": True}, [[3, 4]]),
        ("gene,5,7\nx,3,4\n", "line 1, column 1", {"header": True}, [[3, 4]]),
        ("0,1,2\n.5,.5,.5\n", "line 1, column 1", {"header": True}, [[0.5, 0.5, 0.5]]),
        ("0,1\n1.5,\n3.0,4.5\n", "line 1, column 1", {"header": True}, [[1.5, NAN], [3, 4.5]]),
        ("0,1,2\n5,9,7\n", "line 1, column 1", {"header": True}, [[5, 9, 7]]),
        ("4,6,8\n.5,.5,.5\n.5,.5,.5\n", "line 1, column 1", {"header": True}, [[0.5] * 3] * 2),
        ("Survey, 2024\nann,2\nbob,4\n", "line 1, column 1", {"skip_lines": 1}, [[2], [4]]),
        ("Table 1\nid x\nann 2\nbob 4\n", "line 2, column 2", {"skip_lines": 1}, [[2], [4]]),
        ("a,b\n1.5,2.0\n,\n", "line 3:", {"missing_words": [""]}, [[1.5, 2], [NAN, NAN]]),
        (f",\n0.5,{1 / 3}\n", "line 1:", {"missing_words": [""]}, [[NAN, NAN], [0.5, 1 / 3]]),
        ("a,b\n,\n1.5,2.0\n", "line 2:", {"missing_words": []}, [[1.5, 2]]),
        ("a;b\nx;1\nSumme;1\n", "line 3, column 1", {"row_names": True}, [[1], [1]]),
        ("a,b\nx,1\nSource: me,\n", "line 3, column 1", {"row_names": True}, [[1], [NAN]]),
        ("1;2\n#BEZUG!;4\n", "line 2, column 1", {"columns": [1]}, [[2], [4]]),
        (",10,20\n5,3,4\n", "line 1, column 1", {"header": False}, [[NAN, 10, 20], [5, 3, 4]]),
        ("a,b\n7,1,2\n9,3,4\n", "line 1:", {"row_names": True}, [[1, 2], [3, 4]]),
        ("a,b,c\n1,2\n3,4\n", "line 1, column 1", {"skip_lines": 1}, [[1, 2], [3, 4]]),
        ("a,b\nm,kg\n1,2\n", "line 2, column 1", {"skip_lines": 2}, [[1, 2]]),
        ("ann,,\nbob,1,2\n", "line 1:", {"skip_lines": 0}, [[NAN, NAN], [1, 2]]),
        ("2 3\n1 2 3\n4 5 6\n", "line 1, column 3", {"skip_lines": 1}, [[1, 2, 3], [4, 5, 6]]),
        ("a,b\nx,1\n7,2\n", "line 2, column 1", {"row_names": True}, [[1], [2]]),
        ("a,b\nx,1\nTotal,1\n", "line 3, column 1", {"row_names": True}, [[1], [1]]),
        ("a,b\n1,x\n2,y\n", "line 2, column 2", {"columns": [0]}, [[1], [2]]),
        ("a,b\n1.5kg,1\n2kg,2\n", "line 2, column 1", {"columns": [1]}, [[1], [2]]),
        ("a,b\nNA,1\noops,2\n", "line 3, column 1", {"row_names": True}, [[1], [2]]),
        ("a,b\n$5,1\n$6,2\n", "line 2, column 1", {"columns": [1]}, [[1], [2]]),
        ("a,b\n1,2\n#DIV/0!,3\n", "line 3, column 1", {"columns": [1]}, [[2], [3]]),
        ("a,b\n-,-\n3,4\n", "line 2, column 1", {"missing_words": ["-"]}, [[NAN, NAN], [3, 4]]),
        ("x\n1\n\n2\n", "line 3:", {"missing_words": [""]}, [[1], [NAN], [2]]),
        ("\n1\n2\n", "line 1:", {"missing_words": []}, [[1], [2]]),
        (f"0.5\n{2**53 + 1}\n", "line 2, column 1", {"dtype": lx.float64}, [[0.5], [2.0**53]]),
    ],
)
def test_what_is_in_doubt_names_its_place_and_the_option_that_settles_it(
    table, text, place, options, expected
):
    path = table(text)
    assert_refused(path, place, *options)
    np.testing.assert_array_equal(to_numpy(lx.load(path, **options)), expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a,b,c\n1,2,3\n4,5\n", ["line 3, column 3", "has 2 cells", "has 3 columns"]),
        ("1,2\n3,4\n5,6,7,8\n", ["line 3, column 3", "has 4 cells", "has 2 columns"]),
        ("ann,1\nbob,2,3\ncy,4,5\n", ["line 1, column 3", "has 2 cells"]),
        ("a;b\n1.234,5;2\n", ["line 2, column 1", "'1.234,5'", "thousands"]),
        ('a,b\n"1,234.5",2\n', ["line 2, column 1", "'1,234.5'", "thousands"]),
        ("a;b\n1.234;2,5\n", ["line 2, column 1", "'1.234' has a point", "'2,5' has a comma"]),
        ("1,2\n3,1e999\n", ["line 2, column 2", "range of dtype float64"]),
        ("1,2\n3,\x1b[0m\n", ["line 2, column 2", "'\\u001b[0m'"]),
        ('a,b\n"x\ny",1\nz,oops\n', ["line 4, column 2", "'oops'"]),
        ('a,b\nx,1\n"y,2\nz,3\n', ["line 3:", "quote is not closed"]),
        ('a,b\nx,1\n"y,2\n"z",3\n', ["line 3:", "quote is not closed"]),
        ("a,b\n1,2\n###,3\n", ["line 3, column 1", "comment or a row"]),
        ("a,b\nx,1\n#7,2\n", ["line 3, column 1", "comment or a row"]),
        (f"NA\n{2**53 + 1}\n{-(2**63)}\n", ["line 3, column 1", "code", "dtype"]),
        ("# only this\n\n", ["no table"]),
        ("Not found\n", ["line 1, column 1", "'Not found' is not a number"]),
    ],
)
def test_a_damaged_table_is_refused(table, text, named):
    assert_refused(table(text), *named)


def test_utf16_is_refused_by_name(table):
    assert_refused(table(ROWS.encode("utf-16")), "UTF-16", "UTF-8", status=lx.Status.UNSUPPORTED)


def test_columns_that_are_left_out_may_hold_anything(table):
    path = table('id,a,note,b,c\nx,1,"p, ""q""\n5,6",2,3\ny,4,5" 7 8 9 #1,5,6\n')
    assert_loads(path, [[3, 1, 2], [6, 4, 5]], "int64", columns=[3, 0, 2])
    assert_loads(path, [[2, 1], [5, 4]], "int64", columns=["b", "a"])
    assert names_of(path, columns=[3, 0]) == [["x", "y"], ["c", "a"]]


def test_a_header_that_is_partly_numbers_is_noticed_in_columns_that_are_left_out(table):
    path = table("x,y,7\n1,2,3\n")
    assert_refused(path, "line 1", "header", columns=[2])
    assert_loads(path, [[3]], "int64", columns=["7"])


def test_a_header_in_a_comment_is_read_when_it_is_asked_for(table):
    path = table("")
    np.savetxt(path, VALUES, header="a b c")
    assert_loads(path, VALUES, header=True)
    assert names_of(path, header=True) == [[], ABC]
    path = table("#FID\tIID\tPC1\tPC2\n0\tx\t5\t6\n0\ty\t7\t8\n")
    assert_loads(path, [[6, 5], [8, 7]], "int64", columns=["PC2", "PC1"])
    assert_loads(table("# two years\n2019 2020\n5 6\n"), [[5, 6]], "int64", header=True)
    assert_loads(table("# one year\n2019\n5\n"), [[5]], "int64", header=True)


def test_missing_words_that_are_numbers_match_by_value(table):
    path = table("0.5,-999\n-999.00,.\n")
    assert_loads(path, [[0.5, NAN], [NAN, NAN]], missing_words=["-999", "."])


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "uint32", "int64", "uint64"])
def test_an_integer_dtype_takes_its_range_and_keeps_one_code_for_missing_values(table, dtype):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    code = low or high
    given = getattr(lx, dtype)
    expected = np.array([[low, high], [3, 100]], dtype)
    assert_loads(table(f"{low}\t{high}\n3.0\t1e+02\n"), expected, dtype, dtype=given)
    assert_loads(table("1\nNA\n"), [[1], [code]], dtype, lx.Missing(code), dtype=given)
    assert_refused(table(f"NA\n{code}\n"), "line 2, column 1", "code", dtype=given)
    for cell in (low - 1, high + 1, 2.5, "Inf"):
        assert_refused(table(f"1\n{cell}\n"), "line 2, column 1", f"'{cell}'", dtype, dtype=given)


def test_a_narrow_float_is_rounded_once_and_does_not_overflow(table):
    just_past_a_tie = "1.00000005960464477539062500000000001\n"
    expected = [[1 + 2.0**-23]] * 2
    assert_loads(table(just_past_a_tie * 2), expected, "float32", dtype=lx.float32)
    assert_refused(table("0.5\n70000.5\n"), "line 2", "range of dtype float16", dtype=lx.float16)


def test_bool_takes_only_truth_values(table):
    assert_loads(table("0,1\nTRUE,0\n"), [[0, 1], [1, 0]], "bool", dtype=lx.bool)
    assert_refused(table("0\n2\n"), "line 2", "range of dtype bool", dtype=lx.bool)
    assert_refused(table("0\nNA\n"), "line 2", "missing", "int8", dtype=lx.bool)


@pytest.mark.parametrize(
    ("options", "status", "named"),
    [
        ({"separator": ", "}, "INVALID_ARGUMENT", "separator is ', '"),
        ({"separator": "."}, "INVALID_ARGUMENT", "separator is '.'"),
        ({"decimal": ";"}, "INVALID_ARGUMENT", "decimal is ';'"),
        ({"skip_lines": -2}, "INVALID_ARGUMENT", "skip_lines is -2"),
        ({"skip_lines": 9}, "OUT_OF_RANGE", "skip_lines is 9"),
        ({"columns": [3]}, "OUT_OF_RANGE", "columns has 3, but the table has 3 columns"),
        ({"columns": [1, 0, 1]}, "INVALID_ARGUMENT", "twice"),
        ({"columns": []}, "INVALID_ARGUMENT", "columns is empty"),
        ({"columns": ["z"]}, "INVALID_ARGUMENT", "no column 'z'"),
        ({"columns": ["a"]}, "INVALID_ARGUMENT", "'a' twice"),
        ({"columns": ["b"], "header": False}, "INVALID_ARGUMENT", "header is false"),
    ],
)
def test_a_bad_option_is_refused(table, options, status, named):
    assert_refused(table("a,b,a\n" + ROWS), named, status=lx.Status[status], **options)


def test_gzip_of_many_members_is_read_but_not_mapped(table):
    text = ("a,b,c\n" + ROWS).encode()
    members = [gzip.compress(part) for part in (text[:9], b"", text[9:])]
    path = table(b"".join(members) + bytes(9))
    assert to_numpy(lx.load(path)).tolist() == VALUES
    assert names_of(path) == [[], ABC]
    with refused(lx.Status.UNSUPPORTED, "gzip", "not mapped"):
        lx.load(path, mmap="r")


def test_damaged_gzip_is_refused(table):
    whole = gzip.compress(ROWS.encode())
    for length in range(2, len(whole)):
        assert_refused(table(whole[:length]), "truncated")
    assert_refused(table(whole[:-8] + bytes(4) + whole[-4:]), "checksum")
    assert_refused(table(whole + b"more than a header"), "damaged")
    assert_refused(table(gzip.compress(b"\x93NUMPY\1\0")), "gzip, but not of text")


def test_a_mangled_table_is_refused_or_the_same_in_every_mode(draw, folder):
    bits = [*'\n\r\t ,;."#-0e', "", "NA", "TRUE", "1,234", "9" * 19, '""']
    loaded = 0
    for case in range(200):
        text = draw.choice(list(SPELLINGS.values()))(draw.choice(list(SHAPES.values()))[0])
        for _ in range(draw.randint(1, 4)):
            start = draw.randint(0, len(text))
            text = text[:start] + draw.choice(bits) + text[start + draw.randint(0, 9) :]
        path = folder / f"{case}.csv"
        path.write_bytes(text.encode())
        try:
            x = lx.load(path)
        except lx.Error as error:
            assert error.status == lx.Status.FORMAT_ERROR, repr(text)
            assert_refused(path)
            continue
        assert_loads(path, to_numpy(x), x.dtype.name, lx.missing(x))
        assert all(len(names) in (0, n) for names, n in zip(names_of(path), x.shape, strict=True))
        loaded += 1
    assert loaded > 20

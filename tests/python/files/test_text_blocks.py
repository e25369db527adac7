"""Tables of many blocks: what lies past the sample, threads, memory, limits and cancellation."""

import csv
import gzip
import io
import random
import time

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from memory import to_numpy

ROWS = 30_000
WHOLE = "".join(f"{row},{-row},{row % 7},{row * 1000}\n" for row in range(ROWS))
MAX_LINE_BYTES = 64 << 20


@pytest.fixture
def path(folder):
    return folder / "x.csv"


@pytest.fixture(autouse=True)
def _restore_threads():
    yield
    lx.set_threads(0)


def loads(path, **options):
    """A copy, a mapping, and a copy through gzip."""
    packed = path.with_suffix(".gz")
    packed.write_bytes(gzip.compress(path.read_bytes(), 1))
    for source, mode in ((path, None), (path, "r"), (packed, None)):
        yield lambda source=source, mode=mode: to_numpy(lx.load(source, mmap=mode, **options))


def test_digits_of_any_length_are_rounded_as_python_rounds_them(path):
    draw = random.Random(1)
    forms = ["{!r}", "{:.3f}", "{:.25e}", "{:g}", "{:+.9E}"]
    cells = [
        draw.choice(forms).format(draw.gauss() * 10 ** draw.randint(-30, 30)) for _ in range(ROWS)
    ]
    cells += ["5e-324", "1.7976931348623157e308", "-0", "-0.0", "9007199254740993.0"]
    expected = np.array([float(cell) for cell in cells]).reshape(-1, 5)
    text = "\n".join(";".join(row) for row in np.reshape(cells, (-1, 5)))
    for mark in ".,":
        path.write_text(text.replace(".", mark))
        for load in loads(path):
            assert load().tobytes() == expected.tobytes()


@pytest.mark.parametrize("threads", [1, 4])
def test_quoted_line_ends_and_comments_may_lie_across_blocks(path, threads):
    lx.set_threads(threads)
    draw = random.Random(2)
    parts = ["\n", "\r\n", '"', ",", "1,2,3", "\n# ", "x" * 90]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", "a", "note", "b"])
    names = [f"r{''.join(draw.choices(parts, k=2))}{row}" for row in range(8000)]
    for row, name in enumerate(names):
        writer.writerow([name, row, "".join(draw.choices(parts, k=5)), -row])
        text.write(draw.choice(["", "", "\n", ",,,\n", '# a,"b\n']))
    path.write_bytes(text.getvalue().encode())
    for load in loads(path, columns=["b", "a"]):
        assert load().tolist() == [[-row, row] for row in range(len(names))]
    assert lx.load_labels(path, 0) == names


@pytest.mark.parametrize(("last", "value"), [("0.5", 0.5), ("NA", np.nan), ('"0,5"', 0.5)])
def test_the_last_line_can_make_the_array_float(path, last, value):
    path.write_text(f"{WHOLE}1,2,3,{last}")
    expected = np.vstack([np.loadtxt(io.StringIO(WHOLE), delimiter=","), [1, 2, 3, value]])
    for load in loads(path):
        np.testing.assert_array_equal(load(), expected, strict=True)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (WHOLE + "1,2,x,4\n" * ROWS, f"line {ROWS + 1}, column 3: 'x'"),
        (f"1,{2**53 + 1},3,4\n{WHOLE}1,2,3,0.5\n", "line 1, column 2: float64 cannot hold"),
        ("x,1\n" * ROWS + "7,1\n", f"line {ROWS + 1}, column 1: '7' is a number"),
        ("1,2,\n" * ROWS + "1,2,3\n", f"line {ROWS + 1}, column 3: the row has 3 cells"),
        ("0.5\t1\n" * ROWS + "0,5\t1\n", f"line {ROWS + 1}, column 1: '0,5' has a comma"),
        ("x,1\n" * 10 * ROWS + "#7,1\n", f"line {10 * ROWS + 1}, column 1: it may be a comment"),
    ],
    ids=["text", "inexact", "name", "column", "mark", "comment"],
)
def test_the_first_error_is_the_one_reported_wherever_it_lies(path, text, named):
    lx.set_threads(4)
    path.write_text(text)
    for load in loads(path):
        with refused(lx.Status.FORMAT_ERROR, named):
            load()


def test_lines_may_be_longer_than_blocks(path):
    x = np.arange(3 * 70_000).reshape(3, -1)
    header = ",".join(f"c{column}" for column in range(x.shape[1]))
    np.savetxt(path, x, "%d", ",", header=header, comments="")
    for load in loads(path):
        np.testing.assert_array_equal(load(), x, strict=True)
    assert lx.load_labels(path, 1) == header.split(",")


@pytest.mark.parametrize("before", ["", "1,2\n" * 2000], ids=["first", "later"])
def test_a_line_past_the_limit_is_refused_without_being_read_through(path, before):
    megabyte = gzip.compress(b"1" * 2**20)
    path.write_bytes(gzip.compress(before.encode()) + megabyte * 4096)
    start = time.process_time()
    with refused(lx.Status.UNSUPPORTED, f"line {before.count(',') + 1}:", MAX_LINE_BYTES):
        lx.load(path)
    assert time.process_time() - start < 5


def test_a_copy_needs_little_beyond_its_result_and_a_mapping_less(path):
    lx.set_threads(2)
    rows, columns = 4000, 1000
    path.write_text(("1," * (columns - 1) + "1\n") * (rows - 1) + "1," * (columns - 1) + "1.5\n")
    lx.set_memory_limit(lx.live_bytes() + rows * columns * 8 + (4 << 20))
    assert lx.sum(lx.load(path)).item() == rows * columns + 0.5
    lx.set_memory_limit(lx.live_bytes() + (16 << 20))
    with refused(lx.Status.OUT_OF_MEMORY, "map the file"):
        lx.load(path)
    assert lx.sum(lx.load(path, mmap="r")).item() == rows * columns + 0.5


def test_a_slice_of_a_mapping_parses_one_chunk(path):
    path.write_text(WHOLE * 5)
    x = lx.load(path, mmap="r")
    before = lx.decoded_chunks()
    assert to_numpy(x[4 * ROWS + 9]).tolist() == [9, -9, 2, 9000]
    assert lx.decoded_chunks() - before == 1


def test_a_mapping_notices_that_its_file_has_changed(path):
    path.write_text("1,2\n3,4\n")
    x = lx.load(path, mmap="r")
    path.write_text("5,6\n7,8\n")
    with refused(lx.Status.IO_ERROR, path, "changed"):
        lx.sum(x)


def test_reading_can_be_cancelled(path):
    path.write_bytes(gzip.compress(WHOLE.encode(), 1) * 100)
    before = lx.live_bytes()
    for read in (lx.load, lx.members):
        with lx.progress(lambda *_: True), refused(lx.Status.CANCELLED):
            read(path)
    assert lx.live_bytes() == before

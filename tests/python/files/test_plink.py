"""PLINK's .bed, .fam and .bim."""

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from samples import assert_opens_as
from writers import bed, bed_lists

GENOTYPES = np.array([[2, 0], [-1, 1], [1, 1], [0, 2], [2, -1]], np.int8)


@pytest.fixture
def path(folder):
    return bed(folder / "study.v2.bed", GENOTYPES)


def test_the_two_bits_mean_what_the_specification_says(path):
    path.write_bytes(bytes([0x6C, 0x1B, 1, 0b11_10_01_00, 0b00, 0b00_10_10_11, 0b01]))
    assert_opens_as(path, GENOTYPES)
    (member,) = lx.members(path)
    assert member[:4] == ("arr_0", lx.int8, (5, 2), lx.Missing(-1))
    assert lx.missing(lx.load(path, "r")) == lx.Missing(-1)


@pytest.mark.parametrize("by_variant", [True, False])
@pytest.mark.parametrize("shape", [(1, 1), (4, 8), (7, 130), (301, 6), (0, 3), (3, 0)])
def test_reads_either_order(draw, folder, shape, by_variant):
    genotypes = draw.numpy.integers(-1, 3, shape, np.int8)
    assert_opens_as(bed(folder / "x.bed", genotypes, by_variant), genotypes)


def test_the_labels_are_the_ids_however_the_lists_were_saved(path):
    people, variants = [f"p{i}" for i in range(5)], ["rs0", "rs1"]
    assert [lx.load_labels(path, axis) for axis in (0, 1)] == [people, variants]
    for name in (path.with_suffix(".fam"), path.with_suffix(".bim")):
        name.write_bytes(b"\n" + name.read_bytes().replace(b"\n", b"\r\n \r\n  ").rstrip())
    assert [lx.load_labels(path, axis) for axis in (0, 1)] == [people, variants]
    assert_opens_as(path, GENOTYPES)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "is empty"),
        (b"chr1\t10\t20\n", "not a PLINK .bed"),
        (b"\x6c\x1b\x10" + bytes(4), ".pgen"),
        (b"\x6c\x1b\x01" + bytes(3), "too short: it has 6 bytes, but the 5 people"),
        (b"\x6c\x1b\x01" + bytes(5), "too long"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(path, contents, cause):
    path.write_bytes(contents)
    with refused(lx.Status.FORMAT_ERROR, path, cause):
        lx.load(path, "r")


@pytest.mark.parametrize("ending", [".fam", ".bim"])
def test_a_list_that_is_absent_or_wrong_is_refused(path, ending):
    bed_lists(path, *{".fam": (9, 2), ".bim": (5, 1)}[ending])
    with refused(lx.Status.FORMAT_ERROR, "it has 7 bytes"):
        lx.load(path)
    path.with_suffix(ending).write_bytes(b"x" * (2**24 + 1))
    with refused(lx.Status.UNSUPPORTED, path.with_suffix(ending), "line longer than the limit"):
        lx.load(path)
    path.with_suffix(ending).unlink()
    with refused(lx.Status.IO_ERROR, path.with_suffix(ending), "No such file"):
        lx.load(path)


def test_an_option_for_text_is_refused(path):
    with refused(lx.Status.UNSUPPORTED, "PLINK", "dtype is only for text"):
        lx.load(path, dtype=lx.float32)

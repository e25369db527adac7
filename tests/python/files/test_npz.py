""".npz files, both ways with NumPy."""

import copy
import io
import struct
import zipfile

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from memory import place, to_longaxis
from samples import assert_every_cut_is_refused, assert_refused, assert_same, assorted
from writers import npy

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]


@pytest.fixture
def path(folder):
    return folder / "x.npz"


def _zip(entries, method=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, contents in entries:
            archive.writestr(name, contents)
    return file.getvalue()


def _restated(archive, size):
    """An archive of one entry, with another uncompressed size in both of its headers."""
    changed = bytearray(archive)
    struct.pack_into("<I", changed, 22, size)
    struct.pack_into("<I", changed, archive.rindex(b"PK\1\2") + 24, size)
    return bytes(changed)


@pytest.mark.parametrize("compress", [False, True])
def test_numpy_reads_what_is_saved_from_any_layout(draw, path, compress):
    arrays = assorted(draw)
    lx.save_all(path, {name: place(draw, x).array for name, x in arrays.items()}, compress)
    with np.load(path) as theirs:
        assert_same(theirs, arrays)
        assert {each.compress_type for each in theirs.zip.infolist()} == {METHODS[compress]}


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_what_numpy_saves_loads(draw, path, save):
    arrays = assorted(draw)
    save(path, **{name: x.copy(draw.choice("CF")) for name, x in arrays.items()})
    assert_same(lx.load_all(path), arrays)


def test_members_of_many_chunks_and_either_byte_order_come_whole(path):
    x = np.arange(1_500_000, dtype=np.int32)
    np.savez(path, x.astype(">i4"), x)
    assert_same(lx.load_all(path), {"arr_0": x, "arr_1": x})
    lx.save(path, lx.arange(1_500_000))
    assert_matches(np.load(path)["arr_0"], np.arange(1_500_000))


def test_an_archive_may_be_empty(path):
    lx.save_all(path, {})
    assert list(np.load(path)) == []
    np.savez(path)
    assert lx.load_all(path) == {}


def test_the_first_bytes_tell_the_format_and_not_the_name(folder):
    (folder / "x.params").write_bytes(_zip([("x.npy", npy(np.arange(3)))]))
    assert lx.load(folder / "x.params").tolist() == [0, 1, 2]


def test_an_archive_that_a_desktop_zipped_again_gives_the_same_arrays(path):
    litter = [("data/", ""), ("__MACOSX/._x.npy", "\0\5\26\7"), (".DS_Store", "?"), ("README", "")]
    path.write_bytes(_zip([*litter, ("x.npy", npy(np.arange(3)))], zipfile.ZIP_DEFLATED))
    assert_same(lx.load_all(path), {"x": np.arange(3)})


def test_a_member_needs_no_suffix(path):
    path.write_bytes(_zip([("a", npy(np.arange(3))), ("b.npy", npy(np.ones(2))), ("c", "a" * 99)]))
    assert_same(lx.load_all(path), {"a": np.arange(3), "b": np.ones(2)})


def test_an_archive_does_not_record_when_it_was_saved(path):
    lx.save(path, lx.arange(3))
    with zipfile.ZipFile(path) as archive:
        assert archive.infolist()[0].date_time == (1980, 1, 1, 0, 0, 0)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_an_appended_member_replaces_its_namesake(path):
    path.write_bytes(_zip([("x.npy", npy(np.zeros(2))), ("x.npy", npy(np.ones(3)))]))
    assert_matches(lx.load(path), np.load(path)["x"])
    assert_matches(lx.load(path, name="x"), np.load(path)["x"])


def test_a_name_finds_the_member_that_a_listing_has(path):
    arrays = {"a": np.arange(3), "b.npy": np.ones(2), "format": np.zeros(1)}
    entries = [("a", npy(arrays["a"])), ("b.npy.npy", npy(arrays["b.npy"]))]
    others = [("format.npy", npy(arrays["format"])), ("format", "text"), ("__MACOSX/c.npy", "")]
    path.write_bytes(_zip([*entries, *others]))
    assert_same({name: lx.load(path, name=name) for name in arrays}, arrays)
    for name in ["b", "a.npy", "__MACOSX/c"]:
        with refused(lx.Status.INVALID_ARGUMENT, path, f"no array '{name}'"):
            lx.load(path, name=name)


def test_one_member_opens_beside_those_that_cannot(path):
    np.savez(path, good=np.arange(3), waves=np.ones(2, complex))
    assert lx.load(path, name="good").tolist() == [0, 1, 2]
    assert lx.load(path).tolist() == [0, 1, 2]
    good, waves = lx.members(path)
    assert good == ("good", lx.int64, (3,), None, None, None)
    assert waves.name == "waves" and waves.dtype is None and "complex" in waves.refusal
    with refused(lx.Status.INVALID_ARGUMENT, path, "no array 'god'", "'good'"):
        lx.load(path, name="god")
    assert_refused(path, path.read_bytes(), lx.Status.UNSUPPORTED, "'waves'", "complex")


def test_one_of_several_members_needs_its_name(path):
    np.savez(path, first=[1], second=[2])
    with refused(lx.Status.INVALID_ARGUMENT, path, "2 arrays", "'first', 'second'"):
        lx.load(path)


@pytest.mark.parametrize("writer", ["NumPy", "longaxis"])
def test_stored_members_are_mapped_where_they_lie(draw, path, writer):
    arrays = assorted(draw) | {"large": np.arange(2**17).reshape(2**9, -1).T}
    if writer == "NumPy":
        np.savez(path, **arrays)
    else:
        lx.save_all(path, {name: to_longaxis(x) for name, x in arrays.items()})
    before = lx.live_bytes()
    mapped = lx.load_all(path, "r")
    assert lx.live_bytes() - before < arrays["large"].nbytes / 4
    assert_same(mapped, arrays)


def test_a_member_is_not_mapped_if_it_is_compressed_or_to_be_written(path):
    np.savez_compressed(path, x=np.arange(3))
    with refused(lx.Status.UNSUPPORTED, path, "'x' is compressed", "not mapped"):
        lx.load(path, "r")
    np.savez(path, x=np.arange(3))
    with refused(lx.Status.UNSUPPORTED, path, "cannot be mapped for writing"):
        lx.load(path, "r+")


def test_a_sparse_matrix_is_refused(path):
    np.savez(path, indices=[0], indptr=[0, 1], format=b"csr", shape=(1, 1), data=[1.0])
    assert_refused(path, path.read_bytes(), lx.Status.UNSUPPORTED, "sparse")
    with refused(lx.Status.UNSUPPORTED, path, "sparse"):
        lx.load(path, name="data")


def test_a_format_and_a_shape_do_not_make_an_array_sparse(path):
    np.savez(path, data=np.arange(3), shape=(1, 3), format="RGB")
    assert lx.load(path, name="data").tolist() == [0, 1, 2]


def test_members_that_share_their_packed_bytes_are_refused(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", npy(np.zeros(2**20)))
        for index in range(80):
            archive.filelist.append(copy.copy(archive.filelist[0]))
            archive.filelist[-1].filename = f"{index}.npy"
    assert_refused(path, path.read_bytes(), lx.Status.FORMAT_ERROR, "claim more")


@pytest.mark.parametrize("method", METHODS)
def test_an_archive_cut_anywhere_is_refused(path, method):
    assert_every_cut_is_refused(path, _zip([("x.npy", npy(np.arange(3)))], method))


def test_a_changed_bit_is_noticed(path):
    archive = _zip([("x.npy", npy(np.full(100, 0x55, np.uint8)))])
    path.write_bytes(archive.replace(b"UUUU", b"UUUT", 1))
    with refused(lx.Status.FORMAT_ERROR, path, "'x'", "CRC"):
        lx.load(path)


def test_a_member_that_inflates_past_its_stated_size_is_refused(path):
    honest = npy(np.zeros(10, np.uint8))
    path.write_bytes(_restated(_zip([("x.npy", honest + bytes(2**24))], METHODS[1]), len(honest)))
    lx.set_memory_limit(lx.live_bytes() + 1000)
    with refused(lx.Status.FORMAT_ERROR, path, "'x'"):
        lx.load(path)


@pytest.mark.parametrize("method", METHODS)
def test_a_size_that_the_packed_bytes_cannot_give_is_refused(path, method):
    header = npy(np.zeros(10, np.uint8))[:-10].replace(b"(10,), }        ", b"(2000000000,), }")
    archive = _zip([("x.npy", header)], method)
    assert_refused(path, archive, lx.Status.FORMAT_ERROR, "truncated", 2_000_000_000)
    assert_refused(path, _restated(archive, 2_000_000_128), lx.Status.FORMAT_ERROR, "claims")


def test_other_archives_are_refused(path):
    assert_refused(path, _zip([("model/data.pkl", "")]), lx.Status.FORMAT_ERROR, "no .npy")
    packed = _zip([("x.npy", npy(np.ones(1)))], zipfile.ZIP_BZIP2)
    assert_refused(path, packed, lx.Status.UNSUPPORTED, "method 12")


def test_too_many_members_are_refused(path):
    archive = _zip((f"{index}.npy", "") for index in range(100_001))
    assert_refused(path, archive, lx.Status.UNSUPPORTED, 100_000)

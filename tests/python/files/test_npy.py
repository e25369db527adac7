""".npy files, both ways with NumPy."""

import gc
import struct

import longaxis as lx
import numpy as np
import pytest
from draws import EMPTY_SHAPES
from dtypes import ALL, BFLOAT16, name_of
from expectations import assert_matches, refused
from memory import canonical, handle_bytes, place, to_longaxis

DTYPES = [dtype for dtype in ALL if dtype != BFLOAT16]
SHAPES = [(), (1,), (1000,), (7, 5), (2, 3, 4), (1,) * 31 + (2,), *EMPTY_SHAPES[:5]]
MODES = [None, "r", "r+"]


@pytest.fixture
def path(folder):
    return folder / "x.npy"


def _write(path, header, data=bytes(48)):
    text = header.encode() + b" " * (-(len(header) + 11) % 64) + b"\n"
    path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + data)


def _header(descr="'<f8'", order="False", shape="(2, 3)"):
    return f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}"


@pytest.mark.parametrize("dtype", DTYPES, ids=name_of)
def test_numpy_reads_what_is_saved_from_any_layout(draw, path, dtype):
    for shape in [(), (7, 5), *draw.sample(SHAPES, 3)]:
        draw.repeats = draw.chance(0.2)
        x = draw.array(shape, dtype, "bits")
        lx.save(path, place(draw, x).array)
        assert_matches(canonical(np.load(path)), x)


@pytest.mark.parametrize("dtype", DTYPES, ids=name_of)
def test_what_numpy_saves_loads_in_both_orders(draw, path, dtype):
    for shape in SHAPES:
        for order in "CF":
            x = draw.array(shape, dtype, "bits").copy(order)
            np.save(path, x)
            for mode in MODES:
                assert_matches(lx.load(path, mmap=mode), x)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)], ids=str)
def test_every_format_version_loads(path, version):
    x = np.arange(6.0).reshape(2, 3)
    with path.open("wb") as file:
        np.lib.format.write_array(file, x, version)
    for mode in MODES:
        assert_matches(lx.load(path, mmap=mode), x)


@pytest.mark.parametrize("dtype", [each for each in DTYPES if each.itemsize > 1], ids=name_of)
def test_big_endian_files_load_but_do_not_map(draw, path, dtype):
    x = draw.array((33, 7), dtype, "bits")
    for order in "CF":
        np.save(path, x.byteswap().view(dtype.newbyteorder(">")).copy(order))
        assert_matches(lx.load(path), x)
    for mode in MODES[1:]:
        with refused(lx.Status.UNSUPPORTED):
            lx.load(path, mmap=mode)


@pytest.mark.parametrize(
    "header",
    [
        '{"shape":(2,3),"fortran_order":False,"descr":"<f8"}',
        "{u'descr': u'<f8', u'fortran_order': False, u'shape': (2L, 3L), }",
        "{'descr': '=f8', 'fortran_order': False, 'shape': (2,3,)}",
        "{ 'descr' : 'f8',\r\n 'fortran_order' : False,\t'shape' : [2, 3] }\0\0",
    ],
)
def test_headers_are_read_as_other_writers_spell_them(path, header):
    _write(path, header, np.arange(6.0).tobytes())
    assert_matches(lx.load(path), np.arange(6.0).reshape(2, 3))


@pytest.mark.parametrize("descr", [*"?bhiqBHIQefd", "<d", ">f", "|B", "bool", "int16", "float32"])
def test_a_dtype_may_be_a_letter_or_a_name(path, descr):
    x = np.arange(6).reshape(2, 3).astype(descr)
    _write(path, _header(descr=repr(descr)), x.tobytes())
    assert_matches(lx.load(path), x.astype(x.dtype.newbyteorder("=")))


@pytest.mark.parametrize(
    ("dtype", "cause"),
    [(object, "objects"), (np.complex64, "complex"), ("i4,f4", "structured"), ("U3", "<U3")],
)
def test_a_foreign_kind_of_array_is_named(path, dtype, cause):
    np.save(path, np.zeros(3, dtype))
    with refused(lx.Status.UNSUPPORTED, path, cause):
        lx.load(path)


def test_only_a_writable_mapping_changes_the_file(path):
    np.save(path, np.arange(5))
    lx.load(path)[0] = 70
    with refused(lx.Status.READ_ONLY):
        lx.load(path, mmap="r")[1] = 80
    lx.load(path, mmap="r+")[2] = 90
    assert np.load(path).tolist() == [0, 1, 90, 3, 4]


def test_a_mapping_does_not_count_as_live_memory(path):
    np.save(path, np.ones(100_000))
    gc.collect()
    before = lx.live_bytes()
    x = lx.load(path, mmap="r")
    assert lx.live_bytes() == before + handle_bytes() and x.item(-1) == 1


def test_a_mapped_array_can_be_saved_over_its_own_file(path):
    np.save(path, np.arange(5000))
    x = lx.load(path, mmap="r")
    lx.save(path, x[::-1])
    assert_matches(x, np.arange(5000))
    assert_matches(np.load(path), np.arange(5000)[::-1])
    assert list(path.parent.iterdir()) == [path]


def test_saving_bfloat16_is_refused_and_keeps_the_old_file(path):
    path.write_bytes(b"old")
    with refused(lx.Status.UNSUPPORTED, "bfloat16"):
        lx.save(path, lx.ones((2,), lx.bfloat16))
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("mode", MODES)
def test_a_file_cut_anywhere_is_refused(path, mode):
    lx.save(path, to_longaxis(np.arange(3, dtype=np.int16)))
    whole = path.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with refused(lx.Status.FORMAT_ERROR, path.name):
            lx.load(path, mmap=mode)


MALFORMED = {lx.Status.FORMAT_ERROR}
TOO_LARGE = {lx.Status.FORMAT_ERROR, lx.Status.OVERFLOW}
FOREIGN = {lx.Status.FORMAT_ERROR, lx.Status.UNSUPPORTED}
NO_SHAPE = {lx.Status.FORMAT_ERROR, lx.Status.INVALID_ARGUMENT}


@pytest.mark.parametrize(
    ("header", "statuses"),
    [
        (_header(shape="(2, 4)"), MALFORMED),
        (_header(shape=f"({2**32 + 6},)"), MALFORMED),
        (_header(shape=f"({2**50},)"), MALFORMED),
        (_header(shape=f"({2**61},)"), TOO_LARGE),
        (_header(shape=f"({2**32}, {2**32})"), TOO_LARGE),
        (_header(shape=f"({2**64 + 6},)"), TOO_LARGE),
        (_header(shape="(-2, -3)"), NO_SHAPE),
        (_header(shape=str((1,) * 33)), NO_SHAPE | FOREIGN),
        (_header(shape="(2.0, 3)"), MALFORMED),
        (_header(shape="(2, 3"), MALFORMED),
        (_header(order="7"), MALFORMED),
        (_header(descr="'<c8'"), FOREIGN),
        (_header(descr="'|O'"), FOREIGN),
        (_header(descr="'<i3'"), FOREIGN),
        (_header(descr="''"), FOREIGN),
        (_header(descr="[('a', '<f8')]"), FOREIGN),
        ("{'descr': '<f8', 'fortran_order': False}", MALFORMED),
        ("{'descr': '<f8", MALFORMED),
        ("", MALFORMED),
    ],
)
def test_a_lying_header_is_refused(path, header, statuses):
    _write(path, header)
    before = lx.live_bytes()
    for mode in MODES:
        with pytest.raises(lx.Error) as caught:
            lx.load(path, mmap=mode)
        assert caught.value.status in statuses, caught.value
    assert lx.live_bytes() == before


@pytest.mark.parametrize(
    "start", [b"\x93NUMPX\1\0", b"\x93NUMPY\x09\0", b"\x93NUMPY\2\0\xff\xff\xff\xff"]
)
def test_a_bad_magic_version_or_header_length_is_refused(path, start):
    np.save(path, np.ones(3))
    path.write_bytes(start + path.read_bytes()[len(start) :])
    with pytest.raises(lx.Error) as caught:
        lx.load(path)
    assert caught.value.status in FOREIGN, caught.value


def test_a_path_that_cannot_be_opened_is_named(tmp_path):
    missing = tmp_path / "no such folder" / "x.npy"
    with refused(lx.Status.IO_ERROR, missing):
        lx.load(missing)
    with refused(lx.Status.IO_ERROR, missing):
        lx.save(missing, lx.ones((1,)))
    with refused(lx.Status.IO_ERROR, tmp_path):
        lx.load(tmp_path)

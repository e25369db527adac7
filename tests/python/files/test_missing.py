"""Missing-value codes in files, against NumPy, json and headers written by hand."""

import json
import struct
import zipfile

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from longaxis import Missing, Status
from samples import MODES
from writers import npy_with_comment, safetensors, safetensors_with, tensor

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
EXTREMES = [(name, code) for name in INTEGERS for code in (np.iinfo(name).min, np.iinfo(name).max)]
SMALL = np.array([1, -1, 0], np.int8)
BAD_RECORDS = [
    *(
        (SMALL, record, "not a plain decimal integer")
        for record in ["", "NA", "1.0", "+1", "01", "-0", "1 2", "1 Logical", "logical", str(2**64)]
    ),
    (SMALL.astype(np.int64), str(-(2**63) - 1), "not a plain decimal integer"),
    (SMALL.astype(np.int64), str(2**63), "int64 cannot hold"),
    (SMALL.astype(np.uint64), "-1", "uint64 cannot hold"),
    (SMALL, "128 logical", "int8 cannot hold"),
    (SMALL.astype(np.float32), "-1", "not float32"),
    (SMALL.astype(bool), "1", "not bool"),
]


def _ours(x, code=None, logical=False):
    copy = lx.copy(lx.from_dlpack(x), order="F" if np.isfortran(x) else "C")
    return lx.with_missing(copy, None if code is None else Missing(code, logical))


def _codes(path, mode=None):
    return {name: lx.missing(x) for name, x in lx.load_all(path, mode).items()}


def _split(path):
    contents = path.read_bytes()
    start = 8 + struct.unpack_from("<Q", contents)[0]
    return json.loads(contents[8:start]), contents[start:]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("dtype", "code"), EXTREMES)
def test_numpy_reads_and_maps_a_file_with_a_code(folder, dtype, code, order):
    path, x = folder / "x.npy", np.array([[1, code, 0], [code, 0, 1]], dtype, order=order)
    lx.save(path, _ours(x, code, logical=True))
    header = path.read_bytes()[: -x.nbytes]
    assert len(header) % 64 == 0
    assert header.rstrip().endswith(f"}} # longaxis.missing: {code} logical".encode())
    for mode in MODES:
        np.testing.assert_array_equal(np.load(path, mode), x)
        assert lx.missing(lx.load(path, mode)) == (code, True)


@pytest.mark.parametrize("compress", [False, True])
def test_each_member_of_an_npz_has_its_own_code(folder, compress):
    path = folder / "x.npz"
    coded = {f"{dtype} {code}": (np.array([code], dtype), code) for dtype, code in EXTREMES}
    coded["plain"] = (SMALL, None)
    lx.save_all(path, {name: _ours(*each) for name, each in coded.items()}, compress)
    with np.load(path) as theirs:
        for name, (x, code) in coded.items():
            np.testing.assert_array_equal(theirs[name], x)
            assert lx.missing(lx.load(path, name=name)) == (None if code is None else (code, False))


@pytest.mark.parametrize(("dtype", "code"), EXTREMES)
def test_safetensors_has_a_string_of_metadata_for_each_code(folder, dtype, code):
    path, x, odd = folder / "x.safetensors", np.array([1, code], dtype), 'a "name": é\n'
    lx.save_all(path, {"x": _ours(x, code), odd: _ours(SMALL, -1, True), "plain": _ours(SMALL)})
    header, data = _split(path)
    assert header["__metadata__"] == {
        "longaxis.missing:x": str(code),
        f"longaxis.missing:{odd}": "-1 logical",
    }
    assert data == x.tobytes() + 2 * SMALL.tobytes()
    for mode in MODES:
        assert _codes(path, mode) == {"x": (code, False), odd: (-1, True), "plain": None}


@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_a_code_that_is_taken_off_leaves_no_trace(folder, suffix):
    plain, coded, cleared = (folder / f"{name}.{suffix}" for name in "abc")
    lx.save(plain, _ours(SMALL))
    lx.save(coded, _ours(SMALL, -1))
    lx.save(cleared, lx.with_missing(lx.load(coded), None))
    assert cleared.read_bytes() == plain.read_bytes()
    assert b"longaxis" not in plain.read_bytes()


@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_a_copy_of_a_slice_of_a_loaded_array_is_saved_with_its_code(folder, suffix):
    lx.save(folder / f"a.{suffix}", _ours(SMALL, -1, True))
    lx.save(folder / "b.npy", lx.copy(lx.load(folder / f"a.{suffix}")[1:]))
    assert lx.missing(lx.load(folder / "b.npy")) == (-1, True)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<i2", ">i2", ">u8"])
def test_a_code_is_a_number_in_either_byte_order(folder, dtype, order):
    path, x = folder / "x.npy", np.array([[1, 258, 3], [258, 5, 6]], dtype, order=order)
    path.write_bytes(npy_with_comment(x, " # longaxis.missing: 258"))
    assert lx.missing(lx.load(path)) == (258, False)
    assert lx.load(path).tolist() == np.load(path).tolist() == x.tolist()


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("#longaxis.missing:-1", (-1, False)),
        ("  #\tlongaxis.missing:  0 logical  \r", (0, True)),
        (" # a note\n# longaxis.missing: 5\n# another", (5, False)),
        (" #", None),
        (" # missing: -1", None),
        (" # see longaxis.missing: -1", None),
        (" # longaxis.missingness: high", None),
    ],
)
def test_other_comments_are_ignored(folder, comment, expected):
    path = folder / "x.npy"
    path.write_bytes(npy_with_comment(SMALL, comment))
    assert lx.missing(lx.load(path)) == expected


def test_text_on_the_line_after_a_comment_is_refused(folder):
    path = folder / "x.npy"
    path.write_bytes(npy_with_comment(SMALL, " # a note\nmore"))
    with refused(Status.FORMAT_ERROR, path, "more"):
        lx.load(path)


@pytest.mark.parametrize(("x", "record", "cause"), BAD_RECORDS)
def test_a_bad_record_is_refused_and_other_members_still_open(folder, x, record, cause):
    npy, npz, tensors = folder / "x.npy", folder / "x.npz", folder / "x.safetensors"
    npy.write_bytes(npy_with_comment(x, f" # longaxis.missing: {record}"))
    with zipfile.ZipFile(npz, "w") as archive:
        archive.write(npy, "bad.npy")
        archive.writestr("good.npy", npy_with_comment(SMALL, ""))
    metadata = {"longaxis.missing:bad": record}
    tensors.write_bytes(safetensors({"bad": x, "good": SMALL}, __metadata__=metadata))
    with refused(Status.FORMAT_ERROR, npy, f"missing-value code is '{record}'", cause):
        lx.load(npy)
    for path in (npz, tensors):
        with refused(Status.FORMAT_ERROR, path, "'bad'", f"code is '{record}'", cause):
            lx.load_all(path)
        assert_matches(lx.load(path, name="good"), SMALL)


@pytest.mark.parametrize("value", [-1, None, ["-1"], {"longaxis.missing:x": "-1"}])
def test_a_record_that_is_no_string_is_refused(folder, value):
    path = folder / "x.safetensors"
    path.write_bytes(safetensors({"x": SMALL}, __metadata__={"longaxis.missing:x": value}))
    with refused(Status.FORMAT_ERROR, "tensor 'x'", "missing-value code"):
        lx.load(path)


@pytest.mark.parametrize("spelling", [b"longaxis", rb"\u006congaxis"])
def test_records_are_neither_shown_nor_carried_as_metadata(folder, spelling):
    source, target = folder / "a.safetensors", folder / "b.safetensors"
    metadata = {"longaxis.missing:x": "-1", "by": "me", "longaxis.missing:gone": "?"}
    header = json.dumps({"__metadata__": metadata, "x": tensor("I8")}).encode()
    source.write_bytes(safetensors_with(header.replace(b"longaxis", spelling), bytes(4)))
    assert lx.load_metadata(source) == {"by": "me"}
    x = lx.load(source)
    lx.save_all(target, {"x": x + 1, "renamed": x})
    assert _split(target)[0]["__metadata__"] == {"by": "me", "longaxis.missing:renamed": "-1"}


@pytest.mark.parametrize("metadata", [{}, {"by": "me"}])
def test_a_code_is_recorded_beside_any_metadata(folder, metadata):
    given, carried = folder / "a.safetensors", folder / "b.safetensors"
    lx.save(given, _ours(SMALL, -1), metadata=metadata)
    carried.write_bytes(safetensors({"x": SMALL}, __metadata__=metadata))
    lx.save(carried, lx.with_missing(lx.load(carried), Missing(-1)))
    for path in (given, carried):
        assert _split(path)[0]["__metadata__"] == metadata | {"longaxis.missing:arr_0": "-1"}


def test_metadata_may_not_pose_as_a_record(folder):
    with refused(Status.INVALID_ARGUMENT, "longaxis.missing:arr_0", "missing-value code"):
        lx.save(folder / "x.safetensors", _ours(SMALL), metadata={"longaxis.missing:arr_0": "1"})
    assert not list(folder.iterdir())


@pytest.mark.parametrize(("dtype", "code"), EXTREMES)
def test_a_new_file_records_its_code(folder, dtype, code):
    path = folder / "x.npy"
    x = lx.create_file(path, lx.DType[dtype], (2, 3), "F", missing=Missing(code))
    x[0, 1] = code
    assert lx.missing(x) == lx.missing(lx.load(path)) == (code, False)
    assert np.load(path, "r").tolist() == [[0, code, 0], [0, 0, 0]]


def test_a_new_file_is_not_made_for_a_bad_code(folder):
    with refused(Status.OVERFLOW, "missing-value code is 128", "int8"):
        lx.create_file(folder / "x.npy", lx.int8, (3,), missing=Missing(128))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("order", "CF")
def test_a_mapping_saved_to_its_own_file_changes_the_code_and_stays_mapped(folder, order):
    path = folder / "x.npy"
    x = lx.create_file(path, lx.int64, (2, 3), order)
    before = path.read_bytes()
    for wanted in [Missing(-(2**63), True), Missing(7), Missing(7, True), None]:
        lx.save(path, lx.with_missing(x, wanted))
        x[0, 1] += 1
        assert lx.missing(lx.load(path)) == wanted
        assert np.load(path).tolist() == x.tolist()
    x[...] = 0
    assert path.read_bytes() == before


def test_mapped_tensors_change_their_codes_and_keep_their_places_and_metadata(folder):
    path = folder / "x.safetensors"
    tensors = {
        "wide": tensor("I16", [2], [4, 8]),
        "empty": tensor("I8", [0], [4, 4]),
        "narrow": tensor("I8", [4], [0, 4]),
    }
    header = {"__metadata__": {"by": "me", "longaxis.missing:wide": "-1"}} | tensors
    path.write_bytes(safetensors_with(header, bytes(range(8))))
    mapped = lx.load_all(path, "r+")
    wanted = {"narrow": Missing(3, True), "wide": None, "empty": None}
    lx.save_all(path, {name: lx.with_missing(mapped[name], code) for name, code in wanted.items()})
    mapped["narrow"][0] = 9
    metadata = {"by": "me", "longaxis.missing:narrow": "3 logical"}
    assert _split(path) == ({"__metadata__": metadata} | tensors, bytes([9, *range(1, 8)]))


@pytest.mark.parametrize(
    ("name", "contents"),
    [("x.npy", npy_with_comment(SMALL, "")), ("x.safetensors", safetensors({"arr_0": SMALL}))],
)
def test_a_code_that_the_header_of_a_mapped_file_has_no_room_for_is_refused(folder, name, contents):
    path = folder / name
    path.write_bytes(contents)
    x = lx.load(path, "r+")
    lx.save(path, x)
    with refused(Status.UNSUPPORTED, path, "missing-value code", "no room"):
        lx.save(path, lx.with_missing(x, Missing(-1)))
    assert path.read_bytes() == contents


def test_a_header_that_hides_a_tensor_is_not_rewritten(folder):
    path = folder / "x.safetensors"
    header = {name: tensor("I8", [1], [at, at + 1]) for at, name in enumerate("ayz")}
    path.write_bytes(safetensors_with(json.dumps(header).replace('"y"', '"z"').encode(), bytes(3)))
    mapped = lx.load_all(path, "r+")
    with refused(Status.UNSUPPORTED, path, "one name"):
        lx.save_all(path, {name: lx.with_missing(x, Missing(1)) for name, x in mapped.items()})

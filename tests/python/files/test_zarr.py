"""Zarr as zarr-python writes it, and as it should not be."""

import gzip
import json
import os
import struct
import zlib

import longaxis as lx
import numpy as np
import pytest
import zarr_python
from dtypes import ALL, BFLOAT16
from expectations import refused
from samples import assert_opens_as
from zarr_by_hand import write_group, write_metadata, write_zarr

X = np.arange(-300, 13 * 7 * 9 - 300, dtype=np.int32).reshape(13, 7, 9)
CHUNKS = (4, 3, 5)
WRITTEN = slice(0, 5)


def codec(name, **configuration):
    return {"name": name, "configuration": configuration}


def blosc(cname, shuffle):
    return codec("blosc", cname=cname, clevel=3, shuffle=shuffle, typesize=4, blocksize=0)


def sharding(chunks, codecs, **more):
    return codec("sharding_indexed", chunk_shape=chunks, codecs=codecs, **more)


LITTLE, BIG = codec("bytes", endian="little"), codec("bytes", endian="big")
ZSTD, CRC = codec("zstd", level=1, checksum=True), {"name": "crc32c"}
VERSION_3 = {
    "default": {},
    "plain": {"compressors": None},
    "gzip": {"compressors": codec("gzip", level=1)},
    "zlib": {"compressors": codec("numcodecs.zlib", level=1)},
    "blosc lz4": {"compressors": blosc("lz4", "shuffle")},
    "blosc zstd": {"compressors": blosc("zstd", "bitshuffle")},
    "checksums": {"compressors": [CRC, ZSTD, CRC, codec("gzip", level=1)]},
    "fletcher": {"compressors": codec("numcodecs.fletcher32")},
    "big-endian": {"serializer": BIG},
    "transposed": {"filters": [codec("transpose", order=[1, 2, 0])]},
    "dots": {"chunk_key_encoding": codec("default", separator=".")},
    "old keys": {"chunk_key_encoding": codec("v2", separator="/")},
    "shards": {"shards": (8, 6, 5)},
    "index first": {"shards": {"shape": (12, 3, 10), "index_location": "start"}},
    "transposed in shards": {
        "shards": (8, 6, 10),
        "filters": [codec("transpose", order=[2, 0, 1])],
    },
    "transposed shards": {
        "chunks": (12, 6, 12),
        "filters": [codec("transpose", order=[1, 2, 0])],
        "serializer": sharding([3, 6, 2], [BIG, ZSTD], index_codecs=[BIG]),
        "compressors": None,
    },
}
VERSION_2 = {
    "default": {},
    "column-major": {"order": "F", "compressors": {"id": "blosc", "cname": "lz4"}},
    "zlib": {"compressors": {"id": "zlib"}, "filters": [{"id": "shuffle", "elementsize": 4}]},
    "gzip": {"compressors": {"id": "gzip"}, "filters": []},
    "nested": {"compressors": None, "chunk_key_encoding": codec("v2", separator="/")},
}
FORMS = VERSION_3 | {f"2 {name}": each | {"zarr_format": 2} for name, each in VERSION_2.items()}
DTYPES = [dtype for dtype in ALL if dtype != BFLOAT16] + [np.dtype(">u2"), np.dtype(">f8")]
OTHERS = {
    "scalar": np.array(2.5),
    "empty": np.zeros((3, 0), np.int8),
    "waves": np.ones(2, complex),
    "deep/er/x": X,
}


def typed(dtype):
    return (X % 5 if dtype.kind in "bu" else X % 200 - 100).astype(dtype)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zarr")
    forms = [
        (folder / f"{name}.zarr", X, WRITTEN, {"chunks": CHUNKS, "fill_value": -7} | options)
        for name, options in FORMS.items()
    ]
    arrays = {dtype.str: typed(dtype) for dtype in DTYPES} | OTHERS
    groups = [
        (folder / f"{version}.zarr/{name}", x, ..., {"zarr_format": version})
        for version in (2, 3)
        for name, x in arrays.items()
    ]
    lacking = [(folder / "bz2.zarr", X, ..., {"zarr_format": 2, "compressors": {"id": "bz2"}})]
    zarr_python.write(forms + groups + lacking)
    return folder


@pytest.mark.parametrize("form", FORMS)
def test_reads_each_layout_and_codec_and_fills_what_was_never_written(written, form):
    expected = np.full_like(X, -7)
    expected[WRITTEN] = X[WRITTEN]
    assert_opens_as(written / f"{form}.zarr", expected)


@pytest.mark.parametrize("version", [2, 3])
def test_a_group_lists_its_arrays_and_opens_each_by_name(written, version):
    path = written / f"{version}.zarr"
    arrays = {dtype.str: typed(dtype) for dtype in DTYPES} | OTHERS
    members = {each.name: each for each in lx.members(path)}
    assert list(members) == sorted(arrays)
    assert "complex" in members.pop("waves").refusal
    for name, member in members.items():
        x = arrays[name]
        assert (member.dtype.name, member.shape) == (x.dtype.name, x.shape)
        assert_opens_as(path, x, name)
    assert_opens_as(path, X, "/deep/er/x")
    assert_opens_as(path / "deep", X)
    with refused(lx.Status.INVALID_ARGUMENT, "no array 'deep'"):
        lx.load(path, name="deep")


def test_members_gives_the_chunks_within_shards(written):
    assert lx.members(written / "shards.zarr") == [("arr_0", lx.int32, X.shape, None, CHUNKS, None)]
    assert lx.members(written / "transposed shards.zarr")[0].chunks == (2, 3, 6)


def test_a_codec_that_we_lack_is_refused_by_name(written):
    with refused(lx.Status.UNSUPPORTED, "bz2.zarr", "the codec 'bz2'"):
        lx.load(written / "bz2.zarr")


@pytest.mark.parametrize(
    ("dtype", "fill", "value"),
    [
        ("f4", "NaN", np.nan),
        ("f2", "-Infinity", -np.inf),
        ("f8", float("inf"), np.inf),  # which Python writes bare
        ("f4", "0x3fc00000", 1.5),
        ("u8", 2**64 - 1, 2**64 - 1),
        ("i2", 3.0, 3),
        ("?", True, True),
        ("i1", None, 0),
    ],
)
def test_reads_each_form_of_fill_value(folder, dtype, fill, value):
    write_metadata(folder, [5], dtype, [2], fill_value=fill)
    assert_opens_as(folder, np.full(5, value, dtype))


def test_a_root_without_metadata_is_a_group(folder):
    path = folder / "x.zarr"
    path.mkdir()
    with refused(lx.Status.FORMAT_ERROR, path, "no zarr.json"):
        lx.load(path)
    write_zarr(path / "x", X, CHUNKS)
    assert_opens_as(path, X)


def test_attributes_and_consolidated_metadata_may_be_large(folder):
    many = {str(key): {"shape": [key]} for key in range(20_000)}
    write_zarr(folder / "x", X, CHUNKS, attributes={"notes": many, "a": 'NaN " \\'})
    group = {"zarr_format": 3, "node_type": "group", "consolidated_metadata": many}
    (folder / "zarr.json").write_text(json.dumps(group))
    assert_opens_as(folder, X)


FORMAT, UNSUPPORTED = lx.Status.FORMAT_ERROR, lx.Status.UNSUPPORTED


def grid(*chunks):
    return {"chunk_grid": codec("regular", chunk_shape=chunks)}


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"shape": [-1]}, FORMAT, "shape is '[-1]'"),
        ({"shape": [1] * 33}, UNSUPPORTED, "32 axes"),
        ({"shape": [2**62]}, lx.Status.OVERFLOW, "2^63"),
        (grid(0), FORMAT, "chunks of shape (0)"),
        (grid(2, 2), FORMAT, "chunks of shape (2, 2)"),
        (grid(2**29), UNSUPPORTED, "limit of 2147483647 bytes"),
        ({"chunk_grid": codec("rectilinear")}, UNSUPPORTED, "'rectilinear'"),
        ({"zarr_format": 4}, FORMAT, "zarr_format is '4'"),
        ({"data_type": "string"}, UNSUPPORTED, "'string'"),
        ({"fill_value": 2**31}, FORMAT, "an element of int32"),
        ({"fill_value": 0.5}, FORMAT, "an element of int32"),
        ({"codecs": []}, FORMAT, "'bytes'"),
        ({"codecs": ["bytes", "made\x1bup"]}, UNSUPPORTED, r"the codec 'made\u001bup'"),
        ({"codecs": [ZSTD, "bytes"]}, UNSUPPORTED, "does not follow"),
        ({"codecs": ["bytes"] + [CRC] * 17}, UNSUPPORTED, "16 codecs"),
        ({"codecs": [codec("transpose", order=[1]), "bytes"]}, FORMAT, "order (1)"),
        ({"codecs": [sharding([3], ["bytes"])]}, FORMAT, "do not divide"),
        ({"codecs": [sharding([1], [])]} | grid(2**23), UNSUPPORTED, "8388608 chunks"),
        ({"chunk_key_encoding": codec("default", separator="/../")}, FORMAT, "'/../'"),
        ({"storage_transformers": [codec("x")]}, UNSUPPORTED, "'storage_transformers'"),
        ({"dimension_names": list(range(10_001))}, UNSUPPORTED, "10000 values"),
        ({"attributes": {"x": " " * 2**24}}, UNSUPPORTED, "limit of 16777216 bytes"),
        ({"attributes": json.loads("[" * 200 + "]" * 200)}, FORMAT, "128 deep"),
    ],
)
def test_bad_metadata_is_refused_with_its_cause(folder, fields, status, cause):
    write_metadata(folder, [4], "i4", [2])
    path = folder / "zarr.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))
    with refused(status, folder, cause):
        lx.load(folder, "r")


def test_metadata_that_is_cut_short_is_refused(folder):
    path = write_metadata(folder, [4], "i4", [2]) / "zarr.json"
    path.write_text(path.read_text()[:-9])
    with refused(FORMAT, path, "not JSON"):
        lx.load(folder)


def zstd_frame(data):
    """One raw block, in a frame that does not state its size."""
    return b"\x28\xb5\x2f\xfd\0\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


def blosc_frame(data):
    """With the flag that says that it is only copied."""
    return struct.pack("<4B3I", 2, 1, 2, 1, len(data), len(data), len(data) + 16) + data


ENCODERS = {"gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstd_frame, "blosc": blosc_frame}


@pytest.mark.parametrize("name", ENCODERS)
def test_a_chunk_of_the_wrong_size_is_an_error_that_names_it(folder, name):
    write_metadata(folder, [2, 200], "u1", [2, 100], codecs=["bytes", name])
    right = ENCODERS[name](bytes(range(200)))
    (folder / "c.0.0").write_bytes(right)
    for contents, cause in {
        ENCODERS[name](bytes(201)): "inflates past its size of 200 bytes",
        ENCODERS[name](bytes(199)): "199 bytes of elements, and not 200",
        right[:-5]: "damaged",
        b"": "bytes of elements" if name == "zstd" else "damaged",
        bytes(9999): "too many for a chunk",
    }.items():
        (folder / "c.0.1").write_bytes(contents)
        x = lx.load(folder, "r")
        assert x[1, :3].tolist() == [100, 101, 102]
        with refused(FORMAT, "chunk (0, 1)", folder, "'c.0.1'", cause):
            lx.sum(x)


@pytest.mark.parametrize("name", ["gzip", "zlib", "zstd"])
def test_so_is_a_large_one(folder, name):
    size = 2**24 + 5
    lx.save(folder / "x.zarr", lx.ones(size + 1, lx.uint8), chunks=(size + 1,))
    encoded = (
        (folder / "x.zarr/c/0").read_bytes()
        if name == "zstd"
        else ENCODERS[name](b"\1" * (size + 1))
    )
    for extent, contents, cause in (
        (size, encoded, "inflates past its size"),
        (size + 2, encoded, "bytes of elements"),
        (size + 1, encoded[:-20], "damaged"),
        (size + 1, encoded[:-1] + b"?", "damaged"),
    ):
        write_metadata(folder, [1], "u1", [extent], codecs=["bytes", name])
        (folder / "c.0").write_bytes(contents)
        with refused(FORMAT, "chunk (0)", cause):
            lx.load(folder)


@pytest.mark.parametrize(
    ("form", "place", "cause"),
    [("fletcher", 3, "Fletcher-32 checksum"), ("shards", -9, "crc32c checksum")],
)
def test_a_wrong_checksum_is_an_error(written, folder, form, place, cause):
    original = written / f"{form}.zarr"
    (folder / "c/0/0").mkdir(parents=True)
    (folder / "zarr.json").write_bytes((original / "zarr.json").read_bytes())
    contents = bytearray((original / "c/0/0/0").read_bytes())
    contents[place] ^= 1
    (folder / "c/0/0/0").write_bytes(contents)
    with refused(FORMAT, "'c/0/0/0'", cause):
        lx.load(folder)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(bytes(15), "no whole index"), (struct.pack("<2Q", 2**64 - 2, 4), "points outside")],
)
def test_a_shard_with_a_bad_index_is_an_error(folder, contents, cause):
    write_metadata(
        folder, [4], "u1", [4], codecs=[sharding([4], ["bytes"], index_codecs=["bytes"])]
    )
    (folder / "c.0").write_bytes(contents)
    with refused(FORMAT, "chunk (0)", cause):
        lx.load(folder)


def test_no_key_leaves_the_folder_unless_links_are_followed(folder):
    outside = write_zarr(folder / "outside", np.arange(4), [4])
    group = write_group(folder / "group.zarr")
    with refused(lx.Status.INVALID_ARGUMENT, "'../outside/zarr.json' leaves its folder"):
        lx.load(group, name="../outside")
    (group / "linked").symlink_to(outside)
    (write_metadata(group / "x", [4], "i8", [4]) / "c.0").symlink_to(outside / "c.0")
    assert "symbolic link" in lx.members(group)[0].refusal
    for name, key in (("linked", "'linked'"), ("x", "'x/c.0'")):
        with refused(UNSUPPORTED, key, "symbolic link", "follow_external"):
            lx.load(group, name=name)
        assert_opens_as(group, np.arange(4), name, follow_external=True)
    (outside / "c.0").unlink()
    with refused(lx.Status.IO_ERROR, "x/c.0", "No such file"):
        lx.load(group, name="x", follow_external=True)


def test_a_pipe_in_place_of_a_chunk_is_refused(folder):
    os.mkfifo(write_metadata(folder, [4], "u1", [4]) / "c.0")
    with refused(FORMAT, "'c.0' is not a regular file"):
        lx.load(folder)


def test_groups_that_nest_too_deep_are_refused(folder):
    deepest = write_group(folder)
    for _ in range(65):
        deepest = write_group(deepest / "g")
    with refused(UNSUPPORTED, "nested more than 64 deep"):
        lx.members(folder)

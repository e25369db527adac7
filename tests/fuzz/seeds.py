"""seeds.py FOLDER: writes a few valid files of each format into FOLDER/FORMAT."""

import gzip
import json
import struct
import sys
import zlib
from pathlib import Path

import netCDF4
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "python/files"))
import writers

ARRAYS = {
    "scalar": np.array(1.5),
    "empty": np.zeros((0, 2), np.int16),
    "matrix": np.ones((2, 3), ">u4", order="F"),
}
RECORDS = [writers.params_record(version, ARRAYS["matrix"]) for version in writers.PARAMS_VERSIONS]
CHUNK = bytes(range(12))
ZSTD = b"\x28\xb5\x2f\xfd\0\x58" + (len(CHUNK) << 3 | 1).to_bytes(3, "little") + CHUNK
BLOSC = struct.pack("<4B3I", 2, 1, 2, 1, 12, 12, 28) + CHUNK
PACKING = {"scale_factor": 0.5, "_FillValue": 770, "missing_value": [1, 2], "valid_range": [0, 999]}
TABLE = b'# note\nA title\n"","a","b"\r\n"x",1,NA\r\n\r\n"y",-2.5e3,9\r\n'


def files(*contents):
    """Of a format that has several, as tests/fuzz/files.h takes them apart."""
    return b"\n~~~\n".join(
        each if isinstance(each, bytes) else json.dumps(each).encode() for each in contents
    )


def named(name, **configuration):
    return {"name": name, "configuration": configuration}


def zarr_3(codecs, chunk, **fields):
    metadata = {
        "zarr_format": 3,
        "node_type": "array",
        "shape": [3, 2],
        "data_type": "int16",
        "chunk_grid": named("regular", chunk_shape=[2, 3]),
        "chunk_key_encoding": named("default", separator="."),
        "fill_value": "0x0102",
        "codecs": codecs,
    }
    return files(metadata | fields, b"", b"", chunk, chunk)


def zarr_2(compressor, chunk, **fields):
    metadata = {"zarr_format": 2, "shape": [3, 2], "chunks": [2, 3], "dtype": ">f2", "order": "F"}
    metadata |= {"fill_value": "NaN", "compressor": {"id": compressor}} | fields
    return files(b"", metadata, {"_ARRAY_DIMENSIONS": [], "_Unsigned": "true"}, b"", b"", chunk)


def netcdf(form):
    file = netCDF4.Dataset("seed", "w", format=form, memory=0)
    file.createDimension("t", None)
    file.createDimension("x", 3)
    file.createVariable("a", "i2", ("t", "x"), fill_value=3)[:2] = 1
    file.createVariable("b", "f4", ("t",)).setncatts({"add_offset": 1.5, "valid_min": 0.0})
    file.createVariable("c", "i1", ("x",)).setncatts({"_Unsigned": "true"})
    return bytes(file.close())


SHARDING = named(
    "sharding_indexed",
    chunk_shape=[1, 2],
    codecs=["bytes"],
    index_codecs=[named("bytes", endian="little")],
    index_location="end",
)
SEEDS = {
    "netcdf": [netcdf("NETCDF3_" + each) for each in ("CLASSIC", "64BIT_OFFSET", "64BIT_DATA")],
    "plink": [
        files(b"\x6c\x1b" + rest, b"f p 0 0 1 2\n" * 5, b"#\n1\tv\t0\t1\tA\tC\r\n" * 2)
        for rest in (b"\1abcd", b"\0abcde")
    ],
    "text": [
        b"\0" + table
        for table in (
            TABLE,
            gzip.compress(TABLE),
            b"a;b\n1,5;2\n",
            b"1\t2\n" * 99,
            b"a b\nx 1  2\n",
        )
    ],
    "zarr": [
        zarr_3(["bytes", "zstd"], ZSTD, attributes=PACKING),
        zarr_3([named("bytes", endian="big"), "blosc"], BLOSC),
        zarr_3(["bytes", "gzip", "crc32c", "numcodecs.fletcher32"], gzip.compress(CHUNK)),
        zarr_3(
            [named("transpose", order=[1, 0]), SHARDING],
            CHUNK + struct.pack("<6q", 0, 4, -1, -1, 8, 4),
        ),
        zarr_2("zlib", zlib.compress(CHUNK), filters=[{"id": "shuffle", "elementsize": 2}]),
        zarr_2("gzip", gzip.compress(CHUNK), dimension_separator="."),
    ],
    "npy": [
        *map(writers.npy, ARRAYS.values()),
        writers.npy_with_comment(ARRAYS["empty"], "# a note\n# longaxis.missing: -1 logical"),
    ],
    "params": [writers.params(RECORDS), writers.params(RECORDS[-1:], ["weight"])],
    "safetensors": [
        writers.safetensors(ARRAYS, __metadata__={"a": [None, True, -1, 0.5]}),
        writers.safetensors(ARRAYS, __metadata__={"longaxis.missing:empty": "-1 logical"}),
    ],
}

for name, seeds in SEEDS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True, exist_ok=True)
    for index, contents in enumerate(seeds):
        (folder / f"seed-{index}").write_bytes(contents)

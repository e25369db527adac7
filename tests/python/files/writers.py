"""Files made by hand from each format's description, so that no test reads only what we wrote."""

import io
import json
import struct

import numpy as np

PARAMS_V1, PARAMS_V2, PARAMS_V3 = 0xF993FAC8, 0xF993FAC9, 0xF993FACA
PARAMS_VERSIONS = [None, PARAMS_V1, PARAMS_V2, PARAMS_V3]
PARAMS_DTYPES = ["f4", "f8", "f2", "u1", "i4", "i1", "i8", "?", "i2", "u2", "u4", "u8"]


def npy(x):
    file = io.BytesIO()
    np.save(file, x)
    return file.getvalue()


def npy_with_comment(x, comment):
    """With no padding."""
    text = f"{np.lib.format.header_data_from_array_1_0(x)}{comment}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + x.tobytes("A")


def bed(path, genotypes, by_variant=True):
    """With its .fam and .bim. The genotypes are (people, variants), and -1 where missing."""
    records = genotypes.T if by_variant else genotypes
    codes = np.pad(np.array([3, 2, 0, 1], np.uint8)[records], [(0, 0), (0, -records.shape[1] % 4)])
    packed = codes[:, ::4] | codes[:, 1::4] << 2 | codes[:, 2::4] << 4 | codes[:, 3::4] << 6
    path.write_bytes(bytes([0x6C, 0x1B, by_variant]) + packed.tobytes())
    bed_lists(path, *genotypes.shape)
    return path


def bed_lists(path, people, variants):
    path.with_suffix(".fam").write_text("".join(f"f p{i} 0 0 1 -9\n" for i in range(people)))
    path.with_suffix(".bim").write_text("".join(f"1\trs{i}\t0\t9\tA\tC\n" for i in range(variants)))


def params_shape(version, shape, storage=0):
    """A shape of None is the unknown rank."""
    if version is None:
        return struct.pack(f"<{1 + len(shape)}I", len(shape), *shape)
    start = struct.pack("<I", version) + (
        b"" if version == PARAMS_V1 else struct.pack("<i", storage)
    )
    if shape is None:
        return start + struct.pack("<i", -1)
    return start + struct.pack(f"<i{len(shape)}q", len(shape), *shape)


def params_record(version, x, code=None):
    code = (
        PARAMS_DTYPES.index("?" if x.dtype == bool else x.dtype.str[1:]) if code is None else code
    )
    return params_shape(version, x.shape) + struct.pack("<iii", 2, 0, code) + x.tobytes()


def params(records, names=()):
    texts = [name.encode() if isinstance(name, str) else name for name in names]
    return b"".join(
        [struct.pack("<QQQ", 0x112, 0, len(records)), *records, struct.pack("<Q", len(texts))]
        + [struct.pack("<Q", len(text)) + text for text in texts]
    )


def safetensors_dtype(dtype):
    return "BOOL" if dtype.kind == "b" else f"{dtype.kind.upper()}{8 * dtype.itemsize}"


def tensor(dtype="U8", shape=(4,), offsets=(0, 4)):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def safetensors_with(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def safetensors(arrays, **more):
    header, data = dict(more), b""
    for name, x in arrays.items():
        header[name] = tensor(
            safetensors_dtype(x.dtype), x.shape, (len(data), len(data) + x.nbytes)
        )
        data += x.tobytes()
    return safetensors_with(header, data)

"""Writes uncompressed Zarr 3 as its specification says, with no library."""

import itertools
import json

import numpy as np
from dtypes import name_of


def write_metadata(folder, shape, dtype, chunks, **fields):
    metadata = {
        "zarr_format": 3,
        "node_type": "array",
        "shape": shape,
        "data_type": name_of(np.dtype(dtype)),
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": chunks}},
        "chunk_key_encoding": {"name": "default", "configuration": {"separator": "."}},
        "fill_value": 0,
        "codecs": ["bytes"],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "zarr.json").write_text(json.dumps(metadata | fields))
    return folder


def write_zarr(folder, x, chunks, shape=None, **fields):
    """With a larger `shape`, x is its first corner. What lies past an edge is poisoned."""
    write_metadata(folder, x.shape if shape is None else shape, x.dtype, chunks, **fields)
    starts = [range(0, extent, size) for extent, size in zip(x.shape, chunks, strict=True)]
    for start in itertools.product(*starts):
        part = x[(*map(slice, start, np.add(start, chunks)), ...)]
        chunk = np.full(np.prod(chunks, dtype=int) * x.itemsize, 0xA5, np.uint8).view(x.dtype)
        chunk.reshape(chunks)[(*map(slice, part.shape), ...)] = part
        key = ".".join(["c", *(str(at // size) for at, size in zip(start, chunks, strict=True))])
        (folder / key).write_bytes(chunk.tobytes())
    return folder


def write_group(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "zarr.json").write_text('{"zarr_format": 3, "node_type": "group"}')
    return folder

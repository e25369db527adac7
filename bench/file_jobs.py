"""Whole jobs that read a compressed or a text file."""

import importlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import longaxis as lx
import numpy as np
from job import Job, assert_equal

GRID, CHUNK = (2**14, 2**15), (512, 1024)
BANDS = [slice(row, row + CHUNK[0]) for row in range(0, GRID[0], CHUNK[0])]
TABLE = (2_000_000, 20)


def _fill_grid(target: Any) -> None:
    """A smooth field with noise on it, which compresses to about two thirds."""
    random = np.random.default_rng(1)
    waves = 1000 * np.sin(np.arange(GRID[1], dtype=np.float32) / 500)
    for band in BANDS:
        noise = random.standard_normal((CHUNK[0], GRID[1]), np.float32)
        target[band] = (waves + 20 * noise).astype(np.int16)


def _make_zarr(path: Path) -> None:
    zarr = importlib.import_module("zarr")
    _fill_grid(zarr.create_array(path, shape=GRID, chunks=CHUNK, dtype="int16"))


def _make_hdf5(path: Path) -> None:
    with importlib.import_module("h5py").File(path, "w") as file:
        _fill_grid(
            file.create_dataset("x", GRID, "int16", chunks=CHUNK, shuffle=True, compression="gzip")
        )


def _make_csv(path: Path) -> None:
    header = ",".join(f"x{column}" for column in range(TABLE[1]))
    values = np.random.default_rng(1).standard_normal(TABLE)
    np.savetxt(path, values, "%.6f", ",", header=header, comments="")


def _column_sums(path: Path) -> lx.Array:
    return lx.sum(lx.load(path, "r"), axis=0)


def _summed_by_bands(read: Callable[[slice], Any]) -> Any:
    """One band is summed while another is read."""

    def sums_of(band: slice) -> Any:
        return read(band).sum(axis=0, dtype=np.int64)

    with ThreadPoolExecutor(lx.threads()) as pool:
        return sum(pool.map(sums_of, BANDS))


def _with_tensorstore(path: Path) -> Any:
    place = {"driver": "zarr3", "kvstore": {"driver": "file", "path": str(path)}}
    x = importlib.import_module("tensorstore").open(place).result()
    return _summed_by_bands(lambda band: x[band].read().result())


def _with_zarr(path: Path) -> Any:
    return _summed_by_bands(importlib.import_module("zarr").open_array(path, mode="r").__getitem__)


def _with_h5py(path: Path) -> Any:
    with importlib.import_module("h5py").File(path) as file:
        return _summed_by_bands(file["x"].__getitem__)


def _with_pyarrow(path: Path) -> Any:
    return importlib.import_module("pyarrow.csv").read_csv(path)


JOBS = {
    "zarr_sums": Job(
        "column sums of a Zarr array",
        "grid.zarr",
        _make_zarr,
        _column_sums,
        {"TensorStore": _with_tensorstore, "zarr-python": _with_zarr},
        2,
    ),
    "hdf5_sums": Job(
        "the same in HDF5", "grid.h5", _make_hdf5, _column_sums, {"h5py": _with_h5py}, 4
    ),
    "load_csv": Job(
        "load a CSV",
        "table.csv",
        _make_csv,
        lx.load,
        {"pyarrow": _with_pyarrow},
        2,
        lambda ours, table: assert_equal(ours, np.column_stack(table.columns)),
    ),
}

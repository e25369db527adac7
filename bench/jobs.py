"""Whole jobs on files, beside the tools of their fields.

jobs.py NAME TOOL FOLDER makes one measurement, or with the tool "make" the job's file.
"""

import importlib
import json
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import longaxis as lx
import numpy as np
from measure import Measurement, timed

BUDGET = 512 * 2**20
GRID, CHUNK = (2**14, 2**15), (512, 1024)
BANDS = [slice(row, row + CHUNK[0]) for row in range(0, GRID[0], CHUNK[0])]
TABLE = (2_000_000, 20)
PEOPLE, VARIANTS = 20_000, 50_000

Tool = Callable[[Path], Any]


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


def _make_bed(path: Path) -> None:
    random = np.random.default_rng(1)
    with path.open("wb") as bed:
        bed.write(b"\x6c\x1b\x01")
        for share in random.uniform(0.05, 0.95, VARIANTS):
            draws = random.random(PEOPLE, np.float32) / 0.99
            codes = 2 * (draws > share**2).astype(np.uint8) + (draws > 1 - (1 - share) ** 2)
            codes[draws >= 1] = 1
            bed.write(codes[::4] | codes[1::4] << 2 | codes[2::4] << 4 | codes[3::4] << 6)
    path.with_suffix(".fam").write_text("".join(f"0 p{i} 0 0 1 -9\n" for i in range(PEOPLE)))
    path.with_suffix(".bim").write_text("".join(f"1 v{i} 0 {i + 1} A C\n" for i in range(VARIANTS)))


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


def _frequencies(path: Path) -> lx.Array:
    return lx.evaluate(lx.mean(lx.load(path, "r"), axis=0, skip=-1) / 2)


def _with_plink2(path: Path) -> Path:
    stem = path.with_suffix("")
    options = ["--bfile", stem, "--freq", "--out", stem, "--threads", str(lx.threads())]
    subprocess.run(["plink2", *map(str, options), "--silent", "--memory", "640"], check=True)
    return path.with_suffix(".afreq")


@dataclass(frozen=True)
class Job:
    title: str
    file: str
    make: Callable[[Path], None]
    ours: Tool
    peers: dict[str, Tool]
    target: float
    # What a peer gives, as an array. It is not timed.
    values_of: Callable[[Any], Any] = np.asarray
    tolerance: float = 0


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
        lambda table: np.column_stack(table.columns),
    ),
    "allele_frequencies": Job(
        "allele frequencies of a .bed",
        "genotypes.bed",
        _make_bed,
        _frequencies,
        {"plink2": _with_plink2},
        1,
        lambda report: np.loadtxt(report, usecols=4),
        1e-5,  # it prints six digits
    ),
}


def _measure(job: Job, tool: str, path: Path) -> Measurement:
    if tool == "longaxis":
        lx.set_memory_limit(BUDGET)
        return timed(job.ours, [path])
    theirs = job.values_of(job.peers[tool](path))
    ours: np.ndarray[Any, Any] = np.from_dlpack(job.ours(path))
    np.testing.assert_allclose(ours, theirs, rtol=job.tolerance)
    del ours, theirs
    return timed(job.peers[tool], [path])


def main(name: str, tool: str, folder: str) -> None:
    job = JOBS[name]
    path = Path(folder, job.file)
    if tool == "make":
        job.make(path)
    else:
        print(json.dumps(asdict(_measure(job, tool, path))))


if __name__ == "__main__":
    main(*sys.argv[1:])

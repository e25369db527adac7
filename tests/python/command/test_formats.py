"""Every command on every format, from writers other than the library's."""

import gzip
from pathlib import Path

import h5py
import longaxis as lx
import netCDF4
import numpy as np
import pytest
import writers
from memory import to_numpy
from running import answer, npy, number, refusal, run, zarr

X = np.random.default_rng(0).integers(0, 3, (30, 7)).astype(np.int8)
TEXT = "".join(",".join(map(str, row)) + "\n" for row in X).encode()


def hdf5(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("group/x", data=X, chunks=(8, 4), compression="gzip")


def netcdf(path, version):
    with netCDF4.Dataset(path, "w", format=version) as file:
        axes = [file.createDimension(*each) for each in zip("ab", X.shape, strict=True)]
        file.createVariable("x", "i1", axes)[:] = X


WRITERS = {
    "x.npy": lambda path: np.save(path, X),
    "column_major.npy": lambda path: np.save(path, np.asfortranarray(X)),
    "big_endian.npy": lambda path: np.save(path, X.astype(">f4")),
    "x.npz": lambda path: np.savez(path, x=X),
    "deflated.npz": lambda path: np.savez_compressed(path, x=X),
    "x.safetensors": lambda path: path.write_bytes(writers.safetensors({"x": X})),
    "x.params": lambda path: path.write_bytes(writers.params([writers.params_record(None, X)])),
    "x.zarr": lambda path: zarr(X, (8, 4), path),
    "x.h5": hdf5,
    "classic.nc": lambda path: netcdf(path, "NETCDF3_CLASSIC"),
    "x.nc": lambda path: netcdf(path, "NETCDF4"),
    "x.bed": lambda path: writers.bed(path, X),
    "x.csv": lambda path: path.write_bytes(TEXT),
    "x.csv.gz": lambda path: path.write_bytes(gzip.compress(TEXT)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_command_reads(name):
    WRITERS[name](Path(name))
    listed = [each for each in answer("info", name)["members"] if not each["error"]]
    assert [each["shape"] for each in listed] == [[30, 7]]
    assert [row["values"] for row in answer("head", name)["rows"]] == X[:10].tolist()
    rows = answer("stats", name, "--axis", 0)["rows"]
    assert [number(row["mean"]) for row in rows] == pytest.approx(X.mean(0))
    assert [row["median"] for row in rows] == np.median(X, 0).tolist()
    bins = answer("hist", name, "--bins", 3)["bins"]
    assert [each["count"] for each in bins] == np.bincount(X.ravel()).tolist()
    rows = answer("top", name, "-n", 3)["rows"]
    assert [row["position"] for row in rows] == np.argwhere(X == 2)[:3].tolist()
    run("convert", name, "out.npy", "--member", listed[0]["name"])
    assert np.array_equal(np.load("out.npy"), X)
    assert run("diff", name, npy(X, "same.npy")) == ""


def read_hdf5(path):
    with h5py.File(path) as file:
        return file["x"][:]


READERS = {
    "o.npy": np.load,
    "o.npz": lambda path: np.load(path)["x"],
    "o.safetensors": lambda path: to_numpy(lx.load(path, name="x")),
    "o.zarr": lambda path: to_numpy(lx.load(path)),
    "o.h5": read_hdf5,
    "o.csv": lambda path: np.loadtxt(path, delimiter=","),
    "o.tsv.gz": np.loadtxt,
}


@pytest.mark.parametrize("name", READERS)
def test_convert_writes(name):
    np.savez("in.npz", x=X, other=X + 1)
    run("convert", "in.npz", name, "-m", "x", "-s", "2:,::-1", "-t", "float32")
    assert np.array_equal(READERS[name](name), X[2:, ::-1])


def test_info_gives_what_the_file_says():
    with h5py.File("x.h5", "w") as file:
        file.create_dataset("a", (1 << 33, 3), "i2", chunks=(10, 3)).attrs["_FillValue"] = -9
        file["words"] = "text"
    listed = answer("info", "x.h5")
    assert listed["file_bytes"] == Path("x.h5").stat().st_size
    assert listed["members"][0] == {
        "name": "a",
        "dtype": "int16",
        "shape": [1 << 33, 3],
        "chunks": [10, 3],
        "missing": -9,
        "bytes": 6 << 33,
        "error": None,
    }
    assert "dtype" in listed["members"][1]["error"]
    assert "(8589934592, 3)  (10, 3)       -9  51.5 GB" in run("info", "x.h5")


def test_one_of_several_arrays_must_be_named():
    np.savez("x.npz", a=X, b=X[0])
    assert "--member" in refusal("stats", "x.npz")
    assert "no array 'c'" in refusal("stats", "x.npz", "-m", "c")
    assert answer("stats", "x.npz", "-m", "b")["count"] == 7


def test_options_settle_how_text_is_read():
    Path("t.txt").write_text("junk 1\n2023\t2024\tnote\n1,500\t-\tx\n2,250\t4,000\ty\n")
    options = ["--skip-lines", 1, "--separator", r"\t", "--decimal", ",", "--header"]
    options += ["--no-row-names", "--missing-words", "-", "--text-dtype", "float32"]
    for columns in (["--columns", "1,0"], ["--named-columns", "2024", "--named-columns", "2023"]):
        shown = answer("head", "t.txt", *options, *columns)
        assert (shown["dtype"], shown["columns"]) == ("float32", ["2024", "2023"])
        assert [row["values"] for row in shown["rows"]] == [[None, 1.5], [4, 2.25]]
    assert run("diff", npy([[1.5, np.nan], [2.25, 4]]), "t.txt", *options, "--columns", "0,1") == ""
    assert "only for text" in refusal("head", "x.npy", "--header")

from pathlib import Path

import h5py
import longaxis as lx
import numpy as np
import pytest
import writers
from memory import to_numpy
from running import answer, budget, empty_zarr, npy, refusal, run


def values_in(path):
    return [row["values"][0] for row in answer("head", path)["rows"]]


def test_nothing_is_overwritten_without_force():
    npy([1], "old.npy")
    Path("link.npy").symlink_to("nowhere")
    Path("folder.zarr").mkdir()
    for target in ("old.npy", "link.npy", "folder.zarr"):
        assert "--force" in refusal("convert", npy([2]), target)
    assert values_in("old.npy") == [1]
    run("convert", "x.npy", "old.npy", "--force")
    run("convert", "old.npy", "old.npy", "--force", "--dtype", "int8")
    assert np.load("old.npy").tobytes() == b"\2"


@pytest.mark.parametrize(
    ("value", "dtype", "becomes"),
    [
        (np.int16(300), "uint8", 255),
        (np.int8(-1), "uint8", 0),
        (np.uint64(2**63), "int64", 2**63 - 1),
        (np.int64(2**53 + 1), "float64", 2**53),
        (np.int64(2**63 - 1), "float64", 2**63),
        (np.int32(2**24 + 1), "float32", 2**24),
        (np.float64(2**63), "int64", 2**63 - 1),
        (np.float64(-1.5), "int32", -1),
        (np.float32(np.inf), "int8", 127),
        (np.float64(1e300), "float32", np.inf),
        (np.float64(0.1), "float32", float(np.float32(0.1))),
        (np.int8(2), "bool", True),
    ],
)
def test_a_cast_that_changes_a_value_needs_lossy(value, dtype, becomes):
    x = np.array([[1, 0], [value, 1]], value.dtype)
    assert "at position 1,0" in refusal("convert", npy(x), "o.npy", "--dtype", dtype)
    assert not Path("o.npy").exists()
    run("convert", "x.npy", "o.npy", "--dtype", dtype, "--lossy")
    assert np.load("o.npy").tolist() == [[1, 0], [becomes, 1]]
    run("convert", "x.npy", "row.npy", "--dtype", dtype, "--slice", 0)
    assert np.load("row.npy").dtype == dtype


@pytest.mark.parametrize(
    ("x", "code", "dtype", "new_code"),
    [
        (np.int8([5, -1]), -1, "float32", None),
        (np.int16([5, -9]), -9, "int8", -9),
        (np.int8([5, -1]), -1, "uint16", 65535),
        (np.array([5, np.nan]), None, "int8", -128),
    ],
)
def test_what_is_missing_stays_missing(x, code, dtype, new_code):
    run("convert", npy(x, missing=code), "o.npy", "--dtype", dtype)
    assert values_in("o.npy") == [5, None]
    assert answer("info", "o.npy")["members"][0]["missing"] == new_code


def test_no_value_becomes_missing():
    path = npy([255, np.nan])
    assert "255 marks missing values" in refusal("convert", path, "o.npy", "-t", "uint8")
    run("convert", path, "o.npy", "-t", "uint8", "--lossy")
    assert values_in("o.npy") == [254, None]
    assert "missing" in refusal("convert", path, "b.npy", "-t", "bool", "--lossy")
    run("convert", npy([255.0]), "whole.npy", "-t", "uint8")
    assert values_in("whole.npy") == [255]


def test_all_arrays_go_with_their_names_chunks_and_compression():
    np.savez("x.npz", a=np.arange(12).reshape(3, 4), b=np.ones(2), c=np.zeros(1))
    run("convert", "x.npz", "o.h5", "--chunks", "2,2", "--compress")
    with h5py.File("o.h5") as file:
        assert (list(file), file["a"].chunks, file["a"].compression) == (
            list("abc"),
            (2, 2),
            "gzip",
        )
    written = answer("convert", "o.h5", "o.zarr", "-m", "c", "-m", "/a")["members"]
    assert [each["name"] for each in written] == ["c", "a"]
    assert to_numpy(lx.load("o.zarr", name="a")).sum() == 66
    assert "--member" in refusal("convert", "x.npz", "o.npy")
    np.savez("words.npz", a=np.ones(2), words=np.array(["a"]))
    assert "'words'" in refusal("convert", "words.npz", "w.h5")


def test_names_and_metadata_are_kept_where_they_have_a_place():
    writers.bed(Path("g.bed"), np.int8([[0, 1, -1], [2, 2, 0]]))
    run("convert", "g.bed", "g.csv", "--slice", "::-1,1:")
    assert Path("g.csv").read_text().replace('"', "") == ",rs1,rs2\np1,2,0\np0,1,NA\n"
    run("convert", "g.bed", "one.csv", "--slice", ":,1")
    assert answer("head", "one.csv")["columns"] == ["rs1"]
    tensors = writers.safetensors({"w": np.ones(2)}, __metadata__={"unit": "cm"})
    Path("w.safetensors").write_bytes(tensors)
    run("convert", "w.safetensors", "o.safetensors", "--dtype", "bfloat16")
    assert lx.load_metadata("o.safetensors") == {"unit": "cm"}


def test_a_file_larger_than_the_budget():
    path = empty_zarr((4000, 2000), (100, 2000), "f8", fill_value=3)
    run("convert", path, "o.npy", "--dtype", "int32", budget("16M"))
    x = np.load("o.npy")
    assert (x.dtype, x.shape, x.min(), x.max()) == ("i4", (4000, 2000), 3, 3)
    np.savez_compressed("deflated.npz", x[:2000])
    run("convert", "deflated.npz", "again.npy", budget("8M"))
    assert run("diff", "again.npy", "o.npy", "--slice", ":2000", budget("8M")) == ""

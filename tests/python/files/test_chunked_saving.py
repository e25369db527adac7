"""Saves to Zarr and HDF5: what other tools read of them, and what a failed one leaves."""

import errno
import os
import resource
import stat

import h5py
import longaxis as lx
import netCDF4
import numpy as np
import pytest
import systems
import zarr_python
from dtypes import BFLOAT16
from expectations import assert_matches, refused
from memory import to_longaxis
from samples import assert_opens_as, assorted, decoding
from zarr_by_hand import write_zarr

X = np.arange(40 * 50, dtype=np.int16).reshape(40, 50)
both = pytest.mark.parametrize("ending", [".zarr", ".h5"])


def ours(arrays):
    return {name: to_longaxis(x) for name, x in arrays.items()}


def test_zarr_python_reads_a_group_of_every_dtype_and_shape(draw, folder):
    arrays = assorted(draw, [(), (0, 3), (100,), (2, 3, 4)])
    lx.save_all(folder / "x.zarr", ours(arrays))
    found = zarr_python.read(folder / "x.zarr" / name for name in arrays)
    for (theirs, *_), (name, x) in zip(found, arrays.items(), strict=True):
        assert_matches(theirs, x)
        assert_opens_as(folder / "x.zarr", x, name)


def test_many_chunks_go_into_shards_and_those_of_zeros_are_left_out(folder):
    x = np.where(np.arange(50) < 20, X, 0).astype(np.int16)
    few, many, coded = (folder / f"{name}.zarr" for name in ("few", "many", "coded"))
    lx.save(few, to_longaxis(x), chunks=(30, 20))
    lx.save(many, to_longaxis(x.T.copy()).T, chunks=(3, 2))
    lx.save(coded, lx.with_missing(to_longaxis(x), lx.Missing(-1)), chunks=(99, 99))
    assert sorted(str(each.relative_to(few)) for each in few.glob("c/*/*")) == ["c/0/0", "c/1/0"]
    found = zarr_python.read([few, many, coded])
    assert all(np.array_equal(theirs, x) for theirs, *_ in found)
    assert [(chunks, bool(shards), attributes) for _, chunks, shards, attributes in found] == [
        ((30, 20), False, {}),
        ((3, 2), True, {}),
        ((40, 50), False, {"missing_value": -1}),
    ]
    assert_opens_as(many, x)


@pytest.mark.parametrize("compress", [False, True])
def test_h5py_reads_every_dtype_and_shape(draw, folder, compress):
    arrays = assorted(draw)
    lx.save_all(folder / "x.h5", ours(arrays), compress, chunks=(3, 2))
    with h5py.File(folder / "x.h5") as file:
        for name, x in arrays.items():
            assert_matches(np.asarray(file[name][()]), x)
            assert file[name].compression == ("gzip" if compress and x.ndim and x.size else None)
        assert file["int8/слой (7, 5)"].chunks == (3, 2)
    found = lx.load_all(folder / "x.h5")
    for name, x in arrays.items():
        assert_matches(found[name], x)


def test_netcdf4_reads_the_code_as_missing(tmp_path):
    lx.save(tmp_path / "x.h5", lx.with_missing(to_longaxis(X), lx.Missing(7)), compress=True)
    with netCDF4.Dataset(tmp_path / "x.h5") as file:
        theirs = file["arr_0"][...]
    assert np.array_equal(theirs.data, X) and np.array_equal(theirs.mask, X == 7)


@both
def test_bfloat16_and_missing_codes_come_back(draw, folder, ending):
    path, x = folder / f"x{ending}", draw.array((9, 4), BFLOAT16, "bits")
    codes = {"int8": lx.Missing(-128, True), "uint64": lx.Missing(2**64 - 1), "int32": None}
    coded = {name: lx.with_missing(lx.ones(3, lx.DType[name]), codes[name]) for name in codes}
    lx.save_all(path, coded | {"x": to_longaxis(x)})
    assert_matches(lx.load(path, name="x"), x)
    assert {each.name: each.missing for each in lx.members(path)} == codes | {"x": None}
    assert {name: lx.missing(lx.load(path, "r", name)) for name in codes} == codes


@pytest.mark.parametrize("ending", [".zarr", ".h5", ".npy", ".npz", ".safetensors"])
def test_a_result_from_a_stored_array_is_saved_within_the_budget(folder, ending):
    x = np.arange(2**21, dtype=np.int32).reshape(2**10, 2**11)
    stored = lx.load(write_zarr(folder / "source", x, (64, 256)), "r")
    chunks = {"chunks": (64, 512)} if ending in (".zarr", ".h5") else {}
    lx.set_memory_limit(lx.live_bytes() + 24 * 2**20)
    with decoding(16 * 8):
        lx.save(folder / f"x{ending}", stored * lx.asarray([0.5], lx.float64), **chunks)
    lx.set_memory_limit(2**30)
    assert_matches(lx.load(folder / f"x{ending}"), x * 0.5)


@both
def test_an_array_is_saved_over_its_own_file_and_rechunked(folder, ending):
    path = folder / f"x{ending}"
    lx.save(path, to_longaxis(X), chunks=(2, 50))
    lx.save(path, lx.load(path, "r"), chunks=(40, 3))
    assert lx.members(path)[0].chunks == (40, 3)
    assert_opens_as(path, X)
    assert os.listdir(folder) == [path.name]


@both
def test_a_failed_save_leaves_the_old_data_and_nothing_else(folder, tmp_path, ending):
    path = folder / f"x{ending}"
    lx.save(path, to_longaxis(X))
    (write_zarr(tmp_path / "source", X, (10, 10)) / "c.3.4").write_bytes(b"damaged")
    for target in (path, folder / f"new{ending}"):
        with refused(lx.Status.FORMAT_ERROR, "chunk (3, 4)"):
            lx.save(target, lx.load(tmp_path / "source", "r") + 1)
        with refused(lx.Status.CANCELLED), lx.progress(lambda *_: True):
            lx.save(target, lx.broadcast_to(to_longaxis(X), (2**18, 40, 50)), compress=True)
    assert os.listdir(folder) == [path.name]
    assert_opens_as(path, X)


@both
def test_a_save_that_the_disk_cannot_hold_is_refused_at_once(folder, ending):
    noise = lx.broadcast_to(lx.uniform(2**20, seed=1), (2**30, 2**20))
    for compress in (False, True):
        with refused(lx.Status.IO_ERROR, "no space"):
            lx.save(folder / f"x{ending}", noise, compress)
    assert os.listdir(folder) == []


def save_past_the_file_size_limit(path):
    resource.setrlimit(resource.RLIMIT_FSIZE, (5 << 20, 5 << 20))
    with refused(lx.Status.IO_ERROR, "file-size limit"):
        lx.save(path, lx.uniform(2**20, seed=1), compress=True, chunks=(2**20,))


@both
def test_the_limit_on_file_size_is_an_error_and_no_signal(folder, ending):
    systems.run(save_past_the_file_size_limit, folder / f"x{ending}")
    assert os.listdir(folder) == []


@both
@pytest.mark.parametrize(
    ("names", "options", "cause"),
    [
        (["../x"], {}, "only dots"),
        (["/x"], {}, "empty"),
        ([""], {}, "empty"),
        (["a", "a/b"], {}, "'a', but that is an array"),
        (["g/" * 64 + "x"], {}, "64 deep"),
        (["x"], {"chunks": (0, 1)}, "(0, 1)"),
        (["x"], {"chunks": (1,)}, "no array has as many axes"),
        (["x"], {"metadata": {"a": "b"}}, "only .safetensors"),
    ],
)
def test_bad_names_and_options_are_refused(folder, ending, names, options, cause):
    with refused(lx.Status.INVALID_ARGUMENT, cause):
        lx.save_all(folder / f"x{ending}", dict.fromkeys(names, to_longaxis(X)), **options)
    assert os.listdir(folder) == []


def test_other_formats_refuse_chunks_and_zarr_its_own_names(folder):
    with refused(lx.Status.INVALID_ARGUMENT, "only Zarr and HDF5"):
        lx.save(folder / "x.npy", to_longaxis(X), chunks=(2, 2))
    with refused(lx.Status.INVALID_ARGUMENT, "'zarr.json' for itself"):
        lx.save_all(folder / "x.zarr", {"a/zarr.json": to_longaxis(X)})


@pytest.mark.parametrize(
    ("is_zarr", "name", "cause"),
    [
        (False, "x.zarr", "it is a file"),
        (False, "x.zarr/thesis.tex", "not a Zarr"),
        (False, "x.zarr/0", "not a Zarr"),
        (True, "x.zarr/README.md", "'README.md' in it"),
        (True, "x.zarr/c/0/notes", "'c/0/notes' in it"),
        (True, "x.zarr/2024/01.15", "'2024/01.15' in it"),
        (True, "x.zarr/plots/1", "'plots' in it"),
    ],
)
def test_saving_a_zarr_deletes_nothing_that_is_not_one(folder, is_zarr, name, cause):
    if is_zarr:
        lx.save(folder / "x.zarr", to_longaxis(X))
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    with refused(lx.Status.IO_ERROR, "cannot replace", cause):
        lx.save(folder / "x.zarr", lx.ones(2))
    assert (folder / name).read_text() == "mine" and os.listdir(folder) == ["x.zarr"]


def test_a_group_has_no_chunks_of_its_own_and_takes_no_single_array(folder):
    lx.save_all(folder / "x.zarr", {"a": lx.ones(2)})
    with refused(lx.Status.UNSUPPORTED, "inside a Zarr", "save_all"):
        lx.save(folder / "x.zarr/b", lx.ones(2))
    with refused(lx.Status.FORMAT_ERROR, "load its folder"):
        lx.load(folder / "x.zarr/zarr.json")
    (folder / "x.zarr/2024").write_text("mine")
    with refused(lx.Status.IO_ERROR, "'2024' in it"):
        lx.save(folder / "x.zarr", lx.ones(2))


@both
def test_a_large_chunk_goes_in_parts_and_its_codecs_keep_to_the_budget(folder, ending):
    x = np.arange(5 * 2**20 + 3, dtype=np.int32)
    lx.save(folder / f"x{ending}", to_longaxis(x), compress=True, chunks=x.shape)
    assert_opens_as(folder / f"x{ending}", x)
    stored = lx.load(folder / f"x{ending}", "r")
    lx.set_memory_limit(lx.live_bytes() + x.nbytes * 9 // 8)
    with refused(lx.Status.OUT_OF_MEMORY, "to decode"):
        lx.sum(stored)


def test_a_chunk_that_nearly_fills_the_budget_is_decoded_once_for_all_threads(folder):
    x = np.full(5 * 2**20 + 3, 7, np.int32)
    lx.save(folder / "x.zarr", to_longaxis(x), chunks=x.shape)
    stored = lx.load(folder / "x.zarr", "r")
    lx.set_memory_limit(lx.live_bytes() + x.nbytes * 9 // 8)
    before = lx.decoded_chunks()
    assert int(lx.sum(stored)) == 7 * x.size
    assert lx.decoded_chunks() == before + 1


def test_a_zarr_replaces_an_empty_folder_and_is_reached_through_a_link(folder):
    (folder / "real").mkdir()
    (folder / "x.zarr").symlink_to("real")
    for x in (X, X[::2]):
        lx.save(f"{folder}/x.zarr/", to_longaxis(x))
        assert_opens_as(folder / "real", x)
    assert (folder / "x.zarr").is_symlink()


def test_a_private_zarr_stays_private(folder):
    path = folder / "x.zarr"
    lx.save(path, to_longaxis(X))
    path.chmod(0o750)
    (path / "zarr.json").chmod(0o600)
    lx.save(path, to_longaxis(X))
    assert stat.S_IMODE(path.stat().st_mode) == 0o750
    assert {stat.S_IMODE(each.stat().st_mode) for each in path.rglob("*") if each.is_file()} == {
        0o600
    }


def replace_without_exchanging(path):
    systems.remove_calls("exchange", error=errno.EINVAL)
    lx.save(path, lx.arange(3))


def test_a_zarr_is_replaced_where_folders_cannot_be_exchanged(folder):
    lx.save(folder / "x.zarr", to_longaxis(X))
    systems.run(replace_without_exchanging, folder / "x.zarr")
    assert lx.load(folder / "x.zarr").tolist() == [0, 1, 2] and os.listdir(folder) == ["x.zarr"]

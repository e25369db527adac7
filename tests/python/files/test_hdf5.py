"""HDF5 as h5py writes it."""

import gzip
import os
import subprocess
import sys
import zlib

import h5py
import longaxis as lx
import numpy as np
import pytest
import systems
from dtypes import ALL, BFLOAT16
from expectations import refused
from memory import canonical
from samples import assert_opens_as, decoding

X = np.arange(-300, 13 * 7 * 9 - 300, dtype=np.int32).reshape(13, 7, 9)
CHUNKS = (4, 3, 5)
LAYOUTS = {
    "contiguous": {},
    "chunked": {"chunks": CHUNKS},
    "deflated": {"chunks": CHUNKS, "compression": "gzip"},
    "shuffled": {"chunks": CHUNKS, "compression": "gzip", "shuffle": True, "fletcher32": True},
    "lzf": {"chunks": (13, 7, 5), "compression": "lzf", "shuffle": True},
    "growable": {"chunks": (20, 3, 5), "maxshape": (None, 7, None)},
}


@pytest.fixture
def path(folder):
    return folder / "x.h5"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("file_options", [{"libver": "latest"}, {"userblock_size": 1024}])
def test_reads_every_dtype_in_either_byte_order(draw, path, layout, file_options):
    arrays = {
        order + dtype.name: canonical(draw.array(X.shape, dtype, pattern)).astype(
            dtype.newbyteorder(order)
        )
        for dtype in ALL
        for order, pattern in (("<", "bits"), (">", "ties"))
        if dtype != BFLOAT16
    }
    with h5py.File(path, "w", **file_options) as file:
        for name, x in arrays.items():
            file.create_dataset(name, data=x, **LAYOUTS[layout])
    assert {each.chunks for each in lx.members(path)} == {LAYOUTS[layout].get("chunks")}
    for name, x in arrays.items():
        assert_opens_as(path, x, name)


def test_a_contiguous_dataset_is_mapped_as_it_lies(path):
    with h5py.File(path, "w") as file:
        file["x"] = X
    with decoding(0):
        assert lx.sum(lx.load(path, "r")).item() == X.sum()
    with refused(lx.Status.UNSUPPORTED, "cannot be mapped for writing"):
        lx.load(path, "r+")


def test_libhdf5_reads_what_we_cannot_decode(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("scaled", data=X, chunks=CHUNKS, scaleoffset=0)
        narrow = h5py.h5t.STD_I32BE.copy()
        narrow.set_precision(21)
        narrow.set_offset(2)
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        space = h5py.h5s.create_simple(X.shape)
        h5py.h5d.create(file.id, b"narrow", narrow, space)
        h5py.h5d.create(file.id, b"compact", h5py.h5t.STD_I32BE, space, compact)
        file["narrow"][...] = file["compact"][...] = X
    for name in ("scaled", "narrow", "compact"):
        assert_opens_as(path, X, name)


@pytest.mark.parametrize("layout", ["contiguous", "deflated"])
def test_what_was_never_written_has_the_fill_value(path, layout):
    with h5py.File(path, "w", userblock_size=512) as file:
        for name in ("none", "some"):
            file.create_dataset(name, X.shape, ">i4", fillvalue=-7, **LAYOUTS[layout])
        file["some"][:5] = X[:5]
    assert_opens_as(path, np.full_like(X, -7), "none")
    assert_opens_as(path, np.concatenate([X[:5], np.full_like(X[5:], -7)]), "some")


def test_an_h5ad_lists_all_that_it_has_and_opens_its_matrix(folder):
    path = folder / "cells.h5ad"
    with h5py.File(path, "w") as file:
        file.create_dataset("X", data=X[0], chunks=(2, 9), compression="gzip")
        file["obs/_index"] = ["a", "b"]
        file["obs/kind"] = np.array([1, 0], h5py.enum_dtype({"T": 0, "B": 1}, "u2"))
        file["uns/scale"], file["uns/none"] = 2.5, h5py.Empty("f4")
        file["uns/empty"], file["uns/waves"] = np.zeros((0, 3)), np.ones(2, complex)
        file["alias"] = h5py.SoftLink("/X")
    members = {each.name: each for each in lx.members(path)}
    assert members.pop("X") == ("X", lx.int32, (7, 9), None, (2, 9), None)
    for name, cause in {"obs/_index": "string", "uns/none": "null", "uns/waves": "complex"}.items():
        assert cause in members.pop(name).refusal
        with refused(lx.Status.UNSUPPORTED, path, name, cause):
            lx.load(path, name=name)
    assert sorted(members) == ["obs/kind", "uns/empty", "uns/scale"]
    others = {"obs/kind": np.array([1, 0], "u2"), "uns/empty": np.zeros((0, 3))}
    for name, x in (others | {"/X": X[0], "alias": X[0], "uns/scale": np.array(2.5)}).items():
        assert_opens_as(path, x, name)
    for name in ("obs", "absent", "obs/absent/x", "X/y", ""):
        with refused(lx.Status.INVALID_ARGUMENT, f"no array '{name}'", "'X'"):
            lx.load(path, name=name)


def test_a_sparse_matrix_is_refused_as_one(path):
    with h5py.File(path, "w") as file:
        file["X/data"], file["X/indices"], file["X/indptr"] = [1.0], [0], [0, 1]
    with refused(lx.Status.UNSUPPORTED, "'X' is a sparse matrix", "'X/data'"):
        lx.load(path, name="X")


def test_other_files_are_opened_only_on_request(folder, path):
    other, raw = str(folder / "other.h5"), folder / "raw"
    with h5py.File(other, "w") as file:
        file["padding"], file["group/x"] = np.zeros(999), X
    raw.write_bytes(X.tobytes())
    with h5py.File(path, "w") as file:
        file["link"] = h5py.ExternalLink(other, "/group/x")
        file["linked group"] = h5py.ExternalLink(other, "/group")
        file["soft"] = h5py.SoftLink("/link")
        file.create_dataset("storage", X.shape, X.dtype, external=[(raw, 0, X.nbytes)])
        layout = h5py.VirtualLayout(X.shape, X.dtype)
        layout[...] = h5py.VirtualSource(other, "group/x", X.shape)
        file.create_virtual_dataset("virtual", layout)
    assert all("follow_external" in each.refusal for each in lx.members(path))
    for name in ("link", "linked group/x", "soft", "storage", "virtual"):
        with refused(lx.Status.UNSUPPORTED, name, "follow_external"):
            lx.load(path, name=name)
        assert_opens_as(path, X, name, follow_external=True)


@pytest.mark.parametrize(
    ("chunk", "cause"),
    [
        (zlib.compress(bytes(9)), "inflates past its size of 8 bytes"),
        (zlib.compress(bytes(7)), "7 bytes of elements"),
        (gzip.compress(bytes(8)), "damaged"),
    ],
)
def test_a_damaged_chunk_is_an_error_that_names_it(path, chunk, cause):
    with h5py.File(path, "w") as file:
        x = file.create_dataset("x", (2, 8), "u1", chunks=(2, 4), compression="gzip")
        x.id.write_direct_chunk((0, 0), bytes(range(8)), filter_mask=1)
        x.id.write_direct_chunk((0, 4), chunk)
    assert lx.load(path, "r")[1, :4].tolist() == [4, 5, 6, 7]
    with refused(lx.Status.FORMAT_ERROR, "chunk (0, 1) of 'x' in", path, cause):
        lx.load(path)


def test_an_unknown_filter_a_huge_chunk_and_deep_groups_are_refused(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("odd", (4,), "u1", compression=31999, allow_unknown_filter=True)
        file.create_dataset("huge", (2**31,), "u1", chunks=(2**31,))
    huge, odd = lx.members(path)
    assert "limit of 2147483647 bytes" in huge.refusal and "filter 31999" in odd.refusal
    with h5py.File(path, "w") as file:
        file["g/" * 64 + "x"] = 1
    with refused(lx.Status.UNSUPPORTED, "nested more than 64 deep"):
        lx.members(path)


def test_a_truncated_file_is_refused_in_silence(path, capfd):
    with h5py.File(path, "w") as file:
        file["x"] = X
    for size in (path.stat().st_size - 1, 900, 20):
        os.truncate(path, size)
        with refused(lx.Status.FORMAT_ERROR, path, "libhdf5 says"):
            lx.load(path)
    assert capfd.readouterr() == ("", "")


def test_a_file_that_another_program_is_writing_is_refused(path):
    program = (
        "import h5py, sys; f = h5py.File(sys.argv[1], 'w'); f.flush(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, path], **pipes) as writer:
        writer.stdout.readline()
        with refused(lx.Status.UNSUPPORTED, "open for writing"):
            lx.load(path)
        writer.communicate(b"\n")


def use_other_formats_without_the_plugin(path):
    for attempt in (lambda: lx.load(path), lambda: lx.save(path, lx.ones(2))):
        with refused(lx.Status.UNSUPPORTED, "HDF5 plug-in", "install libhdf5"):
            attempt()
    lx.save(path + ".zarr", lx.arange(3))
    assert lx.load(path + ".zarr").tolist() == [0, 1, 2]


def test_without_the_plugin_the_error_says_what_to_install(path, monkeypatch):
    lx.save(path, lx.arange(3))
    monkeypatch.setenv("LONGAXIS_HDF5_PLUGIN", str(path.with_name("absent.so")))
    systems.run(use_other_formats_without_the_plugin, path)
    assert lx.load(path).tolist() == [0, 1, 2]

"""Disks that lack room, systems that lack calls, and mounts."""

import errno
import os
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from systems import bytes_written, remove_calls, run, run_with_mounts


def _ones(size):
    return lx.broadcast_to(lx.ones((1,), lx.uint8), (size,))


def _noise(size):
    return lx.randint((size,), 0, 256, lx.uint8, seed=1)


def _refused_first(path, x, cause):
    for _ in range(2):  # UBSan writes to a pipe when it first meets a type
        before = bytes_written()
        with refused(lx.Status.IO_ERROR, path, cause):
            lx.save(path, x)
    assert bytes_written() == before


def _save_without(path, missing, error):
    remove_calls(*missing, error=error)
    lx.save(path, _ones(40 << 20))
    lx.create_file(path + "new", lx.int8, (3,))


@pytest.mark.parametrize(
    ("missing", "error"),
    [
        (["sync_file_range"], errno.ENOSYS),
        (["sync_file_range", "fsync", "fallocate"], errno.EINVAL),
        (["sync_file_range", "fchmod", "fchown", "link"], errno.EPERM),
        (["xattr", "fstatfs", "fallocate", "link"], errno.ENOSYS),
    ],
    ids=str,
)
def test_a_save_needs_no_optional_call(folder, missing, error):
    path = folder / "x.npy"
    path.write_bytes(b"old")
    run(_save_without, path, missing, error)
    saved = np.load(path)
    assert saved.shape == (40 << 20,) and saved.all() and len(list(folder.iterdir())) == 2


def _save_to_a_failing_disk(path, call):
    remove_calls(call, error=errno.EIO)
    with refused(lx.Status.IO_ERROR, path, "Input/output error"):
        lx.save(path, _ones(40 << 20))


@pytest.mark.parametrize("call", ["sync_file_range", "fsync"])
def test_a_failure_of_the_disk_is_not_taken_for_a_missing_call(folder, call):
    run(_save_to_a_failing_disk, folder / "x.npy", call)
    assert list(folder.iterdir()) == []


def _save_twice_without(path, missing):
    remove_calls(*missing)
    lx.save(path, lx.arange(3))
    _refused_first(path, lx.arange(5), "renamed")


@pytest.mark.parametrize("missing", [["rename"], ["rename", "link"]], ids=str)
def test_without_rename_a_new_path_is_saved_and_an_old_one_refused_first(folder, missing):
    path = folder / "x.npy"
    run(_save_twice_without, path, missing)
    assert np.load(path).tolist() == [0, 1, 2] and list(folder.iterdir()) == [path]


def _save_onto_a_mount(folder):
    os.chdir(folder)
    _refused_first("mounted.npy", lx.arange(5), "mount point")


def test_a_bind_mounted_file_is_refused_first(folder):
    np.save(folder / "x.npy", np.arange(3))
    run_with_mounts("touch mounted.npy; mount --bind x.npy mounted.npy", folder, _save_onto_a_mount)
    assert np.load(folder / "x.npy").tolist() == [0, 1, 2]


def _assign_across_a_copy_up(folder):
    os.chdir(folder)
    for name in ("assign", "copy", "tril"):
        path = f"merged/{name}.npy"
        r, w = lx.load(path, "r"), lx.load(path, "r+")
        w[...] = 7
        expected = np.array(r.tolist())
        lx.set_memory_limit(lx.live_bytes() + 2**14)
        if name == "assign":
            w[...] = r
        else:
            getattr(lx, name)(r, out=w)
        assert (np.load(path) == (np.tril(expected) if name == "tril" else expected)).all()
        with refused(lx.Status.IO_ERROR, "mapped for writing"):
            lx.save(path, r)


def test_on_overlayfs_a_file_and_its_writable_copy_are_not_taken_for_one(folder):
    for name in ("assign", "copy", "tril"):
        np.save(folder / f"{name}.npy", np.arange(10_000).reshape(100, 100))
    script = (
        "mkdir -p layers merged; mount -t tmpfs none layers; mkdir layers/lower layers/upper "
        "layers/work; cp *.npy layers/lower; mount -t overlay none merged "
        "-o lowerdir=layers/lower,upperdir=layers/upper,workdir=layers/work"
    )
    run_with_mounts(script, folder, _assign_across_a_copy_up)


@pytest.mark.parametrize("name", ["x.npy", "x.npz", "x.safetensors", "compressed.npz"])
def test_a_save_that_the_disk_cannot_hold_is_refused_at_once(folder, name):
    x = lx.broadcast_to(_noise(2**20), (2**36, 2**20))
    has_begun = lx.progress(lambda _, fraction: fraction > 0)
    with refused(lx.Status.IO_ERROR, name, "no space", "the disk has"), has_begun:
        if name == "compressed.npz":
            lx.save_all(folder / name, {"x": x}, compress=True)
        else:
            lx.save(folder / name, x)
    assert list(folder.iterdir()) == []


def _compress_onto_a_small_disk(folder):
    os.chdir(folder)
    arrays = {"empty": _ones(0), "noise": _noise(2**20), "ones": _ones(2**25)}
    lx.save_all("disk/x.npz", arrays, compress=True)
    assert np.load("disk/x.npz")["ones"].sum() == 2**25
    os.remove("disk/x.npz")
    with refused(lx.Status.IO_ERROR, "nearly fill the disk"):
        lx.save_all("disk/x.npz", {"x": _noise(5 << 20)}, compress=True)
    assert list(Path("disk").iterdir()) == []


def test_a_compressed_save_needs_only_its_own_room_and_does_not_fill_the_disk(folder):
    script = "mkdir -p disk; mount -t tmpfs -o size=4m none disk"
    run_with_mounts(script, folder, _compress_onto_a_small_disk)


def test_a_copy_past_the_budget_names_mapping_where_that_would_work(folder):
    x = np.zeros(2**18)
    np.save(folder / "little.npy", x)
    np.save(folder / "big.npy", x.astype(">f8"))
    np.savez_compressed(folder / "zipped.npz", x)
    lx.set_memory_limit(lx.live_bytes() + 2**20)
    for name in ("little.npy", "big.npy", "zipped.npz"):
        with pytest.raises(lx.Error) as caught:
            lx.load(folder / name)
        assert caught.value.status == lx.Status.OUT_OF_MEMORY
        assert ("map the file" in str(caught.value)) == (name == "little.npy")

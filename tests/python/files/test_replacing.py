"""No save or new file loses data: that of a file, or the later writes to its mapping."""

import errno
import fcntl
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from systems import remove_calls, run, start
from writers import safetensors

WRITERS = {
    "save": lambda path: lx.save(path, lx.arange(2)),
    "save_all": lambda path: lx.save_all(path, {"x": lx.arange(2)}),
    "create_file": lambda path: lx.create_file(path, lx.int8, (2,)),
}


@pytest.fixture
def path(folder):
    return folder / "x"


@pytest.mark.parametrize("contents", [b"", b"old"])
def test_creating_over_a_file_takes_overwrite(path, contents):
    path.write_bytes(contents)
    link = path.with_name("link")
    link.symlink_to(path.name)
    for name in (path, link):
        with refused(lx.Status.IO_ERROR, name, "exists", "overwrite"):
            lx.create_file(name, lx.int8, (2,))
    assert path.read_bytes() == contents and len(list(path.parent.iterdir())) == 2
    lx.create_file(link, lx.int8, (2,), overwrite=True)
    assert np.load(path).tolist() == [0, 0] and link.is_symlink()


def _race_to_create(path, missing):
    remove_calls(*missing)
    racers = 4
    together = threading.Barrier(racers)

    def create(name, number):
        together.wait()
        try:
            lx.create_file(name, lx.int8, (2**16,))[0] = number
        except lx.Error as error:
            assert "exists" in str(error)
            return []
        return [number]

    with ThreadPoolExecutor(racers) as pool:
        for name in (f"{path}{attempt}" for attempt in range(10)):
            won = [each for own in pool.map(create, [name] * racers, range(racers)) for each in own]
            assert won == [np.load(name)[0]]


@pytest.mark.parametrize("missing", [[], ["link", "rename"]], ids=str)
def test_one_of_several_creators_gets_a_path(path, missing):
    run(_race_to_create, path, missing)


@pytest.mark.parametrize("order", "CF")
def test_a_mapping_that_is_saved_to_its_own_file_stays_on_it(path, order):
    x = lx.create_file(path, lx.int8, (2, 2), order)
    x[0, 1] = 5
    lx.save(path, x)
    x[1, 1] = 7
    lx.flush(x)
    assert np.load(path).tolist() == [[0, 5], [0, 7]]


def test_so_do_the_mappings_of_an_archive(folder):
    path = folder / "x.safetensors"
    path.write_bytes(safetensors({"a": np.zeros(2), "b": np.ones(2)}, __metadata__={"k": "v"}))
    arrays = lx.load_all(path, "r+")
    lx.save_all(path, arrays)
    for others in ({"a": arrays["a"]}, {"a": arrays["b"], "b": arrays["a"]}):
        with refused(lx.Status.IO_ERROR, "mapped for writing"):
            lx.save_all(path, others)
    with refused(lx.Status.IO_ERROR, "mapped for writing"):
        lx.save_all(path, arrays, metadata={})
    arrays["b"][0] = 7
    assert lx.load(path, name="b").tolist() == [7, 1]


@pytest.mark.parametrize("alias", [None, os.symlink, os.link, os.rename])
def test_a_file_that_is_mapped_for_writing_is_not_replaced(path, alias):
    x = lx.create_file(path, lx.int8, (2, 2))
    name = path.with_name("alias") if alias else path
    if alias:
        alias(path, name)
    for other in (x.T, x[::-1], x[:1], x + 1):
        with refused(lx.Status.IO_ERROR, name, "mapped for writing"):
            lx.save(name, other)
    with refused(lx.Status.IO_ERROR, name, "mapped for writing"):
        lx.save_all(name, {"arr_0": x})
    with refused(lx.Status.IO_ERROR, name, "mapped for writing"):
        lx.create_file(name, lx.int8, (2, 2), overwrite=True)
    x[0, 1] = 7
    assert np.load(name).tolist() == [[0, 7], [0, 0]]


def test_a_file_can_be_replaced_once_its_last_writable_view_is_gone(path):
    first, second = lx.create_file(path, lx.int8, (3,)), lx.load(path, "r+")[1:]
    reading = lx.load(path, "r")
    del first
    with pytest.raises(lx.Error, match="mapped for writing"):
        lx.save(path, lx.arange(2))
    del second
    lx.save(path, lx.arange(2))
    assert (np.load(path).tolist(), reading.tolist()) == ([0, 1], [0, 0, 0])


def test_a_mapping_that_is_made_during_a_save_is_kept_too(path):
    lx.save(path, lx.arange(3))
    mappings = []
    with (
        refused(lx.Status.IO_ERROR, "mapped for writing"),
        lx.progress(lambda *_: mappings.append(lx.load(path, "r+"))),
    ):
        lx.save(path, lx.broadcast_to(lx.ones((1,), lx.int8), (2**28,)))
    mappings[0][0] = 7
    assert np.load(path).tolist() == [7, 1, 2]


def _write_when_told(path):
    x = lx.load(path, "r+")
    print("mapped", flush=True)
    sys.stdin.read()
    x[0] = 7


def test_a_file_that_another_process_maps_for_writing_is_not_replaced(path):
    lx.save(path, lx.arange(3))
    with start(_write_when_told, path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with refused(lx.Status.IO_ERROR, "mapped for writing"):
            lx.save(path, lx.arange(2))
    assert np.load(path).tolist() == [7, 1, 2]
    lx.save(path, lx.arange(2))


def _lock_at_once(path):
    with open(path, "r+b") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            print("held", flush=True)


def test_the_hosts_own_lock_on_a_file_is_neither_blocked_nor_dropped(path):
    x = lx.create_file(path, lx.int8, (3,))
    with path.open("r+b") as file:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    del x
    old = path.with_name("old")
    os.link(path, old)
    with path.open("r+b") as file:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        lx.save(path, lx.arange(2))
        with start(_lock_at_once, old, stdout=subprocess.PIPE) as other:
            assert other.stdout.read() == b"held\n"


def _fill_rows_without_fallocate(path, rows):
    remove_calls("fallocate", error=errno.EOPNOTSUPP)
    print("ready", flush=True)
    sys.stdin.read()
    lx.load(path, "r+")[rows[0] :: rows[1]] = 1 + rows[0]


def test_processes_fill_their_rows_of_a_sparse_file_where_there_is_no_fallocate(folder):
    path, count, shape = folder / "x.npy", 8, (4096, 8192)
    np.lib.format.open_memmap(path, "w+", np.uint8, shape)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    others = [start(_fill_rows_without_fallocate, path, (i, count), **pipes) for i in range(count)]
    for each in others:
        each.stdout.readline()
    for each in others:
        each.stdin.close()
    assert [each.wait() for each in others] == [0] * count
    assert (np.load(path) == 1 + np.arange(shape[0])[:, None] % count).all()


def _map_without_fallocate(path):
    remove_calls("fallocate", error=errno.EOPNOTSUPP)
    x = lx.create_file(path + "new", lx.uint8, (2**21 + 5,))
    assert os.stat(path + "new").st_blocks * 512 > 2**21
    assert_matches(x, np.zeros(2**21 + 5, np.uint8))
    lx.load_raw(path, lx.uint8, mmap="r+")
    assert os.stat(path).st_blocks == 0


def test_without_fallocate_only_a_new_file_is_written_to_reserve_it(path):
    path.touch()
    os.truncate(path, 2**21)
    run(_map_without_fallocate, path)


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    "url", ["s3a://bucket/out", "s3a:/bucket/out", "HTTPS://host/out", "zip::gs://bucket/out"]
)
def test_a_url_is_refused_even_where_a_folder_has_its_name(folder, monkeypatch, writer, url):
    monkeypatch.chdir(folder)
    Path(url).parent.mkdir(parents=True)
    with refused(lx.Status.UNSUPPORTED, url, "URL"):
        WRITERS[writer](url)
    with refused(lx.Status.UNSUPPORTED, url, "URL"):
        lx.load(url)
    WRITERS[writer]("./" + url)
    assert lx.load(url).shape == (2,)


@pytest.mark.parametrize("writer", WRITERS)
def test_an_ending_of_another_format_is_refused(folder, writer):
    endings = ".TXT .h5ad .nc .n5/ .parquet .bed .npy.gz .json .pt .mat .RDS"
    for ending in endings.split():
        with refused(lx.Status.UNSUPPORTED, "o" + ending, "not written", ".npy"):
            WRITERS[writer](f"{folder}/o{ending}")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("name", ["o", "o.", "o.bin", "o.cs", "o.csv.1", "o.csv .tsv x", "12:30"])
def test_any_other_name_gets_npy(folder, name):
    path = folder / "tables.csv" / name
    path.parent.mkdir()
    lx.save(path, lx.arange(2))
    assert np.load(path).tolist() == [0, 1]

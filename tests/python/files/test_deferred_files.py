"""Results that are deferred from files, and saved to them."""

import ctypes
import os

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from memory import address

VALUES = (np.arange(2**18) % 251).astype(np.int16).reshape(512, 512)
RESULT_BYTES = 8 * VALUES.size


@pytest.fixture
def path(folder):
    np.save(folder / "x.npy", VALUES)
    return folder / "x.npy"


def overwrite_last_element(path):
    with open(path, "r+b") as file:
        file.seek(-2, os.SEEK_END)
        file.write(b"\0\0")


def test_a_result_of_a_read_only_mapping_waits(path):
    before = lx.live_bytes()
    y = lx.load(path, mmap="r") * 0.5
    assert lx.live_bytes() - before < RESULT_BYTES / 8
    assert lx.sum(y).item() == VALUES.sum() / 2


@pytest.mark.parametrize("read", [lx.sum, lx.evaluate, str], ids=["sum", "evaluate", "print"])
def test_reading_a_result_whose_file_has_changed_is_an_error(path, read):
    x = lx.load(path, mmap="r")
    y = x * 0.5
    overwrite_last_element(path)
    with pytest.raises(lx.Error, match=r"x\.npy' has been changed since") as refusal:
        read(y + 1)
    assert refusal.value.status == lx.Status.IO_ERROR
    assert (x * 0.5).item(-1, -1) == 0


def test_a_truncated_file_is_an_error_and_no_crash(path):
    y = lx.load(path, mmap="r") * 0.5
    os.truncate(path, 128)
    with refused(lx.Status.IO_ERROR, "sum"):
        lx.sum(y)


def test_a_changed_file_does_not_stop_a_write_to_another_input(path):
    other = lx.ones(VALUES.shape)
    y = lx.load(path, mmap="r") * other
    overwrite_last_element(path)
    other[...] = 2
    assert lx.min(other).item() == 2
    with refused(lx.Status.IO_ERROR, "sum"):
        lx.sum(y)


def test_a_result_can_replace_the_file_that_it_comes_from(path):
    y = lx.load(path, mmap="r") * 0.5
    lx.save(path, y)
    assert np.array_equal(np.load(path), VALUES / 2)
    assert lx.sum(y).item() == VALUES.sum() / 2


def test_results_keep_their_values_when_the_file_is_written_through_another_mapping(path):
    x = lx.load(path, mmap="r")
    earlier = x * 0.5
    writable = lx.load(path, mmap="r+")
    later, own = x * 1.5, writable * 2.5
    ctypes.memset(address(writable), 0, VALUES.nbytes)
    found = [lx.sum(y).item() / VALUES.sum() for y in (earlier, later, own)]
    assert found == [0.5, 1.5, 2.5]


@pytest.mark.parametrize("name", ["y.npy", "y.npz", "y.safetensors"])
def test_a_result_larger_than_the_budget_is_saved(folder, name):
    column, row = np.arange(2048.0).reshape(-1, 1), np.arange(1024.0)
    y = lx.from_dlpack(column) * lx.from_dlpack(row)
    limit = lx.memory_limit()
    lx.set_memory_limit(lx.live_bytes() + y.size * 8 * 3 // 4)
    lx.save(folder / name, y)
    lx.set_memory_limit(limit)
    assert np.array_equal(np.from_dlpack(lx.load(folder / name)), column * row)


def test_a_result_that_must_be_stored_spills(path, folder):
    lx.set_spill_directory(folder)
    lx.set_memory_limit(lx.live_bytes() + RESULT_BYTES // 2)
    y, before = lx.load(path, mmap="r") * 0.5, lx.spilled_bytes()
    z = y + 1
    y[0, 0] = 9
    assert lx.spilled_bytes() - before == 2 * RESULT_BYTES
    assert (y.item(0, 0), lx.sum(z).item()) == (9, VALUES.sum() / 2 + VALUES.size)

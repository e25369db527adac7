"""Arrays past the memory budget."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import longaxis as lx
import numpy as np
import pytest
from expectations import assert_matches, refused
from memory import address, handle_bytes

N = 2**22 + 1


@pytest.fixture
def _tight(folder):
    """Room for one float32 array of N elements."""
    lx.set_memory_limit(lx.live_bytes() + 6 * N)
    lx.set_spill_directory(folder)


def _spilled(folder):
    lines = Path("/proc/self/maps").read_text().splitlines()
    return sum(str(folder) in line and "rw-s" in line for line in lines)


@pytest.mark.usefixtures("_tight")
def test_a_result_past_the_budget_lives_in_an_unnamed_file(folder):
    ones = lx.ones((N,), lx.float32)
    before = lx.live_bytes()
    assert _spilled(folder) == 0
    sums = lx.cumsum(ones)
    assert (_spilled(folder), lx.live_bytes(), list(folder.iterdir())) == (
        1,
        before + handle_bytes(),
        [],
    )
    assert_matches(sums, np.arange(1, N + 1, dtype=np.float32))
    assert lx.spilled_bytes() == 4 * N
    del sums
    assert lx.spilled_bytes() == 0
    assert str(folder) not in Path("/proc/self/maps").read_text()


@pytest.mark.usefixtures("_tight")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_what_a_forked_child_writes_stays_there():
    x = lx.ones((N,), lx.int64)
    if (child := os.fork()) == 0:
        status = 1
        try:
            status = int(lx.sum(lx.add(x, 41, out=x)).item() != 42 * N)
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert lx.sum(x).item() == N


def _holds_in_child(check, meanwhile):
    """The child starts its check once the parent has done `meanwhile`."""
    wait, go = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.read(wait, 1)
            check()
            os._exit(0)
        finally:
            os._exit(1)
    meanwhile()
    os.write(go, b"!")
    os.close(wait)
    os.close(go)
    return os.waitpid(child, 0)[1] == 0


WRITES = {
    "out": lambda x: lx.add(x, 1, out=x),
    "view": lambda x: lx.assign(x[5:], (), 2),
    "scatter": lambda x: lx.scatter_add(x, lx.arange(3), 1),
    "address": lambda x: ctypes.memset(address(x), 2, 1),
}


@pytest.mark.usefixtures("_tight")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("write", WRITES)
def test_a_child_never_sees_what_its_parent_writes_after_the_fork(write):
    x, other = lx.ones((N,), lx.int64), lx.ones((N,), lx.int64)

    def is_refused_only_the_changed_one():
        with refused(lx.Status.INVALID_ARGUMENT, "spilled", "fork"):
            lx.sum(x)
        assert lx.sum(other).item() == N

    assert _holds_in_child(is_refused_only_the_changed_one, lambda: WRITES[write](x))
    total = lx.sum(x).item()

    def sees_the_earlier_write():
        assert lx.sum(x).item() == total > N

    assert _holds_in_child(sees_the_earlier_write, lambda: lx.sum(x))


@pytest.mark.usefixtures("_tight")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_childs_call_fails_if_the_parent_writes_during_it():
    x = lx.ones((N,), lx.int64)
    (is_reading, reading), (is_written, written) = os.pipe(), os.pipe()
    reports = []

    def pause_once(*_):
        if not reports:
            reports.append((os.write(reading, b"!"), os.read(is_written, 1)))

    if (child := os.fork()) == 0:
        try:
            with lx.progress(pause_once):
                for doublings in range(20):
                    repeated = lx.broadcast_to(x, (2**doublings, N))
                    lx.sum(repeated)
                    assert not reports
        except lx.Error as error:
            os._exit(not str(error).startswith("sum: the parent"))
        finally:
            os._exit(1)
    os.close(reading)
    os.read(is_reading, 1)
    x[0] = 2
    os.write(written, b"!")
    assert os.waitpid(child, 0)[1] == 0


def test_small_arrays_stay_in_memory(folder):
    lx.set_spill_directory(folder)
    lx.set_memory_limit(0)
    arrays = [lx.full((1,), index) for index in range(100)]
    assert _spilled(folder) == 0
    assert [x.item() for x in arrays] == list(range(100))


@pytest.mark.usefixtures("_tight")
def test_spilled_zeros_are_zeros():
    lx.ones((N,))
    assert not lx.any(lx.zeros((N,))).item()


def test_scratch_memory_spills_too(folder):
    lx.set_spill_directory(folder)
    lx.set_memory_limit(0)
    assert_matches(lx.argsort(lx.arange(N)[::-1]), np.arange(N)[::-1])


@pytest.mark.usefixtures("_tight")
def test_a_refusal_gives_both_causes(folder):
    with refused(lx.Status.OUT_OF_MEMORY, "LONGAXIS_MEMORY_LIMIT", folder, "the disk has"):
        lx.empty((2**55,), lx.uint8)
    lx.set_spill_directory(None)
    with refused(lx.Status.OUT_OF_MEMORY, "LONGAXIS_MEMORY_LIMIT"):
        lx.empty((N,))


def test_a_folder_that_cannot_be_used_is_refused_when_it_is_set(folder):
    with refused(lx.Status.IO_ERROR, folder / "missing"):
        lx.set_spill_directory(folder / "missing")


def test_the_folder_is_read_back_as_an_absolute_path(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    lx.set_spill_directory(folder.name)
    assert lx.spill_directory() == str(folder.resolve())
    lx.set_spill_directory(None)
    assert lx.spill_directory() is None


def test_the_environment_sets_the_folder(folder):
    settings = {"LONGAXIS_MEMORY_LIMIT": "1M", "LONGAXIS_SPILL_DIR": str(folder)}
    program = f"import longaxis as lx; print(lx.sum(lx.arange({N})).item())"
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | settings)
    assert int(printed) == N * (N - 1) // 2

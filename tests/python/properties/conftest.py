"""Fixtures of the property tests.

LONGAXIS_TEST_SEED picks other cases than the usual ones. LONGAXIS_TEST_DEVICE=cuda runs every call
that goes through the harness on cuda:0, and makes a missing device an error instead of a skip.
"""

import gc
import os
import zlib
from collections.abc import Iterator

import longaxis as lx
import numpy as np
import pytest
from devices import CUDA, TEST_DEVICE
from draws import Draw
from emulator import Emulator


def pytest_configure():
    try:
        lx.describe_device(TEST_DEVICE)
    except lx.Error as error:
        raise pytest.UsageError(f"LONGAXIS_TEST_DEVICE: {error}") from error


@pytest.fixture
def cuda():
    try:
        lx.describe_device(CUDA)
    except lx.Error as error:
        if error.status != lx.Status.DEVICE_ERROR:
            raise
        pytest.skip(str(error))
    return CUDA


@pytest.fixture
def emulator(cuda: lx.Device) -> Iterator[Emulator]:
    if lx.describe_device(cuda).name != "emulated device":
        pytest.skip("only an emulated device lets a test hold work back, or make a call fail")
    runtime = Emulator()
    yield runtime
    runtime.synchronize()  # its queued copies use its buffers


@pytest.fixture
def draw(request):
    """Seeded by the test's name, so that a test gets the same cases when it runs alone."""
    name = request.node.name + os.environ.get("LONGAXIS_TEST_SEED", "")
    return Draw(zlib.crc32(name.encode()))


@pytest.fixture(autouse=True)
def _quiet_special_values():
    with np.errstate(all="ignore"):
        yield


@pytest.fixture(autouse=True)
def _restore_settings():
    threads, limit = lx.threads(), lx.memory_limit()
    yield
    lx.set_threads(threads)
    lx.set_memory_limit(limit)


@pytest.fixture(autouse=True)
def _steady_live_bytes():
    """A collection in the middle of a test could free the arrays of an earlier one."""
    gc.disable()
    yield
    gc.enable()

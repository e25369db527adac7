"""Fixtures of the property tests. LONGAXIS_TEST_SEED picks other cases than the usual ones."""

import gc
import os
import zlib

import longaxis as lx
import numpy as np
import pytest
from draws import Draw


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

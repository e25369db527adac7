"""The shared input of the cases past 2^32 elements on a device.

An emulated device takes seconds for each pass over it, so the cases make few. The sort needs the
most memory: four times the input, under 17 GiB.
"""

import gc
import os

import longaxis as lx
import numpy as np
import pytest
from windows import CUDA, EDGE, PERIOD, N


def pytest_configure(config):
    config.addinivalue_line("markers", "primitives(*names): the primitives whose case this is")
    config.addinivalue_line("markers", "exhaustive: takes an emulated device minutes")


def pytest_report_header():
    return f"{N} elements, around {EDGE}"


@pytest.fixture(scope="session")
def x():
    """uint8, with x[i] = i mod 251. It is uploaded, so it relies on no kernel."""
    try:
        lx.describe_device(CUDA)
    except lx.Error as error:
        if os.environ.get("LONGAXIS_TEST_DEVICE") == "cuda":
            raise
        pytest.skip(str(error))
    host = np.tile(np.arange(PERIOD, dtype=np.uint8), N // PERIOD + 1)[:N]
    return lx.to_device(lx.from_dlpack(host), CUDA)


@pytest.fixture(autouse=True)
def _free_earlier_arrays():
    """pytest keeps the frames of a failed test, and their gigabytes, in a cycle."""
    gc.collect()

"""Memory shared through DLPack, both ways with NumPy."""

import gc
import weakref

import longaxis as lx
import numpy as np
import pytest
from dtypes import ALL, BFLOAT16, BOOL, name_of
from expectations import assert_matches, refused
from memory import LAYOUTS, address, canonical, place

NUMPY_2_1 = np.lib.NumpyVersion(np.__version__) >= "2.1.0"
needs_dlpack_1 = pytest.mark.skipif(not NUMPY_2_1, reason="this NumPy predates DLPack 1")
SHARED = [
    pytest.param(dtype, id=name_of(dtype), marks=[needs_dlpack_1] if dtype == BOOL else [])
    for dtype in ALL
    if dtype != BFLOAT16
]
ALIGNED = [layout for layout in LAYOUTS if layout != "unaligned"]


class Legacy:
    """A producer from before DLPack 1."""

    def __init__(self, x):
        self.x = x

    def __dlpack__(self):
        return self.x.__dlpack__()

    def __dlpack_device__(self):
        return self.x.__dlpack_device__()


@pytest.mark.parametrize("dtype", SHARED)
def test_memory_is_shared_both_ways_in_any_layout(draw, dtype):
    for layout in ALIGNED:
        for shape in [(), (0, 3), (9,), (3, 4, 5)]:
            x = draw.array(shape, dtype, "bits")
            placed = place(draw, x, layout)
            ours, theirs = lx.from_dlpack(placed.view), np.from_dlpack(placed.array)
            assert_matches(ours, x)
            assert_matches(canonical(theirs), x)
            assert x.size == 0 or address(ours) == theirs.ctypes.data == placed.view.ctypes.data


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_every_dtype_survives_both_tensor_structs(draw, dtype):
    x = draw.array((4, 5), dtype, "bits")
    ours = place(draw, x).array
    assert_matches(lx.from_dlpack(ours), x)
    assert_matches(lx.from_dlpack(Legacy(ours)), x)


def test_writes_reach_the_producer():
    host = np.zeros(4)
    lx.from_dlpack(host[::2])[...] = 7
    assert host.tolist() == [7, 0, 7, 0]


def test_the_producer_lives_as_long_as_the_last_view():
    host = np.arange(10)
    alive, view = weakref.ref(host), lx.from_dlpack(host)[5:]
    del host
    assert alive() is not None and view.tolist() == [5, 6, 7, 8, 9]
    del view
    assert alive() is None


def test_exported_memory_lives_as_long_as_its_consumer():
    before = lx.live_bytes()
    host = np.from_dlpack(lx.arange(1000))
    assert lx.live_bytes() > before and host[-1] == 999
    del host
    assert lx.live_bytes() == before


@pytest.mark.parametrize("version", [None, (1, 0)], ids=str)
def test_an_unused_capsule_frees_its_array(version):
    before = lx.live_bytes()
    lx.arange(1000).__dlpack__(max_version=version)
    assert lx.live_bytes() == before


def test_read_only_survives_the_versioned_struct_and_stops_the_legacy_one():
    x = lx.broadcast_to(lx.arange(3), (2, 3))[0]
    assert lx.from_dlpack(x).read_only == x.read_only
    with refused(lx.Status.READ_ONLY):
        lx.broadcast_to(x, (2, 3)).__dlpack__()


@needs_dlpack_1
def test_numpy_and_longaxis_agree_on_read_only():
    host = np.ones(3)
    host.flags.writeable = False
    x = lx.from_dlpack(host)
    assert x.read_only and not np.from_dlpack(x).flags.writeable


def test_a_foreign_dtype_is_refused_and_stays_the_producers():
    host = np.ones(3, np.complex64)
    alive = weakref.ref(host)
    with refused(lx.Status.UNSUPPORTED):
        lx.from_dlpack(host)
    del host
    gc.collect()  # the exception's traceback is in a cycle
    assert alive() is None

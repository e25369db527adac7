"""Data goes to a device and comes back whole, by every route."""

from ctypes import c_int64, c_void_p

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, Mirror
from draws import EMPTY_SHAPES
from dtypes import ALL, FLOAT32, INT16, INT32, TO_LONGAXIS, UINT8, name_of
from expectations import assert_matches, refused
from longaxis._library import check, library
from memory import LAYOUTS, address, canonical, place, to_longaxis


def _move_range(function, x, order, start, buffer):
    count, data = c_int64(buffer.size), c_void_p(buffer.ctypes.data)
    check(function(x.handle, "CF".index(order), c_int64(start), count, data))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_copied_both_ways(draw, cuda, layout):
    for dtype in ALL:
        draw.repeats = draw.chance(0.2)
        x = draw.array(draw.choice(EMPTY_SHAPES) if draw.chance(0.1) else draw.shape(), dtype)
        placed = place(draw, x, layout)
        for source, target in [(placed.array, cuda), (Mirror(cuda).array(placed), CPU)]:
            y = lx.to_device(source, target)
            assert y.device == target
            assert_matches(y, canonical(x))


def test_a_copy_is_laid_out_like_its_source(cuda):
    x = lx.transpose(lx.ones((2, 3, 4)), (1, 2, 0))
    there = lx.to_device(x, cuda)
    assert there.strides == lx.to_device(there, CPU).strides == x.strides


def test_an_array_that_is_already_there_is_viewed(cuda):
    x = lx.arange(10, device=cuda)[::-2]
    y = lx.to_device(x, cuda)
    assert (address(y), y.strides) == (address(x), x.strides)


def test_a_copy_has_read_its_source_when_it_returns(cuda):
    x = lx.ones((100_003,), lx.int32)
    y = lx.to_device(x, cuda)
    x[...] = 2
    assert_matches(y, np.ones(100_003, INT32))


def test_a_long_copy_crosses_its_staging_buffers(draw, cuda):
    x = draw.array((70_000_003,), UINT8, "bits")
    assert_matches(lx.to_device(lx.to_device(to_longaxis(x), cuda), CPU), x)


def test_two_devices_exchange_arrays_but_do_not_mix_them(draw, cuda):
    if lx.device_count() < 2:
        pytest.skip("there is only one device")
    other, x = lx.Device("cuda", 1), draw.array((301, 233), FLOAT32)
    first = lx.to_device(to_longaxis(x), cuda)
    second = lx.to_device(first.T[::-2], other)
    assert second.device == lx.copy(second).device == other
    assert_matches(lx.copy(second), x.T[::-2])
    assert_matches(lx.to_device(second, cuda), x.T[::-2])
    with refused(lx.Status.DEVICE_ERROR, "cuda:0", "cuda:1", "to_device"):
        lx.add(first[0, 0], second)


@pytest.mark.parametrize("dtype", ALL, ids=name_of)
def test_one_element_is_set_and_got(cuda, dtype):
    x = lx.zeros((3, 5), TO_LONGAXIS[dtype], device=cuda)
    check(library.lx_set(x.handle, lx._values.dims((1, -2)), lx._values.to_value("scalar", True)))
    assert x.T[::-1].item(1, 1) == 1
    assert x.tolist() == [[0] * 5, [0, 0, 0, 1, 0], [0] * 5]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_range_is_read_and_written(draw, cuda, layout, order):
    x = draw.array((13, 7, 31), INT16, "bits")
    placed, mirror = place(draw, x, layout, margin=64), Mirror(cuda)
    there, before = mirror.array(placed), placed.memory.copy()
    start, flat = draw.randrange(1000), x.flatten(order)
    buffer = np.empty(draw.randrange(1, 1500), INT16)
    part = slice(start, start + buffer.size)

    _move_range(library.lx_read, there, order, start, buffer)
    assert_matches(buffer, flat[part])

    flat[part] = ~buffer
    _move_range(library.lx_write, there, order, start, flat[part])
    mirror.copy_back()
    assert_matches(placed.view, flat.reshape(x.shape, order=order))
    assert placed.changed_only_its_elements(before)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_device_array_is_saved(draw, cuda, tmp_path, layout):
    x = draw.array((67, 145), FLOAT32)
    lx.save(tmp_path / "x.npy", Mirror(cuda).array(place(draw, x, layout)))
    assert_matches(np.load(tmp_path / "x.npy"), x)


@pytest.mark.parametrize("name", ["x.npz", "x.safetensors"])
def test_an_archive_takes_arrays_from_both_devices(cuda, tmp_path, name):
    lx.save_all(tmp_path / name, {"here": lx.arange(3), "there": lx.arange(5000, device=cuda)})
    assert_matches(lx.load(tmp_path / name, name="there"), np.arange(5000))


def test_dlpack_shares_device_memory(cuda):
    x = lx.reshape(lx.arange(12, device=cuda), (3, 4))
    shared = lx.from_dlpack(x[1:, ::-2])
    assert (shared.device, shared.tolist()) == (cuda, [[7, 5], [11, 9]])
    shared[0, 0] = -1
    assert x[1, 3].item() == -1
    assert lx.from_dlpack(lx.broadcast_to(x, (2, 3, 4))).read_only

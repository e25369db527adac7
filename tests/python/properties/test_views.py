"""Which results share memory, how the others are laid out, and how long memory lives."""

import longaxis as lx
import numpy as np
import pytest
from devices import CPU
from dtypes import FLOAT32, INT32
from expectations import assert_matches, refused
from harness import random_call
from memory import address, place, to_longaxis, wrap


@pytest.mark.parametrize("name", ["slice", "transpose", "broadcast_to"])
def test_a_view_has_the_address_and_strides_of_numpys(draw, name):
    for _ in range(60):
        call = random_call(draw, name, dtype=INT32)
        wanted = call.record.oracle(**call.arguments | {"x": call.arguments["x"].view})
        (found,) = call.run(CPU)
        if wanted.size > 1:
            assert address(found) == wanted.ctypes.data
            steps = zip(wanted.shape, found.strides, wanted.strides, strict=True)
            assert all(extent == 1 or 4 * ours == theirs for extent, ours, theirs in steps)


def test_reshape_views_wherever_numpy_does(draw):
    for _ in range(200):
        call = random_call(draw, "reshape", dtype=INT32)
        x, shape, order = (call.arguments[key] for key in ("x", "shape", "order"))
        if np.may_share_memory(x.view.reshape(shape, order=order), x.view):
            assert address(lx.reshape(x.array, shape, order)) == address(x.array)
            assert address(lx.reshape(x.array, shape, order, copy=False)) == address(x.array)
        else:
            with refused(lx.Status.INVALID_ARGUMENT, "reshape"):
                lx.reshape(x.array, shape, order, copy=False)
        assert address(lx.reshape(x.array, shape, order, copy=True)) != address(x.array)


def test_bounds_and_steps_may_be_as_large_as_int64():
    x, huge = lx.arange(10), 2**63 - 1
    for bounds in [(-huge, huge, 1), (None, None, huge), (None, None, -huge), (huge, -huge, -3)]:
        assert x[::2][slice(*bounds)].tolist() == list(range(0, 10, 2))[slice(*bounds)]


@pytest.mark.parametrize(("order", "strides"), [("C", (12, 4, 1)), ("F", (1, 2, 6))])
def test_order_sets_the_strides(order, strides):
    for make in (lx.empty, lx.zeros, lx.ones, lx.uniform, lx.normal):
        assert make((2, 3, 4), order=order).strides == strides
    assert lx.copy(lx.ones((4, 3, 2)).T, order).strides == strides


def test_elementwise_results_are_laid_out_like_their_input():
    x = lx.transpose(lx.ones((2, 3, 4)), (1, 2, 0))
    for result in (x + x, x < 1, lx.astype(x, lx.int8), lx.cumsum(x, axis=1)):
        assert result.strides == x.strides


def test_other_results_are_row_major():
    x = lx.ones((2, 3, 4), order="F")
    for result in (lx.sort(x), lx.concat([x]), lx.topk_mask(x, 1), lx.take(x, lx.arange(2), 0)):
        assert result.strides == (12, 4, 1)
    assert lx.sum(x, axis=0).strides == (4, 1)


def test_a_view_that_repeats_an_element_is_read_only():
    x = lx.ones((3,))
    assert lx.broadcast_to(x, (2, 3)).read_only
    assert not lx.broadcast_to(x, (1, 3)).read_only
    assert wrap(np.lib.stride_tricks.sliding_window_view(np.ones(9), 3)).read_only


def test_views_of_a_read_only_array_are_read_only():
    host = np.ones((2, 3))
    x = wrap(host, read_only=True)
    assert x[0].read_only and x.T.read_only and lx.reshape(x, 6).read_only
    assert not lx.copy(x).read_only


def test_a_view_keeps_its_storage_alive_and_then_frees_it():
    before = lx.live_bytes()
    view = lx.arange(10_000)[::-1000]
    assert lx.live_bytes() >= before + 80_000
    assert view.tolist() == list(range(9999, 0, -1000))
    del view
    assert lx.live_bytes() == before


def test_zeros_never_shows_a_freed_block():
    for size in (100, 100_000, 5_000_000):
        lx.full((size,), 255, lx.uint8)
        assert lx.zeros((size,), lx.uint8).tobytes() == bytes(size)


def test_elements_are_read_by_index_in_any_layout(draw):
    for _ in range(10):
        host = draw.array((3, 4, 2), FLOAT32, "smooth")
        x = place(draw, host).array
        assert x.tolist() == host.tolist()
        assert x.item(-1, 0, -2) == host[-1, 0, -2]


def test_python_operators_reach_the_table():
    host = np.arange(1.0, 7.0)
    x = to_longaxis(host)
    assert_matches(1 - x * 2 + 6 / x, 1 - host * 2 + 6 / host)
    assert_matches(x[x > 2], host[host > 2])
    assert_matches(x[lx.asarray([5, 0])], host[[5, 0]])
    alias = x[:]
    x += 1
    x[x >= 6] = 0
    assert alias.tolist() == [2, 3, 4, 5, 0, 0]
    assert [row.tolist() for row in lx.nonzero(lx.asarray([[0, 1], [1, 1]]))] == [
        [0, 1, 1],
        [1, 0, 1],
    ]

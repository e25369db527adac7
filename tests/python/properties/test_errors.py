"""A refused call gives its status, names the offending value, and changes nothing."""

import math
from ctypes import c_void_p

import longaxis as lx
import numpy as np
import pytest
from expectations import refused
from harness import OUTS, random_call
from longaxis._library import library
from memory import Layout, Placed, to_longaxis, wrap
from records import RECORDS

INVALID, RANGE, OVERFLOW = lx.Status.INVALID_ARGUMENT, lx.Status.OUT_OF_RANGE, lx.Status.OVERFLOW
X = lx.reshape(lx.arange(30, dtype=lx.uint8), (3, 10))
HUGE = lx.broadcast_to(lx.ones((), lx.uint8), (2**62,))
ints = lx.asarray

# The operator, its arguments, the status, and what the message must hold.
REFUSALS = [
    ("zeros", {"shape": (2, -37)}, INVALID, "-37"),
    ("ones", {"shape": (1,) * 33}, INVALID, "33"),
    ("empty", {"shape": (2, 4, 2**29, 2**29)}, OVERFLOW, 2**29),
    ("empty", {"shape": (2**32, 2**32), "dtype": lx.uint8}, OVERFLOW, 2**32),
    ("empty", {"shape": (0, 2**40, 2**40)}, OVERFLOW, 2**40),
    ("empty", {"shape": (2**60,)}, OVERFLOW, 2**60),
    ("full", {"shape": (2,), "fill_value": 300, "dtype": lx.uint8}, OVERFLOW, "300"),
    ("full", {"shape": (2,), "fill_value": 1.5, "dtype": lx.int32}, OVERFLOW, "1.5"),
    ("arange", {"start": 0, "stop": 5, "step": 0}, INVALID, "step"),
    ("arange", {"start": math.nan}, INVALID, "nan"),
    ("arange", {"start": 250, "stop": 258, "dtype": lx.uint8}, OVERFLOW, "uint8"),
    ("arange", {"start": -(2**63), "stop": 2**63 - 1}, OVERFLOW, ""),
    ("arange", {"start": 1e300}, OVERFLOW, ""),
    ("uniform", {"shape": (2,), "low": 77, "high": 5}, INVALID, "77"),
    ("uniform", {"shape": (2,), "high": math.inf}, INVALID, "inf"),
    ("uniform", {"shape": (2,), "dtype": lx.int32}, INVALID, "int32"),
    ("uniform", {"shape": (2,), "offset": 77}, INVALID, "77"),
    ("normal", {"shape": (2,), "std": -2.5}, INVALID, "-2.5"),
    ("normal", {"shape": (2,), "dtype": lx.uint8}, INVALID, "uint8"),
    ("randint", {"shape": (2,), "low": 77, "high": 77}, INVALID, "77"),
    ("randint", {"shape": (2,), "low": 0, "high": 5, "dtype": lx.float32}, INVALID, "float32"),
    ("randint", {"shape": (2,), "low": 0, "high": 257, "dtype": lx.uint8}, OVERFLOW, "257"),
    ("add", {"a": X, "b": lx.ones((17,))}, INVALID, "17"),
    ("add", {"a": X, "b": -77}, OVERFLOW, "-77"),
    ("add", {"a": ints([1]), "b": ints([1], lx.uint64)}, INVALID, "uint64"),
    ("add", {"a": HUGE, "b": HUGE[:, None]}, OVERFLOW, 2**62),
    ("subtract", {"a": X > 1, "b": X > 2}, INVALID, "bool"),
    ("where", {"condition": lx.ones((17,), lx.bool), "a": X, "b": X}, INVALID, "17"),
    ("slice", {"x": X, "index": (0, 2**32)}, RANGE, 2**32),
    ("slice", {"x": X, "index": (0, -11)}, RANGE, "-11"),
    ("slice", {"x": X, "index": slice(None, None, 0)}, INVALID, "step"),
    ("slice", {"x": X, "index": (..., ...)}, INVALID, "ellips"),
    ("slice", {"x": X, "index": (None,) * 31}, INVALID, "33"),
    ("assign", {"x": X, "index": 0, "values": lx.ones((17,))}, INVALID, "17"),
    ("assign", {"x": HUGE, "index": ..., "values": 1}, lx.Status.READ_ONLY, "read-only"),
    ("take", {"x": X, "indices": ints([0, 30])}, RANGE, "30"),
    ("take", {"x": X, "indices": ints([2**32 + 1]), "axis": 0}, RANGE, 2**32 + 1),
    ("take", {"x": X, "indices": ints([-(2**63)])}, RANGE, -(2**63)),
    ("take", {"x": X, "indices": ints([2**64 - 1], lx.uint64)}, RANGE, 2**64 - 1),
    ("take", {"x": X, "indices": ints([1.0])}, INVALID, "float64"),
    ("take", {"x": X[:0], "indices": ints([77]), "axis": 1}, RANGE, "77"),
    ("scatter_add", {"x": X, "indices": ints([0, -31]), "values": 1}, RANGE, "-31"),
    ("scatter_add", {"x": X, "indices": ints([0]), "values": ints([0.5])}, INVALID, "float64"),
    ("mask_select", {"x": X, "mask": lx.ones((17,), lx.bool)}, INVALID, "17"),
    ("mask_select", {"x": X, "mask": X}, INVALID, "uint8"),
    ("mask_assign", {"x": X, "mask": X < 5, "values": lx.ones((17,))}, INVALID, "17"),
    ("reshape", {"x": X, "shape": (17, -1)}, INVALID, "17"),
    ("reshape", {"x": X, "shape": (-1, -1)}, INVALID, "-1"),
    ("reshape", {"x": X[:0], "shape": (0, -1)}, INVALID, "-1"),
    ("transpose", {"x": X, "axes": (1, -1)}, INVALID, "1"),
    ("transpose", {"x": X, "axes": (0, 77)}, RANGE, "77"),
    ("broadcast_to", {"x": X, "shape": (17, 10)}, INVALID, "17"),
    ("broadcast_to", {"x": X, "shape": (2**62, 3, 10)}, OVERFLOW, 2**62),
    ("astype", {"x": HUGE, "dtype": lx.float64}, OVERFLOW, 2**62),
    ("concat", {"arrays": []}, INVALID, "arrays"),
    ("concat", {"arrays": [X, lx.ones((3, 17))]}, INVALID, "17"),
    ("concat", {"arrays": [HUGE] * 4}, OVERFLOW, ""),
    ("sum", {"x": X, "axis": (0, -2)}, INVALID, "axis"),
    ("sum", {"x": X, "dtype": lx.bool}, INVALID, "bool"),
    ("sum", {"x": X, "skip": 300}, OVERFLOW, "300"),
    ("mean", {"x": X, "dtype": lx.int32}, INVALID, "int32"),
    ("max", {"x": X[:0]}, INVALID, "(0, 10)"),
    ("argmin", {"x": X[:0], "axis": 0}, INVALID, "(0, 10)"),
    ("cumsum", {"x": X, "dtype": lx.bool}, INVALID, "bool"),
    ("topk", {"x": X, "k": 11}, RANGE, "11"),
    ("topk", {"x": X, "k": -77}, RANGE, "-77"),
    ("topk_mask", {"x": X, "k": 2**32 + 1}, RANGE, 2**32 + 1),
    ("insert", {"x": X, "where": 31, "values": 1}, RANGE, "31"),
    ("insert", {"x": X, "where": ints([0, -31]), "values": 1}, RANGE, "-31"),
    ("insert", {"x": X, "where": ints([[0, 1]]), "values": 1}, INVALID, "where"),
    ("insert", {"x": X, "where": ints([0, 1]), "values": lx.ones((17,))}, INVALID, "17"),
    ("delete", {"x": X, "where": 30}, RANGE, "30"),
    ("delete", {"x": X, "where": ints([0, 2**32])}, RANGE, 2**32),
    ("delete", {"x": X, "where": ints([0.0])}, INVALID, "float64"),
    ("delete", {"x": X, "where": lx.ones((17,), lx.bool)}, INVALID, "17"),
]
WITH_OUT = [name for name in RECORDS if OUTS.get(name)]


@pytest.mark.parametrize(
    ("name", "arguments", "status", "named"),
    REFUSALS,
    ids=[f"{name}-{status.name}-{named}" for name, _, status, named in REFUSALS],
)
def test_a_bad_argument_is_named(name, arguments, status, named):
    before = lx.live_bytes()
    with refused(status, name, named):
        getattr(lx, name)(**arguments)
    assert lx.live_bytes() == before
    assert X.tobytes() == bytes(range(30))


@pytest.mark.parametrize("name", [n for n, text in lx.operators().items() if " axis: " in text])
def test_an_axis_out_of_range_is_named(draw, name):
    for axis in (2, -3, 2**32, -(2**32) + 1):
        call = random_call(draw, name, (4, 5), np.dtype("int32"))
        call.arguments["axis"] = axis
        with refused(RANGE, name, axis):
            call.run()


def _call_with_outs(draw, name):
    while not (call := random_call(draw, name, (4, 5)).add_outs("row_major")).outs:
        pass
    return call


@pytest.mark.parametrize("name", WITH_OUT)
def test_an_out_of_the_wrong_shape_is_named_and_no_out_is_written(draw, name):
    for key in OUTS[name]:
        call = _call_with_outs(draw, name)
        wrong = np.zeros((77, 1), call.outs[key].view.dtype)
        call.outs[key] = Placed(Layout(draw, wrong, "row_major"))
        before = [out.memory.tobytes() for out in call.outs.values()]
        with refused(INVALID, name, "77"):
            call.run()
        assert [out.memory.tobytes() for out in call.outs.values()] == before


@pytest.mark.parametrize("name", WITH_OUT)
def test_a_read_only_out_is_refused_and_no_out_is_written(draw, name):
    for key in OUTS[name]:
        call = _call_with_outs(draw, name)
        call.outs[key].array = wrap(call.outs[key].view, read_only=True)
        before = [out.memory.tobytes() for out in call.outs.values()]
        with refused(lx.Status.READ_ONLY, name, key):
            call.run()
        assert [out.memory.tobytes() for out in call.outs.values()] == before


@pytest.mark.parametrize("name", ["copy", "sort", "argmax", "any"])
def test_an_out_of_the_wrong_dtype_is_named(name):
    out = lx.empty(getattr(lx, name)(X).shape, lx.float16)
    with refused(INVALID, name, "float16"):
        getattr(lx, name)(X, out=out)


def test_a_bad_last_index_is_found_before_anything_is_written():
    size = 300_000
    indices = to_longaxis(np.append(np.arange(size - 1), 7_654_321))
    x, out = lx.ones((size,)), lx.zeros((2 * size,))
    for call in (
        lambda: lx.take(x, indices, out=out[:size]),
        lambda: lx.scatter_add(out, indices, 1),
        lambda: lx.insert(x, indices, 1, out=out),
    ):
        with refused(RANGE, "7654321"):
            call()
        assert out.tobytes() == bytes(16 * size)


def test_saturation_needs_an_integer_target_that_holds_the_values():
    for target, values in [(lx.float32, lx.float32), (lx.int8, lx.int16), (lx.int8, lx.uint8)]:
        with refused(INVALID, target.name):
            lx.scatter_add(lx.zeros((3,), target), ints([0]), lx.ones((1,), values), saturate=True)


def test_an_element_out_of_range_is_named():
    with refused(RANGE, 2**32 + 1):
        X.item(2**32 + 1, 0)


def test_a_released_handle_is_refused():
    x = lx.ones((3,))
    stale = lx.Array(c_void_p(x.handle.value))
    del x
    newer = lx.ones((3,))
    with refused(lx.Status.BAD_HANDLE, "add"):
        lx.add(newer, stale)
    assert library.lx_release(stale.handle) == lx.Status.BAD_HANDLE
    assert newer.tolist() == [1, 1, 1]


def test_a_number_that_cannot_cross_whole_raises():
    with refused(OVERFLOW, 2**64):
        lx.full((1,), 2**64)
    with refused(OVERFLOW, 2**63):
        lx.empty((2**63,))
    with pytest.raises(TypeError):
        lx.empty((2.0,))

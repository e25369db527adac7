"""A call that a device refuses says why, changes nothing, and leaves the device usable."""

import ctypes

import longaxis as lx
import pytest
from devices import CPU, Mirror
from dtypes import INT32
from expectations import refused
from harness import OUTS, TAKES_DEVICE, random_call
from longaxis._library import CDevice, ask, library
from longaxis._values import dims
from records import RECORDS
from test_errors import HUGE, REFUSALS

ARRAY_COUNTS = {
    name: sum(text.split(" -> ")[0].count(f": {kind}") for kind in ("array", "operand", "indices"))
    + text.count(": positions")
    for name, text in lx.operators().items()
}


def _moved(value, device):
    if isinstance(value, list):
        return [_moved(each, device) for each in value]
    if not isinstance(value, lx.Array):
        return value
    if value.size == HUGE.size:
        return lx.broadcast_to(lx.ones((), value.dtype, device=device), value.shape)
    return lx.to_device(value, device)


@pytest.mark.parametrize(
    ("name", "arguments", "status", "named"),
    REFUSALS,
    ids=[f"{name}-{status.name}-{named}" for name, _, status, named in REFUSALS],
)
def test_a_bad_argument_is_refused_as_on_the_cpu(cuda, name, arguments, status, named):
    moved = {key: _moved(value, cuda) for key, value in arguments.items()}
    with refused(status, name, named):
        getattr(lx, name)(**moved, **{"device": cuda} if name in TAKES_DEVICE else {})
    lx.synchronize(cuda)


@pytest.mark.parametrize("position", [0, 40_000, 70_000])
def test_a_bad_index_is_found_before_anything_is_written(cuda, position):
    size = 70_001
    indices = lx.arange(size, device=cuda)
    indices[position] = 7_654_321
    x, out = lx.ones((size,), device=cuda), lx.zeros((2 * size,), device=cuda)
    for call in (
        lambda: lx.take(x, indices, out=out[:size]),
        lambda: lx.scatter_add(out, indices, 1),
        lambda: lx.insert(x, indices, 1, out=out),
        lambda: lx.delete(x, indices),
    ):
        with refused(lx.Status.OUT_OF_RANGE, "7654321"):
            call()
        assert out.tobytes() == bytes(16 * size)


@pytest.mark.parametrize("name", [name for name in RECORDS if ARRAY_COUNTS[name] > 1])
def test_arrays_on_different_devices_are_refused(draw, cuda, monkeypatch, name):
    """Each array in turn is left on the CPU, and then is the only one to leave it."""
    mirrored, tried = Mirror.array, 0
    for _ in range(12):
        call = random_call(draw, name, (4, 5), INT32)
        if OUTS[name]:
            call.add_outs()
        placed = [holder[key] for holder, key in call.inputs()] + list(call.outs.values())
        before = [each.memory.tobytes() for each in placed]
        for odd in placed if len(placed) > 1 else []:
            for stays in (True, False):

                def array(mirror, each, odd=odd, stays=stays):
                    return each.array if (each is odd) == stays else mirrored(mirror, each)

                monkeypatch.setattr(Mirror, "array", array)
                with refused(lx.Status.DEVICE_ERROR, name, "cpu:0", "cuda:0", "to_device"):
                    call.run(cuda)
                tried += 1
        assert [each.memory.tobytes() for each in placed] == before
    assert tried


def test_out_gives_the_device_and_must_agree_with_one_that_is_named(cuda):
    out = lx.zeros((3,), device=cuda)
    with pytest.raises(lx.Error, match=r"cuda:0.*cpu:0|cpu:0.*cuda:0"):
        lx.ones((3,), device=CPU, out=out)
    assert out.tolist() == [0, 0, 0]
    assert lx.ones((3,), out=out).device == cuda
    assert out.tolist() == [1, 1, 1]


def test_an_array_larger_than_the_device_is_refused(cuda):
    x = lx.arange(1000, device=cuda)
    size = 2 * lx.describe_device(cuda).total
    for make in (lx.empty, lx.zeros):
        with refused(lx.Status.OUT_OF_MEMORY, "cuda:0"):
            make((size,), lx.uint8, device=cuda)
        lx.synchronize(cuda)
        assert lx.sum(x).item() == 499_500


def test_host_memory_cannot_pass_for_a_devices(cuda):
    host = lx.ones(4)
    data = ask(ctypes.c_void_p, library.lx_data, host.handle)
    arguments = data, host.dtype.value, dims(4), None, CDevice(1, cuda.number), False, None, None
    with refused(lx.Status.DEVICE_ERROR, "wrap", "cuda:0"):
        ask(ctypes.c_void_p, library.lx_wrap, *arguments)

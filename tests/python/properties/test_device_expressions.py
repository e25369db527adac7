"""Deferred results on a device take no memory, and give the bits of stored ones."""

import functools
import os

import longaxis as lx
import numpy as np
import pytest
from devices import CUDA
from emulator import run_afresh
from memory import to_longaxis, to_numpy

pytestmark = pytest.mark.usefixtures("cuda")

SHRUNKEN = "LONGAXIS_TILE_BYTES" in os.environ
# Just enough for a result of bytes to be deferred, and for a line of them to have several pieces.
ROWS = 7 if SHRUNKEN else 1031
SHAPES = [(ROWS * 1027,), (ROWS, 1027), (ROWS, 1024)]
MIB = 2**20

EXPRESSIONS = {
    "float32": lambda x, g, row: (x - 0.5) ** 2 * row,
    "float64": lambda x, g, row: lx.astype(x, lx.float64) / 3 + g,
    "bfloat16": lambda x, g, row: lx.astype(x * 1e6, lx.bfloat16) ** 3,
    "int8": lambda x, g, row: lx.where(x < 0, g * 77, 1),
    "bool": lambda x, g, row: x > row,
}
CONSUMERS = {
    "sum": lambda y: lx.sum(y),
    "sum_of_rows": lambda y: lx.sum(y, axis=-1),
    "sum_of_columns": lambda y: lx.sum(y, axis=0, skip=1),
    "count": lambda y: lx.count_nonzero(y),
    "argmax": lambda y: lx.argmax(y, axis=-1),
    "min": lambda y: lx.min(y, skip=0),
    "var": lambda y: lx.var(y, axis=-1),
    "cumsum": lambda y: lx.cumsum(y, axis=-1),
    "transposed_copy": lambda y: lx.copy(y, order="F"),
    "topk": lambda y: lx.topk(lx.reshape(y, -1), 5),
    "topk_of_rows": lambda y: lx.topk(y, 3, largest=False),
    "topk_mask": lambda y: lx.topk_mask(lx.reshape(y, -1), 20),
}


def upload(x):
    return lx.to_device(to_longaxis(x), CUDA)


def seen(results):
    results = results if isinstance(results, tuple) else (results,)
    return [(each.dtype, each.shape, each.tobytes()) for each in results]


def free_bytes():
    return lx.describe_device(CUDA).free


@pytest.mark.parametrize("name", EXPRESSIONS)
def test_a_consumer_sees_what_it_would_of_the_stored_result(draw, name):
    shape = draw.choice(SHAPES)
    x = upload(draw.numpy.standard_normal(shape, np.float32))
    g = upload(draw.numpy.integers(-1, 3, shape, np.int8))
    row = upload(draw.numpy.standard_normal(shape[-1:], np.float32))
    stored = lx.evaluate(EXPRESSIONS[name](x, g, row))
    for consumer, consume in CONSUMERS.items():
        assert seen(consume(EXPRESSIONS[name](x, g, row))) == seen(consume(stored)), consumer


def _check_chains_fit_beside_their_input():
    size = 3 * MIB // 2
    x = lx.arange(size, dtype=lx.float32, device=CUDA)
    far = size - 5
    assert lx.sum(lx.astype(x, lx.float64) * 2 + 1).item() == size**2
    assert lx.argmin(lx.abs(x - far)).item() == far
    assert lx.topk(-lx.abs(x - far), 3)[1].tolist() == [far, far - 1, far + 1]
    assert lx.cumsum(x * 2 < 200, dtype=lx.uint8).item(far) == 100
    with pytest.raises(lx.Error, match="needs"):
        lx.evaluate(x + 1)


@pytest.mark.skipif(SHRUNKEN, reason="small pieces take more scratch than the device is given")
@pytest.mark.usefixtures("emulator")
def test_reductions_scans_and_topk_store_nothing(monkeypatch):
    monkeypatch.setenv("LONGAXIS_EMULATED_MEMORY", str(8 * MIB))
    run_afresh(_check_chains_fit_beside_their_input)


def test_reading_part_of_a_result_computes_only_that():
    counts = lx.arange(2**19, dtype=lx.int64, device=CUDA)
    products = counts[:, None] * (counts[None, :] + 1)  # 2 TiB
    corner = np.outer(np.arange(9), np.arange(1, 10))
    assert products.item(-1, -1) == (2**19 - 1) * 2**19
    assert products[:9, :9].tolist() == corner.tolist()
    assert lx.to_device(products[3, :9], lx.Device("cpu")).tolist() == corner[3].tolist()
    assert lx.copy(products[:9, :9].T).tolist() == corner.T.tolist()


@pytest.mark.usefixtures("emulator")
def test_a_small_result_does_not_keep_a_large_input_alive():
    before = free_bytes()
    mask = lx.arange(MIB, dtype=lx.float64, device=CUDA) < 10
    _another = lx.empty((MIB,), lx.uint8, device=CUDA)
    assert before - free_bytes() == 2 * MIB
    assert lx.sum(mask).item() == 10


def test_a_result_keeps_the_values_that_its_input_had():
    x = lx.ones((ROWS, 1024), lx.int8, device=CUDA)
    wider, narrower = x * 0.5, x[:, ::-1] > 0
    x[...] = 0
    assert (lx.sum(wider).item(), lx.sum(narrower).item()) == (ROWS * 512, ROWS * 1024)


LONG_PROGRAMS = {
    "many_leaves": lambda xp, xs: functools.reduce(xp.add, xs),
    "many_live_values": lambda xp, xs: functools.reduce(lambda a, b: (b + 1) * 2 - a, xs),
    "many_constants": lambda xp, xs: functools.reduce(xp.add, range(40), xs[0]),
    "much_sharing": lambda xp, xs: functools.reduce(lambda a, _: xp.minimum(a, a + 1), xs, xs[0]),
    "a_bulky_function": lambda xp, xs: xp.round(xp.cos(xs[0] * np.pi)) + xs[1],
}


@pytest.mark.parametrize("name", LONG_PROGRAMS)
@pytest.mark.parametrize("dtype", [np.float16, np.float64])
def test_what_one_kernel_cannot_hold_is_done_in_parts(draw, name, dtype):
    size = ROWS * 1024 // np.dtype(dtype).itemsize
    arrays = [draw.numpy.integers(0, 4, size).astype(dtype) for _ in range(11)]
    wanted = LONG_PROGRAMS[name](np, arrays)
    program = functools.partial(LONG_PROGRAMS[name], lx, list(map(upload, arrays)))
    assert np.array_equal(to_numpy(program()), wanted)
    assert lx.sum(program(), dtype=lx.float64).item() == wanted.sum(dtype=np.float64)
    totals = lx.cumsum(program(), dtype=lx.float64)
    assert np.array_equal(to_numpy(totals), np.cumsum(wanted, dtype=np.float64))

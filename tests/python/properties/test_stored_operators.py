"""Every operator on views of stored arrays, and on what is deferred from them."""

import math
import shutil

import longaxis as lx
import numpy as np
import pytest
from devices import CPU, TEST_DEVICE
from dtypes import bits
from harness import random_call
from memory import canonical
from records import RECORDS
from test_every_operator import WITH_INPUT, check_all
from zarr_by_hand import write_group, write_zarr

CALLS = 12
MOST_CHUNKS = 24
# No call may ask for all of such an array, of which each input is a corner.
TOO_MANY_ROWS = 2**40

pytestmark = pytest.mark.skipif(TEST_DEVICE != CPU, reason="stored arrays are on the host")


def chunks_for(draw, shape):
    chunks = [draw.randint(1, max(extent, 1) + 1) for extent in shape]
    for axis in draw.sample(range(len(shape)), len(shape)):
        others = math.prod(-(-shape[k] // chunks[k]) for k in range(len(shape)) if k != axis)
        least = -(-shape[axis] // max(MOST_CHUNKS // max(others, 1), 1))
        chunks[axis] = max(chunks[axis] if draw.chance(0.3) else 1, least)
    return chunks


def split_or_merged(draw, shape):
    """Another shape of the same size."""
    factors = [k for k in range(2, 40) if shape and shape[0] % k == 0]
    if factors and draw.chance():
        inner = draw.choice(factors)
        return (shape[0] // inner, inner, *shape[1:])
    return (math.prod(shape[:2]), *shape[2:])


def store(draw, folder, x):
    """Writes an array that x is a view of, and gives the function that makes that view."""
    order = draw.sample(range(x.ndim), x.ndim)
    if x.ndim == 0 or x.size == 0 or draw.chance(0.2):
        whole = x.reshape(split_or_merged(draw, x.shape)) if x.size else x
        places = (slice(len(whole)),)

        def finish(part):
            return lx.reshape(part, x.shape)

    else:
        places = []
        for extent in np.transpose(x, order).shape:
            first, step = draw.choice([0, 0, 1, 3]), draw.choice([1, 1, 1, 2, -1, -3])
            last = first + (extent - 1) * abs(step)
            places.append(
                slice(first, last + 1, step)
                if step > 0
                else slice(last, first - 1 if first else None, step)
            )
        whole = np.zeros([max(each.start + 1, each.stop or 0) for each in places], x.dtype)
        bits(whole)[tuple(places)] = bits(np.transpose(x, order))

        def finish(part):
            return lx.permute_dims(part, tuple(np.argsort(order).tolist()))

    write_zarr(folder, whole, chunks_for(draw, whole.shape), (TOO_MANY_ROWS, *whole.shape[1:]))
    return lambda stored: finish(stored[tuple(places)])


@pytest.mark.parametrize("name", WITH_INPUT)
def test_matches_its_oracle_on_stored_arrays(draw, tmp_path, name):
    group = write_group(tmp_path / "inputs.zarr")
    calls = [random_call(draw, name) for _ in range(CALLS)]
    views = [
        (holder[key], store(draw, group / f"{number}-{place}", canonical(holder[key].view)))
        for number, call in enumerate(calls)
        for place, (holder, key) in enumerate(call.inputs())
        if not (key == "x" and RECORDS[name].writes_x) and draw.chance(0.9)
    ]
    arrays = lx.load_all(group, "r")
    names = sorted(arrays, key=lambda each: [int(part) for part in each.split("-")])
    for (placed, view_of), stored in zip(views, names, strict=True):
        placed.array = view_of(arrays[stored])
        if draw.chance(0.3) and name != "evaluate":
            placed.array = lx.where(lx.asarray(True), placed.array, placed.array)
    check_all(calls)
    shutil.rmtree(group)

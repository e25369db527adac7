import math

import numpy as np
from dtypes import INT64, INTEGERS, limits
from makers import MAX_RANK
from record import Record

from .picking import inverse

SPACES = [(7,), (3, 5), (100, 1, 90), (2, 3, 4, 5), (201_996, 201_996), (5, 2**40, 2**20)]


def _index_arrays(draw, shape, dtype):
    shape = shape or (1,)
    count = draw.randint(1, min(len(shape), 4))
    size = math.prod(shape[:count])
    picks = draw.choice([(), (0,), (5,), (2, 3), (size,), (size + 9,), (3, size // 2)])
    if size == 0 or len(shape) == MAX_RANK:
        picks = (size,)
    parts = [picks if size == 0 else draw.broadcastable(picks) for _ in range(count)]
    indices = [draw.indices(part, extent) for part, extent in zip(parts, shape, strict=False)]
    return {"x": draw.array(shape, dtype), "indices": indices}


def _index_select(x, indices):
    """With flat indices, since NumPy 1 has no room for more axes."""
    spread = np.broadcast_arrays(*indices)
    rows = x[tuple(each.astype(INT64).reshape(-1) for each in spread)]
    return rows.reshape(spread[0].shape + x.shape[len(indices) :])


def _positions(draw, shape, extent, dtype):
    low, high = limits(dtype)
    return draw.numpy.integers(max(low, -extent), min(high + 1, extent), shape).astype(dtype)


def _coordinates(draw, shape, dtype):
    space = draw.choice(SPACES)
    rows = [_positions(draw, shape[: MAX_RANK - 1], extent, dtype) for extent in space]
    return {"coordinates": np.stack(rows), "shape": space, "order": draw.choice("CF")}


def _ravel_multi_index(coordinates, shape, order):
    rows = coordinates.astype(INT64).reshape(len(shape), coordinates[0].size)
    return np.ravel_multi_index(tuple(rows), shape, "wrap", order).reshape(coordinates.shape[1:])


def _flat_positions(draw, shape, dtype):
    space = draw.choice(SPACES)
    indices = _positions(draw, shape[: MAX_RANK - 1], math.prod(space), dtype)
    return {"indices": indices, "shape": space, "order": draw.choice("CF")}


def _unravel_index(indices, shape, order):
    rows = np.unravel_index(indices.astype(INT64).reshape(-1) % math.prod(shape), shape, order)
    return np.array(rows).reshape(len(shape), *indices.shape)


RECORDS = {
    "index_select": Record(_index_arrays, _index_select),
    "index_assign": inverse(_index_arrays, _index_select, adding=False),
    "index_add": inverse(_index_arrays, _index_select, adding=True),
    "ravel_multi_index": Record(_coordinates, _ravel_multi_index, INTEGERS),
    "unravel_index": Record(_flat_positions, _unravel_index, INTEGERS),
}

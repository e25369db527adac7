import makers
import numpy as np
import oracles_moving as moving
from dtypes import BOOL, INT64, INTEGERS, bits, convert, is_float, stored
from expectations import Computed
from record import Record


def _values_for(draw, shape, dtype, adding):
    """A scalar or an array that broadcasts to the shape, and can go into the dtype."""
    if not adding:
        return makers._values(draw, shape, dtype)
    held = [each for each in [BOOL, *INTEGERS] if is_float(dtype) or np.can_cast(each, dtype)]
    return makers._values(draw, shape, dtype, held)


def _numbered(x):
    return np.arange(x.size).reshape(x.shape)


def _scattered(x, places, values, adding):
    """x with values at flat places, one after another."""
    if adding:
        return moving.scatter_add(x, places, values)
    given = np.broadcast_to(bits(stored(values, x.dtype)), places.shape).reshape(-1)[::-1]
    targets, last = np.unique(places.reshape(-1)[::-1], return_index=True)
    result = x.copy()
    bits(result).reshape(-1)[targets] = given[last]
    kept = isinstance(values, np.ndarray) and values.dtype == x.dtype
    return result if kept else Computed(result)


def _along_axis(draw, shape, dtype):
    shape = shape or (1,)
    axis = draw.axis(len(shape))
    if axis is None:
        x = draw.array(shape, dtype)
        return {"x": x, "indices": draw.indices((x.size // 2,), x.size), "axis": None}
    extent = shape[axis]
    own, picks = ([min(n, 1) if draw.chance(0.15) else n for n in shape] for _ in range(2))
    own[axis] = extent
    picks[axis] = draw.choice([0, 1, 2, 5, extent, extent, extent + 9]) if extent else 0
    indices = draw.indices(tuple(picks), extent)
    return {"x": draw.array(tuple(own), dtype), "indices": indices, "axis": axis}


def _take_along_axis(x, indices, axis=-1):
    if axis is None:
        return moving.take(x, indices)
    # NumPy's own function stops at 31 axes.
    coordinates = list(np.indices(x.shape, sparse=True))
    coordinates[axis] = indices.astype(INT64) % max(x.shape[axis], 1)
    places = 0
    for extent, each in zip(x.shape, coordinates, strict=True):
        places = places * extent + each
    return x.reshape(-1)[places]


def inverse(make, read, adding):
    """The record of an operator that writes where another reads."""

    def arguments(draw, shape, dtype):
        given = make(draw, shape, dtype)
        return given | {"values": _values_for(draw, read(**given).shape, dtype, adding)}

    def oracle(x, values, **where):
        return _scattered(x, read(_numbered(x), **where), values, adding)

    return Record(arguments, oracle, writes_x=True)


def _hot_indices(draw, shape, dtype):
    depth = draw.choice([1, 2, 5, 40])
    indices = draw.indices(shape[: makers.MAX_RANK - 1], depth)
    return {"indices": indices, "depth": depth, "dtype": dtype}


def _one_hot(indices, depth, dtype):
    return convert(indices.astype(INT64)[..., None] % depth == np.arange(depth), dtype)


RECORDS = {
    "take_along_axis": Record(_along_axis, _take_along_axis),
    "scatter": inverse(makers.take, moving.take, adding=False),
    "scatter_along_axis": inverse(_along_axis, _take_along_axis, adding=False),
    "scatter_add_along_axis": inverse(_along_axis, _take_along_axis, adding=True),
    "one_hot": Record(_hot_indices, _one_hot),
}

import math

import makers
import numpy as np
from dtypes import ALL, INTEGERS, limits
from record import Record


def with_rank(shape, least):
    return (3,) * (least - len(shape)) + shape


def some_axes(draw, rank, count):
    return tuple(axis - rank * draw.chance() for axis in draw.sample(range(rank), count))


def make_expand_dims(draw, shape, dtype):
    """The shape gives the rank of the result, which cannot pass 32."""
    rank = max(len(shape), 1)
    axis = some_axes(draw, rank, draw.randint(1, max(rank // 2, 1)))
    return makers.unary(draw, shape[len(axis) :], dtype) | {"axis": axis}


def make_squeeze(draw, shape, dtype):
    shape = tuple(1 if draw.chance(0.3) else extent for extent in shape)
    single = [axis for axis in some_axes(draw, len(shape), len(shape)) if shape[axis] == 1]
    axis = tuple(single[: draw.randint(0, len(single))]) if draw.chance() else None
    return makers.unary(draw, shape, dtype) | {"axis": axis}


def make_flip(draw, shape, dtype):
    return makers.unary(draw, shape, dtype) | {"axis": draw.axes(len(shape))}


def make_moveaxis(draw, shape, dtype):
    count = draw.randint(0, len(shape))
    axes = {key: some_axes(draw, len(shape), count) for key in ("source", "destination")}
    return makers.unary(draw, shape, dtype) | axes


def make_matrices(draw, shape, dtype):
    return makers.unary(draw, with_rank(shape, 2), dtype)


def make_diagonal(draw, shape, dtype):
    x = draw.addends(with_rank(shape, 2), dtype)
    axis1, axis2 = some_axes(draw, x.ndim, 2)
    offset = draw.choice([0, 1, -1, draw.randint(-x.shape[axis1] - 1, x.shape[axis2] + 1)])
    return {"x": x, "offset": offset, "axis1": axis1, "axis2": axis2}


def make_unstack(draw, shape, dtype):
    """Along a short axis, since each part takes a check."""
    shape = shape if min(shape, default=math.inf) < 8 else (3, *shape)
    axis = draw.choice([axis for axis in range(-len(shape), len(shape)) if shape[axis] < 8])
    return makers.unary(draw, shape, dtype) | {"axis": axis}


def unstack(x, axis):
    return tuple(np.moveaxis(x, axis, 0)[i, ...] for i in range(x.shape[axis]))


def make_split(draw, shape, dtype):
    x = draw.array(with_rank(shape, 1), dtype)
    axis = draw.randrange(-x.ndim, x.ndim)
    extent = x.shape[axis]
    where = draw.choice([count for count in range(1, 8) if extent % count == 0])
    if draw.chance():
        kind = draw.choice(INTEGERS)
        low, high = limits(kind)
        cuts = sorted(draw.randint(0, min(extent + 2, high)) for _ in range(draw.randint(0, 4)))
        where = np.array(
            [cut - extent if low <= cut - extent < 0 and draw.chance() else cut for cut in cuts],
            kind,
        )
    return {"x": x, "indices_or_sections": where, "axis": axis}


def split(x, indices_or_sections, axis):
    return tuple(np.split(x, np.asarray(indices_or_sections).tolist(), axis))


def make_broadcast_arrays(draw, shape, dtype):
    dtypes = [dtype, *draw.choices(ALL, k=draw.randint(0, 2))]
    return {"arrays": [draw.array(draw.broadcastable(shape), each) for each in dtypes]}


def broadcast_arrays(arrays):
    shape = np.broadcast_shapes(*(x.shape for x in arrays))
    return tuple(np.broadcast_to(x, shape) for x in arrays)


def make_meshgrid(draw, shape, dtype):
    arrays = [draw.array((extent,), dtype) for extent in with_rank(shape, 1)]
    return {"arrays": arrays, "indexing": draw.choice(["xy", "ij"])}


RECORDS = {
    "expand_dims": Record(make_expand_dims, lambda x, axis: np.expand_dims(x, axis)),
    "squeeze": Record(make_squeeze, lambda x, axis: np.squeeze(x, axis)),
    "flip": Record(make_flip, lambda x, axis: np.flip(x, axis) if x.ndim else x),
    "moveaxis": Record(make_moveaxis, lambda x, **axes: np.moveaxis(x, **axes)),
    "matrix_transpose": Record(make_matrices, lambda x: np.swapaxes(x, -1, -2)),
    "diagonal": Record(make_diagonal, lambda x, **which: np.diagonal(x, **which)),
    "ravel": Record(makers.copy, lambda x, order: np.ravel(x, order)),
    "unstack": Record(make_unstack, unstack),
    "split": Record(make_split, split),
    "broadcast_arrays": Record(make_broadcast_arrays, broadcast_arrays),
    "meshgrid": Record(
        make_meshgrid, lambda arrays, indexing: tuple(np.meshgrid(*arrays, indexing=indexing))
    ),
}

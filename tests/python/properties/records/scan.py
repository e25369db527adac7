import makers
import numpy as np
import oracles_axis as along
from dtypes import ALL, convert, numeric, promote, result_dtype, stored
from expectations import Computed
from record import Record


def make_cumsum(draw, shape, dtype):
    return makers.cumsum(draw, shape, dtype) | {"include_initial": draw.chance(0.3)}


def make_cumprod(draw, shape, dtype):
    x = makers.factors(draw, shape, dtype)
    return make_cumsum(draw, shape, dtype) | {"x": x, "skip": draw.skip(x)}


def make_diff(draw, shape, dtype):
    shape = shape or (5,)
    axis = draw.randrange(-len(shape), len(shape))
    arguments = {"x": draw.array(shape, dtype), "axis": axis, "n": draw.choice([0, 1, 1, 1, 2, 5])}
    other = draw.choice(ALL) if draw.chance(0.3) else dtype
    for name in ("prepend", "append"):
        extents = list(shape)
        extents[axis] = draw.choice([0, 1, 3, shape[axis]])
        if draw.chance(0.3):
            arguments[name] = draw.array(tuple(extents) if draw.chance(0.8) else (), other)
        elif draw.chance(0.2):
            arguments[name] = draw.scalar(dtype)
    return arguments


def diff(x, n=1, axis=-1, prepend=None, append=None):
    parts, dtype = [each for each in (prepend, x, append) if each is not None], x.dtype
    for part in parts:
        dtype = promote(dtype, result_dtype(x, part))
    edge = list(x.shape)
    edge[axis] = 1
    parts = [stored(part, dtype) for part in parts]
    values = np.concatenate([p if p.ndim else np.broadcast_to(p, edge) for p in parts], axis)
    for _ in range(n):
        values = convert(np.diff(numeric(values), axis=axis), dtype)
    return Computed(values)


RECORDS = {
    "cumsum": Record(make_cumsum, along.cumsum, exact=False),
    "cumprod": Record(make_cumprod, along.cumprod, exact=False, domain=(-1.5, -0.5)),
    "diff": Record(make_diff, diff),
}

import math
from functools import partial

import longaxis as lx
import numpy as np
import oracles_moving as moving
from dtypes import (
    ALL,
    BOOL,
    FLOAT64,
    FLOATS,
    INTEGERS,
    UINT64,
    RefusedError,
    convert,
    is_float,
    numeric,
    promote,
)
from expectations import Rounded
from makers import MAX_RANK
from record import Record

FLOAT32_RUN = 4096  # the most terms that are added in float32


def factor(draw, shape, dtype):
    """Floats whose sums cannot overflow, since that would depend on their order."""
    if not is_float(dtype):
        return draw.array(shape, dtype, draw.choice(["bits", "bits", "smooth", "sparse"]))
    x = draw.array(shape, dtype, draw.choice(["smooth", "smooth", "ties"]))
    if x.size and x.flags.writeable and draw.chance(0.1):
        x.flat[draw.randrange(x.size)] = convert(draw.choice([math.nan, math.inf]), dtype)
    return x


def _factors(draw, a_shape, b_shape, dtype):
    dtypes = [dtype, draw.choice(ALL) if draw.chance(0.3) else dtype]
    draw.shuffle(dtypes)
    return {"a": factor(draw, a_shape, dtypes[0]), "b": factor(draw, b_shape, dtypes[1])}


def _with_dtype(draw, arguments):
    floats = is_float(arguments["a"].dtype) or is_float(arguments["b"].dtype)
    if draw.chance(0.3):
        return arguments | {"dtype": draw.choice(FLOATS if floats else INTEGERS + FLOATS)}
    return arguments


def _width(draw, shape):
    """One for each method, while the product stays cheap."""
    return draw.choice([1, 2, 3, 6, 17] if math.prod(shape) < 3000 else [1, 2, 6])


def make_matmul(draw, shape, dtype):
    shape = shape or (1,)
    length, width, stack = shape[-1], _width(draw, shape), draw.broadcastable(shape[:-2])
    if len(shape) <= 2 and draw.chance(0.2):
        stack = (2,)
    a, b = shape, (length,) if draw.chance(0.2) else (*stack, length, width)
    if draw.chance():
        a, b = ((*each[:-2], *each[:-3:-1]) for each in (b, a))
    return _with_dtype(draw, _factors(draw, a, b, dtype))


def make_tensordot(draw, shape, dtype):
    count = draw.randint(min(1, len(shape)) if draw.chance(0.9) else 0, len(shape))
    own = draw.choice([(), (_width(draw, shape),), (3, 2)])
    own = own[: MAX_RANK - max(count, len(shape) - count)]
    if draw.chance(0.3):
        paired = {"axes": count}
        other = shape[len(shape) - count :] + own
    else:
        a_axes = draw.sample(range(len(shape)), count)
        b_axes = draw.sample(range(count + len(own)), count)
        extents, rest = dict(zip(b_axes, a_axes, strict=True)), iter(own)
        other = tuple(
            shape[extents[axis]] if axis in extents else next(rest)
            for axis in range(count + len(own))
        )
        a_axes = [axis - len(shape) * draw.chance() for axis in a_axes]
        paired = {"a_axes": tuple(a_axes), "b_axes": tuple(b_axes)}
    return _with_dtype(draw, _factors(draw, shape, other, dtype) | paired)


def make_vecdot(draw, shape, dtype):
    shape = shape or (1,)
    axis = draw.randrange(-len(shape), 0)
    other = draw.broadcastable(shape)
    other = [*shape[axis : len(shape) - len(other)], *other]
    other[axis] = shape[axis]
    shapes = draw.sample([shape, tuple(other)], 2)
    if len(other) == len(shape) and draw.chance():
        axis += len(shape)
    return _with_dtype(draw, _factors(draw, *shapes, dtype) | {"axis": axis})


def make_outer(draw, shape, dtype):
    extents = math.prod(shape[:-1]), math.prod(shape[-1:])
    return _factors(draw, extents[:1], extents[1:], dtype)


def summed(function, a, b, dtype=None, **others):
    """What a sum of products must give. `function` only has to work in one dtype."""
    dtype = promote(a.dtype, b.dtype) if dtype is None else dtype

    def apply(prepare, carrier):
        x, y = (prepare(numeric(each).astype(carrier)) for each in (a, b))
        return np.asarray(function(np.asarray(x), np.asarray(y), **others))

    if not is_float(dtype):
        if (
            is_float(a.dtype)
            or is_float(b.dtype)
            or (dtype == BOOL and {a.dtype, b.dtype} != {BOOL})
        ):
            raise RefusedError(lx.Status.INVALID_ARGUMENT)
        return apply(np.asarray, UINT64).astype(dtype)
    # NumPy keeps long doubles from BLAS, which may skip a zero that meets a NaN.
    values = apply(np.asarray, np.longdouble).astype(FLOAT64)
    length, size = apply(np.ones_like, FLOAT64), apply(abs, FLOAT64)
    single = all(
        each.itemsize <= (4 if is_float(each) else 2) for each in (a.dtype, b.dtype, dtype)
    )
    roundings = (length + 3) * 2.0**-53 + single * np.minimum(length, FLOAT32_RUN) * 2.0**-24
    return Rounded(values, roundings * size, dtype)


def _tensordot(a, b, axes=2, a_axes=None, b_axes=None):
    return np.tensordot(a, b, axes if a_axes is None else (a_axes, b_axes))


def _vecdot(a, b, axis=-1):
    return (np.moveaxis(a, axis, -1) * np.moveaxis(b, axis, -1)).sum(-1)


RECORDS = {
    "matmul": Record(make_matmul, partial(summed, np.matmul), exact=False),
    "tensordot": Record(make_tensordot, partial(summed, _tensordot), exact=False),
    "vecdot": Record(make_vecdot, partial(summed, _vecdot), exact=False),
    "outer": Record(make_outer, lambda a, b: moving.arithmetic(np.multiply, a[:, None], b)),
}

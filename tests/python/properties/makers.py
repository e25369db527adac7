"""Argument makers. Each turns a draw, a shape and a dtype into the arguments of one call."""

import math

import numpy as np
from devices import CPU, TEST_DEVICE
from dtypes import ALL, BOOL, FLOATS, INTEGERS, convert, is_float, limits

MAX_RANK = 32


def _extent(shape, axis):
    return math.prod(shape) if axis is None else shape[axis]


def _replace_axis(shape, axis, extents):
    if axis is None:
        return tuple(extents)
    axis %= len(shape)
    return (*shape[:axis], *extents, *shape[axis + 1 :])


def _values(draw, shape, dtype, dtypes=ALL):
    """A scalar or an array that broadcasts to the shape."""
    if draw.chance(0.2):
        return draw.scalar(dtype)
    return draw.array(draw.broadcastable(shape), draw.choice(dtypes) if draw.chance(0.2) else dtype)


def creation(draw, shape, dtype):
    return {"shape": shape, "dtype": dtype, "order": draw.choice("CF")}


def full(draw, shape, dtype):
    return creation(draw, shape, dtype) | {"fill_value": draw.scalar(dtype)}


def arange(draw, shape, dtype):
    count = math.prod(shape)
    if is_float(dtype) and draw.chance():
        start, step = draw.uniform(-100, 100), draw.uniform(0.01, 3) * draw.choice([1, -1])
        return {"start": start, "stop": start + (count - 0.5) * step, "step": step, "dtype": dtype}
    low, high = (-(2**62), 2**62) if is_float(dtype) else limits(dtype)
    count = min(count, high - low - 2)
    widest = min((high - low - 2) // max(count, 1), 2**62)
    step = draw.choice([1, draw.randint(1, widest)])
    start = draw.choice([1, low + 1, draw.randint(low + 1, high - 1)])
    start = min(start, high - 1 - count * step)
    stop = start + count * step
    if draw.chance():
        start, stop, step = stop, start, -step
    return {"start": start, "stop": stop, "step": step, "dtype": dtype}


def _random(draw, shape, dtype):
    offset = draw.choice([0, 0, 1, 2, 3, 2**32 - 5, 2**33 - 6, 2**34 - 7, 2**62 + 1])
    return creation(draw, shape, dtype) | {
        "seed": draw.randrange(-(2**63), 2**64),
        "offset": offset,
    }


def uniform(draw, shape, dtype):
    low, high = draw.choice([(0, 1), (1, 2), (-3, 5), (0.1, 0.7), (-1000.5, -0.25)])
    return _random(draw, shape, dtype) | {"low": low, "high": high}


def normal(draw, shape, dtype):
    mean, std = draw.choice([(0, 1), (0, 1), (3, 2), (-0.1, 0.3), (5, 0)])
    return _random(draw, shape, dtype) | {"mean": mean, "std": std}


def randint(draw, shape, dtype):
    least, most = limits(dtype)
    low = draw.choice([least, 0, draw.randint(least, most - 1)])
    high = draw.choice([low + 1, min(low + 6, most), draw.randint(low + 1, most), most + 1])
    return _random(draw, shape, dtype) | {"low": low, "high": high if high < 2**64 else 2.0**64}


def binary(draw, shape, dtype):
    a = draw.array(shape if draw.chance(0.8) else draw.broadcastable(shape), dtype)
    b = _values(draw, shape, dtype)
    return {"a": a, "b": b} if draw.chance() else {"a": b, "b": a}


def where(draw, shape, dtype):
    part = draw.broadcastable(shape)
    condition = draw.mask(part) if draw.chance(0.7) else draw.array(part, draw.choice(ALL))
    return {"condition": condition} | binary(draw, shape, dtype)


def unary(draw, shape, dtype):
    return {"x": draw.array(shape, dtype)}


def subscripts(draw, shape, dtype):
    index = [
        draw.randrange(-extent, extent) if extent and draw.chance(0.2) else draw.range(extent)
        for extent in shape
    ]
    start = draw.randint(0, len(index))
    if draw.chance(0.3):
        index[start : draw.randint(start, len(index))] = [...]
    elif draw.chance(0.3):
        del index[start:]
    if len(shape) < MAX_RANK and draw.chance(0.2):
        index.insert(draw.randint(0, len(index)), None)
    return unary(draw, shape, dtype) | {"index": tuple(index)}


def assign(draw, shape, dtype):
    arguments = subscripts(draw, shape, dtype)
    part = np.zeros(shape, BOOL)[arguments["index"]].shape
    return arguments | {"values": _values(draw, part, dtype)}


def take(draw, shape, dtype):
    axis = draw.axis(len(shape))
    extent = _extent(shape, axis)
    picks = draw.choice([(), (0,), (1,), (5,), (2, 3), (extent,), (extent,), (extent + 9,)])
    if extent == 0 or len(shape) == MAX_RANK:
        picks = (extent,)
    return unary(draw, shape, dtype) | {"indices": draw.indices(picks, extent), "axis": axis}


def scatter_add(draw, shape, dtype):
    arguments = take(draw, shape, dtype)
    part = _replace_axis(shape, arguments["axis"], arguments["indices"].shape)
    held = [each for each in [BOOL, *INTEGERS] if is_float(dtype) or np.can_cast(each, dtype)]
    saturate = dtype in INTEGERS and draw.chance(0.4)
    return arguments | {"values": _values(draw, part, dtype, held), "saturate": saturate}


def mask_select(draw, shape, dtype):
    rank = len(shape) if draw.chance() else draw.randint(len(shape) == MAX_RANK, len(shape))
    return unary(draw, shape, dtype) | {"mask": draw.mask(shape[:rank])}


def mask_assign(draw, shape, dtype):
    arguments = mask_select(draw, shape, dtype)
    mask = arguments["mask"]
    return arguments | {"values": _values(draw, (int(mask.sum()), *shape[mask.ndim :]), dtype)}


def nonzero(draw, shape, dtype):
    return unary(draw, shape or (1,), dtype)


def reshape(draw, shape, dtype):
    left, extents = math.prod(shape), []
    for _ in range(draw.randint(0, 3)):
        extents.append(draw.choice([n for n in range(1, 12) if left % n == 0]))
        left //= extents[-1]
    extents.insert(draw.randint(0, len(extents)), -1 if draw.chance() else left)
    options = {"order": draw.choice("CF"), "copy": draw.choice([None, True])}
    return unary(draw, shape, dtype) | {"shape": tuple(extents)} | options


def transpose(draw, shape, dtype):
    rank = len(shape)
    axes = tuple(axis - rank * draw.chance() for axis in draw.sample(range(rank), rank))
    return unary(draw, shape, dtype) | {"axes": axes if draw.chance(0.8) else None}


def broadcast_to(draw, shape, dtype):
    return unary(draw, draw.broadcastable(shape), dtype) | {"shape": shape}


def copy(draw, shape, dtype):
    return unary(draw, shape, dtype) | {"order": draw.choice("CF")}


def to_device(draw, shape, dtype):
    return unary(draw, shape, dtype) | {"device": draw.choice([CPU, TEST_DEVICE])}


def astype(draw, shape, dtype):
    return unary(draw, shape, dtype) | {"dtype": draw.choice(ALL)}


def concat(draw, shape, dtype):
    axis = draw.axis(len(shape))
    other = draw.choice(ALL) if draw.chance(0.3) else dtype
    arrays = [draw.array(shape, dtype)]
    for _ in range(draw.randint(0, 3)):
        part = _replace_axis(shape, axis, [draw.choice([0, 1, 3, _extent(shape, axis)])])
        arrays.insert(draw.randint(0, len(arrays)), draw.array(part, draw.choice([dtype, other])))
    return {"arrays": arrays, "axis": axis}


def reduction(draw, shape, dtype, dtypes=()):
    x = draw.addends(shape, dtype) if dtypes else draw.array(shape, dtype)
    options = {"dtype": draw.choice(dtypes)} if dtypes and draw.chance(0.3) else {}
    axes = {"axis": draw.axes(len(shape)), "keepdims": draw.chance(0.3)}
    return {"x": x, "skip": draw.skip(x)} | axes | options


def sum_of(draw, shape, dtype):
    return reduction(draw, shape, dtype, INTEGERS + FLOATS)


def mean(draw, shape, dtype):
    return reduction(draw, shape, dtype, FLOATS)


def cumsum(draw, shape, dtype):
    x = draw.addends(shape, dtype)
    result = draw.choice([None, None if dtype == BOOL else dtype, draw.choice(INTEGERS + FLOATS)])
    options = {"dtype": result, "reverse": draw.chance(), "skip": draw.skip(x)}
    return {"x": x, "axis": draw.axis(len(shape))} | options


def factors(draw, shape, dtype):
    """Most often, values whose product is neither zero nor out of range."""
    if draw.chance(0.4):
        return draw.array(shape, dtype)
    signs = draw.numpy.choice([-1, 1], shape)
    odd = 2 * draw.numpy.integers(0, 9, shape) + 1
    sizes = np.exp(draw.numpy.normal(0, 0.1, shape)) if is_float(dtype) else odd
    return convert(signs * sizes, dtype)


def topk(draw, shape, dtype):
    x, axis = draw.array(shape, dtype), draw.axis(len(shape))
    extent = _extent(shape, axis)
    k = draw.choice([0, 1, 2, 5, 20, extent // 2, draw.randint(0, extent), extent])
    return {
        "x": x,
        "k": min(k, extent),
        "axis": axis,
        "largest": draw.chance(),
        "skip": draw.skip(x),
    }


def sort(draw, shape, dtype):
    return unary(draw, shape, dtype) | {"axis": draw.axis(len(shape)), "descending": draw.chance()}


def insert(draw, shape, dtype):
    axis = draw.axis(len(shape))
    extent = _extent(shape, axis)
    form = draw.choice(["position", "range", "array", "array", "mask"])
    if form == "position":
        where, count = draw.randint(-extent, extent), draw.choice([1, 1, 3])
        # NumPy moves the first axis of the values to `axis`, but only for a lone position.
        part = (count, *_replace_axis(shape, axis, []))
    else:
        if form == "range":
            where = draw.range(extent)
            count = len(range(extent)[where])
        elif form == "array":
            count = draw.choice([0, 1, 2, 7, extent // 2, extent + 3])
            where = draw.indices((count,), extent, past_end=True)
        else:
            where = draw.mask((extent,))
            count = int(where.sum())
        part = _replace_axis(shape, axis, [count])
    values = _values(draw, part, dtype)
    if form == "position" and np.ndim(values) not in (0, len(part)):
        values = draw.array(part, dtype)
    return unary(draw, shape, dtype) | {"where": where, "values": values, "axis": axis}


def delete(draw, shape, dtype):
    axis = draw.axis(len(shape))
    extent = _extent(shape, axis)
    forms = [draw.range(extent), draw.mask((extent,))]
    if extent:
        picks = draw.choice([(0,), (1,), (3,), (2, 2), (extent // 2,), (2 * extent,)])
        forms += [draw.randrange(-extent, extent), *[draw.indices(picks, extent)] * 2]
    return unary(draw, shape, dtype) | {"where": draw.choice(forms), "axis": axis}

import math

import makers
import numpy as np
import oracles_moving as moving
from dtypes import ALL, INTEGERS, bits, is_float, numeric, stored
from expectations import Computed
from record import Record

PAD_MODES = ["constant", "edge", "reflect", "symmetric", "wrap"]


def _for_a_few_axes(draw, rank, usual, choices):
    """Few enough for the result to stay small."""
    chosen = draw.sample(range(rank), min(rank, 3))
    return tuple(draw.choice(choices(axis)) if axis in chosen else usual for axis in range(rank))


def make_stack(draw, shape, dtype):
    """The shape gives the rank of the result, which cannot pass 32."""
    part = shape[1:]
    dtypes = [dtype, draw.choice(ALL) if draw.chance(0.3) else dtype]
    arrays = [draw.array(part, each) for each in draw.choices(dtypes, k=draw.randint(1, 4))]
    return {"arrays": arrays, "axis": draw.randint(-len(part) - 1, len(part))}


def stack(arrays, axis):
    return moving.concat([np.expand_dims(x, axis) for x in arrays], axis)


def make_roll(draw, shape, dtype):
    rank, size = len(shape), math.prod(shape)
    axis = None
    if rank and draw.chance(0.6):
        axis = tuple(draw.randrange(-rank, rank) for _ in range(draw.randint(1, 3)))
    count = len(axis) if axis and draw.chance() else 1
    shift = tuple(draw.choice([1, -1, draw.randint(-2 * size, 2 * size)]) for _ in range(count))
    return makers.unary(draw, shape, dtype) | {"shift": shift, "axis": axis}


def make_tile(draw, shape, dtype):
    rank = min(draw.choice([len(shape), draw.randint(0, len(shape) + 1)]), makers.MAX_RANK)
    counts = _for_a_few_axes(draw, rank, 1, lambda _: [1, 2, 2, 3, draw.randint(0, 4)])
    return makers.unary(draw, shape, dtype) | {"repetitions": counts}


def tile(x, repetitions):
    """By indices, since np.tile needs more axes than its result has."""
    x = x.reshape((1,) * (len(repetitions) - x.ndim) + x.shape)
    for axis, count in enumerate(repetitions, x.ndim - len(repetitions)):
        x = np.take(x, np.tile(np.arange(x.shape[axis]), count), axis)
    return x


def make_repeat(draw, shape, dtype):
    x, axis = draw.array(shape, dtype), draw.axis(len(shape))
    extent = x.size if axis is None else shape[axis]
    repeats = draw.choice([0, 1, 2, 2, 3, 9])
    if draw.chance():
        repeats = draw.numpy.integers(0, draw.choice([2, 4]), extent) * draw.mask((extent,))
        repeats[draw.randint(0, extent) :][:1] = draw.choice([1, 100])
        repeats = repeats.astype(draw.choice(INTEGERS))
    return {"x": x, "repeats": repeats, "axis": axis}


def repeat(x, repeats, axis):
    return np.repeat(x, np.asarray(repeats, np.int64), axis)


def make_pad(draw, shape, dtype):
    mode = draw.choice(PAD_MODES)

    def widths(axis):
        if shape[axis] == 0 and mode != "constant":
            return [0]
        return [0, 1, 2, draw.randint(0, min(4 * shape[axis], 40))]

    before, after = (_for_a_few_axes(draw, len(shape), 0, widths) for _ in range(2))
    options = {"mode": mode, "fill_value": draw.scalar(dtype)}
    sides = {"before": before, "after": after if draw.chance(0.8) else None}
    return makers.unary(draw, shape, dtype) | sides | options


def _source_of(position, extent, mode):
    """A closed form, since the np.pad of NumPy 1 loses its period in wide margins."""
    if mode == "edge" or extent <= 1:
        return np.clip(position, 0, extent - 1)
    if mode == "wrap":
        return position % extent
    if mode == "reflect":
        return np.minimum(position % (2 * extent - 2), -position % (2 * extent - 2))
    return np.minimum(position % (2 * extent), (-1 - position) % (2 * extent))


def pad(x, before, after, mode, fill_value):
    sides = list(zip(before, before if after is None else after, strict=True))
    if mode != "constant":
        for axis, (start, end) in enumerate(sides):
            extent = x.shape[axis]
            x = np.take(x, _source_of(np.arange(-start, extent + end), extent, mode), axis)
        return x
    value = stored(fill_value, x.dtype)
    padded = np.pad(bits(x), sides, constant_values=bits(value)).view(x.dtype) if sides else x
    return Computed(padded) if is_float(x.dtype) and np.isnan(numeric(value)) else padded


RECORDS = {
    "stack": Record(make_stack, stack),
    "roll": Record(make_roll, lambda x, shift, axis: np.roll(x, shift, axis)),
    "tile": Record(make_tile, tile),
    "repeat": Record(make_repeat, repeat),
    "pad": Record(make_pad, pad),
}

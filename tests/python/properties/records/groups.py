"""The oracle of a group is that of the whole-array operator, on its members alone."""

import itertools
import math

import numpy as np
import oracles_axis as along
from draws import FRACTION_BITS
from dtypes import (
    FLOAT64,
    FLOATS,
    INT64,
    INTEGERS,
    convert,
    is_float,
    limits,
    numeric,
    stored,
)
from expectations import Exactly, Rounded
from record import Record

from .statistics import var

STATISTICS = ["sum", "count", "mean", "var", "min", "max"]


class _EqualInValue(Exactly):
    """Of a group's zeros or NaNs, any may be its extreme."""

    def accepts(self, found):
        found, wanted = numeric(found), numeric(self.values)
        return (found == wanted) | (np.isnan(found) & np.isnan(wanted))


class _SideBySide(Exactly):
    """The expectations of some groups, along an axis."""

    def __init__(self, groups, like, axis):
        self.groups, self.axis = groups, axis
        super().__init__(np.concatenate([like.values, *(each.values for each in groups)], axis))

    def accepts(self, found):
        right = [each.accepts(found.take([g], self.axis)) for g, each in enumerate(self.groups)]
        return np.concatenate(right, self.axis) if right else np.True_


def _extreme(largest, members, axis, skip):
    if members.shape[axis] > 0:
        return along.extreme_value(largest, members, axis, True, skip)
    if is_float(members.dtype):
        nothing = math.nan if skip is None else skip
    else:
        nothing = limits(members.dtype)[not largest] if skip is None or math.isnan(skip) else skip
    shape = np.where(np.arange(members.ndim) == axis, 1, members.shape)
    return np.broadcast_to(stored(nothing, members.dtype), shape)


def _statistic(members, op, axis, skip, correction):
    if op == "sum":
        found = along.sum_of(members, axis, None, True, skip)
    elif op == "count":
        found = (~along._missing(members, skip)).sum(axis, INT64, keepdims=True)
    elif op == "mean":
        found = along.mean(members, axis, None, True, skip)
    elif op == "var":
        found = var(members, axis, correction, True, skip)
    else:
        found = _EqualInValue(_extreme(op == "max", members, axis, skip))
    return found if isinstance(found, Exactly) else Exactly(found)


def _of_groups(x, memberships, op, axis, skip, correction):
    axis %= x.ndim
    empty = _statistic(x.take([], axis), op, axis, skip, correction)
    groups = [
        _statistic(x.take(members, axis), op, axis, skip, correction) if len(members) else empty
        for members in memberships
    ]
    return _SideBySide(groups, Exactly(empty.values.take([], axis)), axis)


def reduce_by(x, keys, op, groups=None, axis=0, skip=None, correction=0):
    keys = keys.astype(INT64)
    count = keys.max(initial=-1) + 1 if groups is None else groups
    memberships = [np.flatnonzero(keys == group) for group in range(count)]
    return _of_groups(x, memberships, op, axis, skip, correction)


def reduce_segments(x, offsets, op, axis=0, skip=None, correction=0):
    memberships = [np.arange(*ends) for ends in itertools.pairwise(offsets.tolist())]
    return _of_groups(x, memberships, op, axis, skip, correction)


def _make_statistic(draw, shape, dtype):
    shape, op = shape or (1,), draw.choice(STATISTICS)
    x = (draw.addends if op in ("sum", "mean") else draw.array)(shape, dtype)
    axis, correction = draw.randrange(-len(shape), len(shape)), draw.choice([0, 1, 2.5])
    return {"x": x, "op": op, "axis": axis, "skip": draw.skip(x), "correction": correction}


def _in_some_dtype(draw, positions):
    highest = positions.max(initial=0)
    return positions.astype(draw.choice([each for each in INTEGERS if highest <= limits(each)[1]]))


def make_reduce_by(draw, shape, dtype):
    arguments = _make_statistic(draw, shape, dtype)
    length, groups = arguments["x"].shape[arguments["axis"]], draw.choice([1, 2, 5, 12, 40])
    keys = draw.numpy.integers(0, groups, length)
    if draw.chance(0.3):
        keys[draw.numpy.random(length) < 0.9] = groups - 1
    keys = _in_some_dtype(draw, np.sort(keys) if draw.chance(0.2) else keys)
    return arguments | {"keys": keys, "groups": draw.choice([None, groups, groups + 3])}


def make_reduce_segments(draw, shape, dtype):
    arguments = _make_statistic(draw, shape, dtype)
    length = arguments["x"].shape[arguments["axis"]]
    offsets = np.sort(draw.numpy.integers(0, length + 1, draw.choice([1, 2, 3, 6, 40])))
    if draw.chance():
        offsets[[0, -1]] = 0, length
    return arguments | {"offsets": _in_some_dtype(draw, offsets)}


def make_add_ranges(draw, shape, dtype):
    size, count = math.prod(shape), draw.choice([0, 1, 2, 30, 100])
    starts = draw.numpy.integers(0, size + 1, count)
    ends = np.minimum(starts + draw.numpy.integers(0, draw.choice([3, 200, size + 1]), count), size)
    saturate, pattern = dtype in INTEGERS and draw.chance(), "smooth" if is_float(dtype) else None
    values = draw.array((count,), dtype, pattern)
    if saturate:
        values = draw.choice([np.minimum, np.maximum])(values, np.zeros((), dtype))
    return {
        "x": draw.array((size,), dtype, pattern),
        "starts": _in_some_dtype(draw, starts),
        "ends": _in_some_dtype(draw, ends),
        "values": values if draw.chance(0.7) else draw.choice([1, 100]),
        "saturate": saturate,
    }


def add_ranges(x, starts, ends, values=1, saturate=False):
    values = np.broadcast_to(stored(values, x.dtype), starts.shape)
    ranges = list(zip(starts.tolist(), ends.tolist(), numeric(values).tolist(), strict=True))
    if is_float(x.dtype):
        totals = convert(x, FLOAT64).copy()
        sizes, roundings = abs(totals), np.zeros(x.shape)
        for start, end, value in ranges:
            totals[start:end] += value
            sizes[start:end] += abs(value)
            roundings[start:end] += 1
        return Rounded(totals, roundings * sizes * 2.0 ** -FRACTION_BITS[x.dtype], x.dtype)
    steps = np.zeros(x.size + 1, object)
    for start, end, value in ranges:
        steps[start] += value
        steps[end] -= value
    totals, (low, high) = x.astype(object) + steps.cumsum()[:-1], limits(x.dtype)
    kept = totals.clip(low, high) if saturate else (totals - low) % (high - low + 1) + low
    return kept.astype(x.dtype)


RECORDS = {
    "reduce_by": Record(make_reduce_by, reduce_by, exact=False),
    "reduce_segments": Record(make_reduce_segments, reduce_segments, exact=False),
    "add_ranges": Record(
        make_add_ranges, add_ranges, INTEGERS + FLOATS, writes_x=True, exact=False
    ),
}

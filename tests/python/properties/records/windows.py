"""Each window is reduced on its own, by the oracle of that reduction."""

import math
from functools import partial

import longaxis as lx
import numpy as np
import oracles_axis as along
from dtypes import (
    ALL,
    FLOATS,
    INT64,
    INTEGERS,
    RefusedError,
    convert,
    is_float,
    limits,
    numeric,
    stored,
)
from expectations import Computed
from numpy.lib.stride_tricks import sliding_window_view
from record import Record

from records import statistics

STATISTICS = ["sum", "count", "mean", "var", "min", "max"]


def _skip(draw, x):
    """No NaN with a payload, which a conversion need not keep."""
    skip = draw.skip(x)
    return math.nan if skip is not None and math.isnan(skip) else skip


def _or_skip(extremes, skip):
    """Of the elements that match `skip`, a window with nothing else gives that very one."""
    missing = along._missing(extremes, skip)
    return np.where(missing, stored(skip, extremes.dtype), extremes) if missing.any() else extremes


def _converted(values, dtype):
    return values if dtype is None or dtype == values.dtype else Computed(convert(values, dtype))


def make_records(draw, shape, dtype):
    x = draw.array(shape, dtype)
    return {
        "x": x,
        "axis": draw.axis(len(shape)),
        "dtype": draw.choice(ALL) if draw.chance(0.15) else None,
        "reverse": draw.chance(),
        "skip": _skip(draw, x),
        "include_initial": draw.chance(0.3),
    }


def records(largest, x, axis=None, dtype=None, reverse=False, skip=None, include_initial=False):
    rows, restore = along._lines(x, axis)
    step = -1 if reverse else 1
    rows = rows[:, ::step]
    keys = along._keys(rows, largest)
    keys[np.isnan(numeric(rows))] = 0
    # The holder of each record is the earliest, in a stable sort, of the elements so far.
    order = np.lexsort((keys, along._missing(rows, skip)), axis=1)
    best = np.minimum.accumulate(np.argsort(order, axis=1), axis=1)
    values = np.take_along_axis(rows, np.take_along_axis(order, best, 1), 1)
    values = _or_skip(values, skip)
    if include_initial:
        ends = (-np.inf, np.inf) if is_float(x.dtype) else limits(x.dtype)
        initial = convert(np.full((len(rows), 1), ends[not largest]), x.dtype)
        values = np.concatenate([initial, values], 1)
    return _converted(restore(values[:, ::step]), dtype)


def make_rolling(draw, shape, dtype):
    shape = shape or (5,)
    axis, op = draw.randrange(-len(shape), len(shape)), draw.choice(STATISTICS)
    x = (draw.addends if op in ("sum", "mean") else draw.array)(shape, dtype)
    length = max(shape[axis], 1)
    # The oracle's time is the window times the results.
    near_an_end = draw.randint(1, min(length, 40))
    window = draw.choice([near_an_end, near_an_end, length + 1 - near_an_end])
    options = {"skip": _skip(draw, x), "correction": draw.choice([0, 0, 1, 2.5])}
    if op != "var" and draw.chance(0.2):
        options["dtype"] = draw.choice(FLOATS + INTEGERS * (op != "mean" and not is_float(dtype)))
    return {"x": x, "window": window, "op": op, "axis": axis} | options


def rolling(x, window, op, axis=-1, skip=None, correction=0, dtype=None):
    if window > x.shape[axis]:
        raise RefusedError(lx.Status.OUT_OF_RANGE)
    axis %= x.ndim
    shape = (*x.shape[:axis], x.shape[axis] - window + 1, *x.shape[axis + 1 :])
    three_axes = x.reshape(math.prod(shape[:axis]), x.shape[axis], math.prod(shape[axis + 1 :]))
    windows = sliding_window_view(three_axes, window, 1).reshape(-1, window)
    if op == "sum":
        result = along.sum_of(windows, 1, dtype, skip=skip)
    elif op == "mean":
        result = along.mean(windows, 1, dtype, skip=skip)
    elif op == "var":
        result = statistics.var(windows, 1, correction, skip=skip)
    elif op == "count":
        result = _converted((~along._missing(windows, skip)).sum(1, INT64), dtype)
    else:
        extremes = along.extreme_value(op == "max", windows, 1, skip=skip)
        result = _converted(_or_skip(extremes, skip), dtype)
    return result.reshape(shape)


RECORDS = {
    "cummax": Record(make_records, partial(records, True)),
    "cummin": Record(make_records, partial(records, False)),
    "rolling": Record(make_rolling, rolling, exact=False, constants=("correction",)),
}

import math

import longaxis as lx
import numpy as np
from dtypes import (
    ALL,
    BOOL,
    FLOAT32,
    FLOAT64,
    HALVES,
    INT64,
    INTEGERS,
    UINT8,
    UINT64,
    RefusedError,
    convert,
    limits,
    numeric,
    promote,
)
from expectations import Computed, Rounded
from oracles_axis import SUM_ERROR
from record import Record


def _weights(draw, shape):
    return {"weights": draw.addends(shape, draw.choice(ALL))} if draw.chance(0.4) else {}


def _with_weights(make):
    """For finite differences, which need something that has a gradient."""

    def make_smooth(draw, shape, _):
        dtype = draw.choice([INT64, BOOL] if make is make_bincount else [INT64, FLOAT64])
        return make(draw, shape, dtype) | {"weights": np.ones(shape)}

    return make_smooth


def make_bincount(draw, shape, dtype):
    length = min(draw.choice([1, 3, 100, 9000]), limits(dtype)[1] + 1)
    x = np.asarray(draw.array(shape, INT64) % length).astype(dtype)
    return {"x": x, "minlength": draw.choice([0, 0, 5, 300])} | _weights(draw, shape)


def make_histogram(draw, shape, dtype):
    x = draw.array(shape, dtype, draw.choice([None, "smooth", "ties"]))
    if draw.chance(0.35):
        edges = draw.values(draw.choice([2, 3, 40]), draw.choice([dtype, draw.choice(ALL)]))
        if x.size > 0 and draw.chance():
            edges = convert(draw.numpy.choice(x.reshape(-1), edges.size), edges.dtype)
        return {"x": x, "bins": edges[np.argsort(numeric(edges))]} | _weights(draw, shape)
    ends = draw.choice([{}, {}, {"low": -2, "high": 3}, {"low": -7.3, "high": 60.1}, {"high": 55}])
    return {"x": x, "bins": draw.choice([1, 5, 10, 77, 9000])} | ends | _weights(draw, shape)


def _totals(bins, length, weights):
    inside = (bins >= 0) & (bins < length)
    counts = np.bincount(bins[inside], minlength=max(length, 1))[:length]
    if weights is None:
        return counts
    terms = convert(weights, FLOAT64).reshape(-1)[inside]
    sums, sizes = np.zeros((2, length))
    np.add.at(sums, bins[inside], terms)
    np.add.at(sizes, bins[inside], abs(terms))
    return Rounded(sums, SUM_ERROR * counts * sizes, FLOAT64)


def bincount(x, weights=None, minlength=0):
    bins = x.reshape(-1).astype(INT64)
    return _totals(bins, max(minlength, bins.max(initial=-1) + 1), weights)


def _whole_edges(dtype, count, low, high):
    if low == high:
        low = min(max(low - count // 2, limits(dtype)[0]), limits(dtype)[1] - count)
        high = low + count
    if high - low < count:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    return np.array([low - i * (low - high) // count for i in range(count + 1)], dtype)


def _equal_edges(x, count, low, high):
    values = numeric(x) if x.size > 0 else np.array([0.0, 1.0])
    low = values.min().item() if low is None else low
    high = values.max().item() if high is None else high
    step = max(abs(low), abs(high)) * 2.0**-52
    if x.dtype in (INT64, UINT64) and step >= 2 and high - low < 1024 * step * count:
        return _whole_edges(x.dtype, count, low, high)
    low, high = float(low), float(high)
    if not (low <= high and math.isfinite(high - low)):
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    dtypes = [FLOAT32, FLOAT64] if x.dtype in (*HALVES, FLOAT32) else [FLOAT64]
    if low == high:
        margin, largest = max(0.5, 16 * step * count), float(np.finfo(dtypes[0]).max)
        low, high = max(low - margin, -largest), min(high + margin, largest)
    inner = np.minimum(np.arange(count) * ((high - low) / count) + low, high)
    for dtype in dtypes:
        edges = np.append(inner, high).astype(dtype)
        widths = np.diff(edges.astype(FLOAT64))
        if widths.min() > 0 and widths.max() - widths.min() <= widths.min() / 4:
            return edges
    raise RefusedError(lx.Status.INVALID_ARGUMENT)


class _EqualEdges(Computed):
    def accepts(self, found):
        return found == self.values


def histogram(x, bins=10, low=None, high=None, weights=None):
    if isinstance(bins, int):
        edges = _equal_edges(x, bins, low, high)
    elif np.isnan(numeric(bins)).any():
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    else:
        pair = {x.dtype, bins.dtype}
        dtype = FLOAT64 if pair == {INT64, UINT64} else promote(x.dtype, bins.dtype)
        edges = convert(bins, UINT8 if dtype == BOOL else dtype)
    compared = (convert(x, edges.dtype), edges) if isinstance(bins, int) else (x, bins)
    values, bounds = (numeric(each).reshape(-1).astype(np.longdouble) for each in compared)
    found = np.searchsorted(bounds, values, "right") - 1 - (values == bounds[-1])
    reported = _EqualEdges(edges) if isinstance(bins, int) else Computed(edges)
    return _totals(found, edges.size - 1, weights), reported


RECORDS = {
    "bincount": Record(
        make_bincount,
        bincount,
        [BOOL, *INTEGERS],
        exact=False,
        make_smooth=_with_weights(make_bincount),
    ),
    "histogram": Record(
        make_histogram,
        histogram,
        exact=False,
        constants=("x", "bins"),
        make_smooth=_with_weights(make_histogram),
    ),
}

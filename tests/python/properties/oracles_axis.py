"""Oracles of the operators that work along axes: reductions, scans and sorts."""

import functools
import math

import longaxis as lx
import numpy as np
from dtypes import (
    BOOL,
    FLOAT32,
    FLOAT64,
    HALVES,
    INT64,
    UINT64,
    RefusedError,
    bits,
    convert,
    is_float,
    numeric,
    stored,
)
from expectations import Rounded

# The error of n additions in float64, in any order, is below n * 2^-53 * sum(|x|). The oracle has
# that error too.
SUM_ERROR = 2.0**-52
LEAST = 2.0**-1074


def _missing(x, skip):
    if skip is None:
        return np.zeros(x.shape, BOOL)
    if math.isnan(skip):
        return np.isnan(numeric(x))
    marker = numeric(stored(skip, x.dtype))
    if math.isinf(marker) and not math.isinf(skip):
        raise RefusedError(lx.Status.OVERFLOW)
    return numeric(x) == marker


def _reduced_rows(x, axis, keepdims):
    """x as a matrix with one row for each element of the result, and the result's shape."""
    listed = range(x.ndim) if axis is None else [axis] if isinstance(axis, int) else axis
    reduced = sorted(each % x.ndim for each in listed)
    kept = [each for each in range(x.ndim) if each not in reduced]
    shape = [x.shape[each] for each in kept]
    length = math.prod(x.shape[each] for each in reduced)
    rows = x.transpose(kept + reduced).reshape(math.prod(shape), length)
    if keepdims:
        shape = [1 if each in reduced else extent for each, extent in enumerate(x.shape)]
    return rows, tuple(shape)


def _sum_dtype(x, dtype):
    if dtype is not None:
        return dtype
    if is_float(x.dtype):
        return FLOAT32 if x.dtype in HALVES else x.dtype
    return UINT64 if x.dtype.kind == "u" else INT64


def _addends(x, missing, dtype):
    return np.where(missing, np.zeros((), dtype), convert(x, dtype))


def sum_of(x, axis=None, dtype=None, keepdims=False, skip=None):
    rows, shape = _reduced_rows(x, axis, keepdims)
    dtype = _sum_dtype(x, dtype)
    if not is_float(dtype):
        return _addends(rows, _missing(rows, skip), dtype).sum(1, dtype).reshape(shape)
    terms = _addends(rows, _missing(rows, skip), FLOAT64)
    error = SUM_ERROR * rows.shape[1] * abs(terms).sum(1)
    return Rounded(terms.sum(1).reshape(shape), error.reshape(shape), dtype)


def mean(x, axis=None, dtype=None, keepdims=False, skip=None):
    rows, shape = _reduced_rows(x, axis, keepdims)
    if dtype is None:
        dtype = FLOAT32 if x.dtype in (*HALVES, FLOAT32) else FLOAT64
    missing = _missing(rows, skip)
    terms, count = _addends(rows, missing, FLOAT64), (~missing).sum(1)
    error = SUM_ERROR * (rows.shape[1] + 1) * abs(terms).sum(1) / count
    return Rounded((terms.sum(1) / count).reshape(shape), error.reshape(shape), dtype)


def _keys(x, descending):
    """Unsigned integers that rise in the library's order."""
    if is_float(x.dtype):
        values = numeric(x)
        raw = bits(abs(values))
        middle = raw.dtype.type(1 << (8 * raw.itemsize - 1))
        keys = np.where(values < 0, middle - raw, middle + raw)
        keys[np.isnan(values)] = np.iinfo(keys.dtype).max
    else:
        keys = bits(x) - bits(np.array(np.iinfo(x.dtype).min if x.dtype != BOOL else 0, x.dtype))
    return ~keys if descending else keys


def _extreme(largest, x, axis, keepdims, skip):
    rows, shape = _reduced_rows(x, axis, keepdims)
    if rows.shape[1] == 0:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    present, keys = ~_missing(rows, skip), _keys(rows, largest)
    keys[np.isnan(numeric(rows))] = 0
    best = keys.min(1, initial=np.iinfo(keys.dtype).max, where=present, keepdims=True)
    first = ((keys == best) & present).argmax(1)
    values = rows[np.arange(len(rows)), first]
    return values.reshape(shape), np.where(present.any(1), first, -1).reshape(shape)


def extreme_value(largest, x, axis=None, keepdims=False, skip=None):
    return _extreme(largest, x, axis, keepdims, skip)[0]


def extreme_index(largest, x, axis=None, keepdims=False, skip=None):
    return _extreme(largest, x, axis, keepdims, skip)[1]


def truth(function, x, axis=None, keepdims=False, skip=None):
    rows, shape = _reduced_rows(x, axis, keepdims)
    return function(convert(rows, BOOL), 1, where=~_missing(rows, skip)).reshape(shape)


def _lines(x, axis):
    """x as a matrix with one row for each line along the axis, and the way back."""
    if axis is None:
        return x.reshape(1, x.size), lambda rows: rows[0]
    moved = np.moveaxis(x, axis, -1)
    others = moved.shape[:-1]
    lines = moved.reshape(math.prod(others), x.shape[axis])
    return lines, lambda rows: np.moveaxis(rows.reshape(*others, rows.shape[1]), -1, axis)


def _running_sums(rows, skip, dtype):
    """Of each row's first 0, 1, 2... elements, and for floats a bound on the error."""
    terms = np.pad(_addends(rows, _missing(rows, skip), dtype), [(0, 0), (1, 0)])
    if not is_float(dtype):
        return terms.cumsum(1, dtype), None
    additions = np.maximum(np.arange(terms.shape[1]) - 1, 0)
    return terms.cumsum(1, FLOAT64), SUM_ERROR * additions * abs(terms).cumsum(1, FLOAT64)


def running_products(rows, skip, dtype):
    """The same for products, with the exponents kept apart so that nothing overflows on the way."""
    terms = np.where(_missing(rows, skip), np.ones((), dtype), convert(rows, dtype))
    terms = np.pad(terms, [(0, 0), (1, 0)], constant_values=1)
    if not is_float(dtype):
        return terms.cumprod(1, dtype), None
    fractions, exponents = np.frexp(terms.astype(np.longdouble))
    products = np.ldexp(fractions.cumprod(1), exponents.cumsum(1, np.intc)).astype(FLOAT64)
    return products, SUM_ERROR * np.arange(terms.shape[1]) * abs(products) + LEAST


def _scan(running, x, axis=None, dtype=None, reverse=False, skip=None, include_initial=False):
    rows, restore = _lines(x, axis)
    dtype, step = _sum_dtype(x, dtype), -1 if reverse else 1
    totals, error = running(rows[:, ::step], skip, FLOAT64 if dtype in HALVES else dtype)

    def placed(values):
        return restore(values[:, 0 if include_initial else 1 :][:, ::step])

    return Rounded(placed(totals), placed(error), dtype) if is_float(dtype) else placed(totals)


cumsum = functools.partial(_scan, _running_sums)
cumprod = functools.partial(_scan, running_products)


def _ranking(rows, descending, skip):
    keys = _keys(rows, descending)
    if skip is None:
        return np.argsort(keys, axis=1, kind="stable")
    return np.lexsort((keys, _missing(rows, skip)), axis=1)


def topk(x, k, axis=-1, largest=True, skip=None):
    rows, restore = _lines(x, axis)
    best = _ranking(rows, largest, skip)[:, :k]
    return restore(np.take_along_axis(rows, best, 1)), restore(best)


def topk_mask(x, k, axis=-1, largest=True, skip=None):
    rows, restore = _lines(x, axis)
    mask = np.zeros(rows.shape, BOOL)
    np.put_along_axis(mask, _ranking(rows, largest, skip)[:, :k], True, 1)
    return restore(mask).reshape(x.shape)


def sort(x, axis=-1, descending=False):
    return topk(x, None, axis, descending)[0]


def argsort(x, axis=-1, descending=False):
    return topk(x, None, axis, descending)[1]

"""Oracles of the operators that make, combine and move elements. Each takes the table's names."""

import functools
import math
from fractions import Fraction

import longaxis as lx
import numpy as np
from dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT64,
    INT64,
    RefusedError,
    bits,
    convert,
    dtype_of,
    is_float,
    limits,
    numeric,
    promote,
    result_dtype,
    stored,
)
from expectations import Computed, Unspecified


def _moved(result, *sources):
    """Elements keep their bits unless they were converted on the way."""
    kept = all(isinstance(x, np.ndarray) and x.dtype == result.dtype for x in sources)
    return result if kept else Computed(result)


def empty(shape, dtype=FLOAT64, order="C"):
    return Unspecified(np.zeros(shape, dtype))


def full(shape, fill_value, dtype=None, order="C"):
    value = stored(fill_value, dtype_of(fill_value) if dtype is None else dtype)
    return Computed(np.broadcast_to(value, shape))


def arange(start, stop=None, step=1, dtype=None):
    start, stop = (0, start) if stop is None else (start, stop)
    if all(isinstance(each, int) for each in (start, stop, step)):
        values = np.array(range(start, stop, step), dtype_of(max(start, stop - 1)))
    else:
        # A sum of fractions, rounded once, is what a fused multiply-add gives.
        first, delta = Fraction(start), Fraction(step)
        count = math.ceil((stop - start) / step)
        values = np.array([float(first + i * delta) for i in range(count)], FLOAT64)
    return values if dtype is None else convert(values, dtype)


def arithmetic(function, a, b):
    dtype = result_dtype(a, b)
    if function is np.subtract and dtype == BOOL:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    if function is np.divide and not is_float(dtype):
        dtype = FLOAT64
    return Computed(convert(function(numeric(stored(a, dtype)), numeric(stored(b, dtype))), dtype))


def comparison(function, a, b):
    if is_float(dtype_of(a)) or is_float(dtype_of(b)):
        dtype = result_dtype(a, b)
        return np.asarray(function(numeric(stored(a, dtype)), numeric(stored(b, dtype))))
    # Python's integers compare exactly.
    return np.asarray(function(np.array(a, object), np.array(b, object)), BOOL)


def where(condition, a, b):
    dtype = result_dtype(a, b)
    picked = np.where(convert(condition, BOOL), bits(stored(a, dtype)), bits(stored(b, dtype)))
    return _moved(picked.view(dtype), a, b)


def slice_of(x, index):
    return np.asarray(bits(x)[index]).view(x.dtype)


def assign(x, index, values):
    result = x.copy()
    bits(result)[index] = bits(stored(values, x.dtype))
    return _moved(result, values)


def take(x, indices, axis=None):
    if axis is None:
        x, axis = x.reshape(-1), 0
    axis %= x.ndim
    taken = x[(slice(None),) * axis + (indices.astype(INT64).reshape(-1),)]
    return taken.reshape(x.shape[:axis] + indices.shape + x.shape[axis + 1 :])


def _add_in_turns(add, target, indices, values):
    """Each turn adds the earliest value that is left for each index."""
    order = np.argsort(indices, kind="stable")
    turn = np.arange(order.size) - np.searchsorted(indices[order], indices[order])
    for number in range(turn.max(initial=-1) + 1):
        now = order[turn == number]
        target[indices[now]] = add(target[indices[now]], values[now])


def _saturating_add(a, b):
    return np.clip(a.astype(object) + b.astype(object), *limits(a.dtype)).astype(a.dtype)


def scatter_add(x, indices, values, axis=None, saturate=False):
    values = np.broadcast_to(stored(values, x.dtype), take(x, indices, axis).shape)
    shape, axis = ((x.size,), 0) if axis is None else (x.shape, axis % x.ndim)
    outer, extent, inner = math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])
    result = x.copy()
    target = result.reshape(outer, extent, inner).swapaxes(0, 1)
    values = values.reshape(outer, indices.size, inner).swapaxes(0, 1)
    flat = indices.astype(INT64).reshape(-1) % max(extent, 1)
    if saturate:
        _add_in_turns(_saturating_add, target, flat, values)
    elif x.dtype == BFLOAT16:
        _add_in_turns(lambda a, b: arithmetic(np.add, a, b).values, target, flat, values)
    else:
        np.add.at(target, flat, values)
    return Computed(result)


def mask_select(x, mask):
    return x.reshape(mask.size, *x.shape[mask.ndim :])[mask.reshape(-1)]


def mask_assign(x, mask, values):
    result = x.copy()
    rows = bits(result).reshape(mask.size, *x.shape[mask.ndim :])
    rows[mask.reshape(-1)] = bits(stored(values, x.dtype))
    return _moved(result, values)


def nonzero(x):
    return np.array(np.nonzero(convert(x, BOOL)), INT64)


def reshape(x, shape, order="C", copy=None):
    return x.reshape(shape, order=order)


def astype(x, dtype):
    return _moved(convert(x, dtype), x)


def concat(arrays, axis=0):
    dtype = functools.reduce(promote, (x.dtype for x in arrays))
    joined = np.concatenate([bits(convert(x, dtype)) for x in arrays], axis)
    return _moved(joined.view(dtype), *arrays)


def _positions(where):
    """Older NumPy reads bools as the positions 0 and 1."""
    if not isinstance(where, np.ndarray):
        return where
    return np.flatnonzero(where) if where.dtype == BOOL else where.astype(INT64)


def insert(x, where, values, axis=None):
    result = np.insert(bits(x), _positions(where), bits(stored(values, x.dtype)), axis)
    return _moved(result.view(x.dtype), values)


def delete(x, where, axis=None):
    return np.delete(bits(x), _positions(where), axis).view(x.dtype)

"""Oracles work in long double, whose range holds any power or product that they need."""

import math
from functools import partial

import makers
import numpy as np
from dtypes import FLOAT32, FLOAT64, FLOATS, HALVES, INT64, INTEGERS, convert, is_float, numeric
from expectations import Rounded
from oracles_axis import (
    LEAST,
    SUM_ERROR,
    _lines,
    _missing,
    _reduced_rows,
    _sum_dtype,
    running_products,
)
from record import Record

ORDERS = [0, 1, 2, 2, 2, math.inf, -math.inf, 3, 0.5, -1, -2.5]


def _float_dtype(x):
    return FLOAT32 if x.dtype in (*HALVES, FLOAT32) else FLOAT64


def _terms(x, axis, keepdims, skip):
    """A row of long doubles for each result, which of them are present, and the result's shape."""
    rows, shape = _reduced_rows(x, axis, keepdims)
    exact = rows if rows.dtype in INTEGERS else convert(rows, FLOAT64)
    return exact.astype(np.longdouble), ~_missing(rows, skip), shape


def _rounded(values, error, shape, dtype):
    values, error = (np.asarray(each, FLOAT64).reshape(shape) for each in (values, error))
    return Rounded(values, error, dtype)


def make_prod(draw, shape, dtype):
    x = makers.factors(draw, shape, dtype)
    return makers.reduction(draw, shape, dtype, INTEGERS + FLOATS) | {"x": x, "skip": draw.skip(x)}


def prod(x, axis=None, dtype=None, keepdims=False, skip=None):
    rows, shape = _reduced_rows(x, axis, keepdims)
    dtype = _sum_dtype(x, dtype)
    products, error = running_products(rows, skip, FLOAT64 if is_float(dtype) else dtype)
    last = products[:, -1].reshape(shape)
    return Rounded(last, error[:, -1].reshape(shape), dtype) if is_float(dtype) else last


def make_var(draw, shape, dtype):
    x = draw.array(shape, dtype)
    options = {"x": x, "skip": draw.skip(x), "correction": draw.choice([0, 0, 1, 1, 2.5])}
    return makers.reduction(draw, shape, dtype) | options


def var(x, axis=None, correction=0, keepdims=False, skip=None, root=False):
    terms, present, shape = _terms(x, axis, keepdims, skip)
    count = present.sum(1)
    for _ in range(2):  # the second round takes out the rounding of the mean
        terms = np.where(present, terms - (terms.sum(1, where=present) / count)[:, None], 0)
    value = (terms**2).sum(1) / np.where(count > correction, count - correction, np.nan)
    cancelled = 8 if _float_dtype(x) == FLOAT64 else 2**13
    error = cancelled * SUM_ERROR * (count + 4) * value + 32 * LEAST
    if root:
        value, error = np.sqrt(value), error / np.sqrt(np.maximum(value, error))
    return _rounded(value, error, shape, _float_dtype(x))


def count_nonzero(x, axis=None, keepdims=False, skip=None):
    terms, present, shape = _terms(x, axis, keepdims, skip)
    return ((terms != 0) & present).sum(1, INT64).reshape(shape)


def make_vector_norm(draw, shape, dtype):
    return makers.reduction(draw, shape, dtype) | {"ord": draw.choice(ORDERS)}


def vector_norm(x, axis=None, keepdims=False, ord=2, skip=None):
    terms, present, shape = _terms(x, axis, keepdims, skip)
    sizes = np.where(present, abs(terms), 0 if ord >= 0 else np.inf)
    if ord == 0:
        return _rounded((sizes != 0).sum(1), np.zeros(len(sizes)), shape, _float_dtype(x))
    if math.isinf(ord):
        value = sizes.max(1, initial=0) if ord > 0 else sizes.min(1, initial=np.inf)
        return _rounded(value, np.zeros(len(sizes)), shape, _float_dtype(x))
    value = (sizes**ord).sum(1) ** (1 / np.longdouble(ord))
    error = SUM_ERROR * (2 * sizes.shape[1] + 4) * value + LEAST
    return _rounded(value, error, shape, _float_dtype(x))


def _log_sum_exp(x, terms):
    """Each row's peak, the logarithm of its sum in units of that, and a bound on the error."""
    peak = terms.max(1, initial=-np.inf, keepdims=True)
    shifted = np.where(terms == peak, 0, terms - peak)
    error = 16 * float(np.finfo(_float_dtype(x)).eps) + SUM_ERROR * terms.shape[1]
    return peak, np.log(np.exp(shifted).sum(1, keepdims=True)), error


def logsumexp(x, axis=None, keepdims=False, skip=None):
    terms, present, shape = _terms(x, axis, keepdims, skip)
    peak, rest, error = _log_sum_exp(x, np.where(present, terms, -np.inf))
    return _rounded(peak + rest, error + SUM_ERROR * abs(peak), shape, _float_dtype(x))


def make_softmax(draw, shape, dtype):
    x = draw.array(shape, dtype, "smooth" if draw.chance() else None)
    return {"x": x, "axis": draw.axis(len(shape))}


def softmax(x, axis=-1, logarithm=False):
    rows, restore = _lines(x, axis)
    terms = convert(numeric(rows), FLOAT64).astype(np.longdouble)
    peak, rest, error = _log_sum_exp(x, terms)
    value = terms - np.where(np.isfinite(peak), peak, np.nan) - rest
    working = np.finfo(_float_dtype(x))
    error = error + 2 * working.eps * abs(np.where(np.isfinite(value), value, 0))
    if not logarithm:
        value, error = np.exp(value), np.exp(value) * error + 2 * working.smallest_subnormal
    dtype = x.dtype if is_float(x.dtype) else FLOAT64
    return _rounded(restore(value), restore(error), x.shape, dtype)


RECORDS = {
    "prod": Record(make_prod, prod, exact=False, domain=(-1.5, -0.5)),
    "var": Record(make_var, var, exact=False),
    "std": Record(make_var, partial(var, root=True), exact=False),
    "count_nonzero": Record(makers.reduction, count_nonzero),
    "vector_norm": Record(
        make_vector_norm, vector_norm, exact=False, domain=(-3.0, -0.5), constants=("ord",)
    ),
    "logsumexp": Record(makers.reduction, logsumexp, exact=False),
    "softmax": Record(make_softmax, softmax, exact=False),
    "log_softmax": Record(make_softmax, partial(softmax, logarithm=True), exact=False),
}

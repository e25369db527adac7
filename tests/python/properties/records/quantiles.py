import math

import longaxis as lx
import makers
import numpy as np
from dtypes import FLOAT32, FLOAT64, HALVES, RefusedError, convert, is_float, numeric, stored
from expectations import Computed, Rounded
from oracles_axis import _missing, _reduced_rows
from record import Record

PICKING = ["lower", "higher", "nearest"]


def make_quantile(draw, shape, dtype):
    def fraction():
        return draw.choice([0.0, 1.0, 0.5, 0.1, 0.25, draw.random(), draw.random()])

    q = fraction()
    if draw.chance() and len(shape) < 30:
        extents = draw.choice([(), (0,), (1,), (3,), (9,), (2, 2)])
        q = np.array([fraction() for _ in range(math.prod(extents))]).reshape(extents)
    method = draw.choice(["linear", "linear", "midpoint", *PICKING])
    return makers.reduction(draw, shape, dtype) | {"q": q, "method": method}


def _blend(low, high, part, dtype):
    low, high = convert(low, FLOAT64), convert(high, FLOAT64)
    values = np.where(low == high, low, low * (1 - part) + high * part)
    error = np.where(low == high, 0, np.maximum(abs(low), abs(high)) * 2.0**-50 + 5e-324)
    return Rounded(values, error, dtype)


def quantile(x, q, axis=None, method="linear", keepdims=False, skip=None):
    rows, shape = _reduced_rows(x, axis, keepdims)
    shape, missing = np.shape(q) + shape, _missing(rows, skip)
    blended = FLOAT32 if x.dtype in (*HALVES, FLOAT32) else FLOAT64
    if rows.shape[1] == 0:
        if method in PICKING:
            raise RefusedError(lx.Status.INVALID_ARGUMENT)
        return Computed(np.full(shape, np.nan, blended))

    ordered = np.take_along_axis(rows, np.lexsort((numeric(rows), missing), axis=1), 1)
    present = (~missing).sum(1)
    places = np.reshape(q, (-1, 1)) * np.maximum(present - 1, 0)

    def at(ranks):
        found = ordered[np.arange(len(rows)), ranks.astype(np.int64)]
        if is_float(x.dtype):
            found[numeric(found) == 0] = stored(0.0, x.dtype)
            found[:, (np.isnan(numeric(rows)) & ~missing).any(1)] = stored(math.nan, x.dtype)
        return found.reshape(shape)

    if method in PICKING:
        found = at({"lower": np.floor, "higher": np.ceil, "nearest": np.rint}[method](places))
        if skip is not None and not present.all():
            found[np.broadcast_to(present == 0, places.shape).reshape(shape)] = stored(
                skip, x.dtype
            )
        return Computed(found)
    part = np.full(places.shape, 0.5) if method == "midpoint" else places % 1
    nothing = np.broadcast_to(present == 0, places.shape).reshape(shape)
    low = np.where(nothing, np.nan, convert(at(np.floor(places)), FLOAT64))
    return _blend(low, at(np.ceil(places)), part.reshape(shape), blended)


def median(x, axis=None, keepdims=False, skip=None):
    return quantile(x, 0.5, axis, "midpoint", keepdims, skip)


RECORDS = {
    "median": Record(makers.reduction, median),
    "quantile": Record(make_quantile, quantile, constants=("q",)),
}

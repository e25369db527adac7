"""A rank is told by how many elements of its line come before it, and how many equal it."""

import numpy as np
import oracles_axis as along
from dtypes import FLOAT32, FLOAT64, INT64, INTEGERS, convert, is_float, numeric
from expectations import Computed
from record import Record

METHODS = ["average", "min", "max", "dense", "ordinal"]


def make_rank(draw, shape, dtype):
    x, method = draw.array(shape, dtype), draw.choice(METHODS)
    wide = [each for each in INTEGERS if each.itemsize >= 4 and method != "average"]
    return {
        "x": x,
        "axis": draw.axis(len(shape)),
        "method": method,
        "descending": draw.chance(),
        "skip": draw.skip(x),
        "dtype": draw.choice([FLOAT32, FLOAT64, *wide]) if draw.chance(0.3) else None,
    }


def _ranks_of(keys, method):
    if method == "ordinal":
        return np.argsort(np.argsort(keys, kind="stable")) + 1
    if method == "dense":
        return np.searchsorted(np.unique(keys), keys) + 1
    below, through = (np.searchsorted(np.sort(keys), keys, side) for side in ("left", "right"))
    return {"min": below + 1, "max": through, "average": (below + 1 + through) / 2}[method]


def rank(x, axis=-1, method="average", descending=False, skip=None, dtype=None):
    rows, restore = along._lines(x, axis)
    if dtype is None:
        dtype = FLOAT64 if method == "average" else INT64
    ranked = ~along._missing(rows, skip) & ~np.isnan(numeric(rows))
    ranks = np.full(rows.shape, np.nan if is_float(dtype) else 0.0)
    for line, keys, chosen in zip(ranks, along._keys(rows, descending), ranked, strict=True):
        line[chosen] = _ranks_of(keys[chosen], method)
    return Computed(convert(restore(ranks), dtype))


RECORDS = {"rank": Record(make_rank, rank)}

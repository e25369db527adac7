import math

import numpy as np
from dtypes import BOOL, numeric
from oracles_axis import _missing
from record import Record


def make_run_lengths(draw, shape, dtype):
    size = math.prod(shape)
    x = draw.array((size,), dtype)
    if draw.chance():
        x = x[np.arange(size) // draw.choice([2, 7, 300])]
    return {"x": x, "skip": draw.skip(x)}


def run_lengths(x, skip=None):
    starts_run = np.ones(x.shape, BOOL)
    starts_run[1:] = numeric(x)[1:] != numeric(x)[:-1]
    starts = np.flatnonzero(starts_run | _missing(x, skip))
    return x[starts], np.diff(starts, append=x.size)


RECORDS = {"run_lengths": Record(make_run_lengths, run_lengths)}

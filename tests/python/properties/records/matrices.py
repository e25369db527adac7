from functools import partial

import numpy as np
from dtypes import FLOATS, INTEGERS, bits
from oracles_axis import sum_of
from record import Record

from .views import make_diagonal, make_matrices


def make_triangle(draw, shape, dtype):
    x = make_matrices(draw, shape, dtype)["x"]
    return {"x": x, "k": draw.choice([0, 1, -1, draw.randint(-x.shape[-2] - 1, x.shape[-1] + 1)])}


def triangle(keep, x, k):
    return keep(bits(x), k).view(x.dtype)


def make_trace(draw, shape, dtype):
    result = draw.choice(INTEGERS + FLOATS) if draw.chance(0.3) else None
    return make_diagonal(draw, shape, dtype) | {"dtype": result}


def trace(x, dtype, **which):
    return sum_of(np.diagonal(x, **which), -1, dtype)


RECORDS = {
    "tril": Record(make_triangle, partial(triangle, np.tril)),
    "triu": Record(make_triangle, partial(triangle, np.triu)),
    "trace": Record(make_trace, trace, exact=False),
}

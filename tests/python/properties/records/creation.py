import math
from functools import partial

import makers
import numpy as np
import oracles_moving as moving
from dtypes import ALL, FLOATS, INTEGERS, convert
from expectations import Rounded
from record import Record


def make_like(draw, shape, dtype):
    return makers.unary(draw, shape, dtype) | {"dtype": draw.choice([None, draw.choice(ALL)])}


def make_full_like(draw, shape, dtype):
    arguments = make_like(draw, shape, dtype)
    chosen = dtype if arguments["dtype"] is None else arguments["dtype"]
    return arguments | {"fill_value": draw.scalar(chosen)}


def like(oracle, x, dtype, **fill):
    return oracle(x.shape, dtype=x.dtype if dtype is None else dtype, **fill)


def make_eye(draw, shape, dtype):
    rows, columns = math.prod(shape[:1]), math.prod(shape[1:])
    sizes = {"n_rows": rows, "n_cols": None if rows < 70 and draw.chance(0.3) else columns}
    k = draw.choice([0, 1, -1, draw.randint(-rows - 1, columns + 1)])
    return sizes | {"k": k, "dtype": dtype, "order": draw.choice("CF")}


def eye(n_rows, n_cols, k, dtype, order):
    return convert(np.eye(n_rows, n_cols, k), dtype)


def make_linspace(draw, shape, dtype):
    ends = {key: draw.choice([0, 1, -3, draw.uniform(-100, 100)]) for key in ("start", "stop")}
    return ends | {"num": math.prod(shape), "dtype": dtype, "endpoint": draw.chance()}


def linspace(start, stop, num, dtype, endpoint):
    error = np.full(num, 2.0**-50 * (abs(start) + abs(stop)))
    error[:1] = error[num - endpoint :] = 0
    return Rounded(np.linspace(start, stop, num, endpoint), error, dtype)


RECORDS = {
    "empty": Record(makers.creation, moving.empty),
    "zeros": Record(makers.creation, partial(moving.full, fill_value=0)),
    "ones": Record(makers.creation, partial(moving.full, fill_value=1)),
    "full": Record(makers.full, moving.full),
    "empty_like": Record(make_like, partial(like, moving.empty)),
    "zeros_like": Record(make_like, partial(like, moving.full, fill_value=0)),
    "ones_like": Record(make_like, partial(like, moving.full, fill_value=1)),
    "full_like": Record(make_full_like, partial(like, moving.full)),
    "eye": Record(make_eye, eye),
    "arange": Record(makers.arange, moving.arange, INTEGERS + FLOATS),
    "linspace": Record(make_linspace, linspace, FLOATS),
}

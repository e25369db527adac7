from functools import partial

import makers
import numpy as np
from accuracy import OF_ONE, WithinBound
from dtypes import FLOAT64, convert, is_float, numeric, result_dtype, stored
from expectations import Computed
from record import Record


def floating(dtype):
    return dtype if is_float(dtype) else FLOAT64


def as_floats(a, b):
    dtype = floating(result_dtype(a, b))
    return stored(a, dtype), stored(b, dtype)


def _near_zero(draw, shape, dtype):
    """Often within the domain of every function, which the usual values seldom are."""
    x = draw.array(shape, dtype)
    if is_float(dtype) and not draw.repeats and draw.chance(0.4):
        x = convert(draw.numpy.uniform(-1, 2, shape), dtype)
    return {"x": x}


def _of_one(name, x):
    return WithinBound(name, convert(x, floating(x.dtype)))


def _of_two(name, a, b):
    return WithinBound(name, *as_floats(a, b))


def _sqrt(x):
    dtype = floating(x.dtype)
    return Computed(convert(np.sqrt(numeric(convert(x, dtype))), dtype))


POSITIVE = (0.1, 4.0)
DOMAINS = dict.fromkeys(["log", "log1p", "log2", "log10", "lgamma"], POSITIVE)
DOMAINS |= dict.fromkeys(["asin", "acos", "atanh", "tan"], (-0.95, 0.95)) | {"acosh": (1.1, 4.0)}

RECORDS = {
    name: Record(_near_zero, partial(_of_one, name), exact=False, domain=DOMAINS.get(name, (-3, 3)))
    for name in OF_ONE
}
RECORDS["sqrt"] = Record(makers.unary, _sqrt, domain=POSITIVE)
for _name in ("atan2", "hypot", "logaddexp"):
    RECORDS[_name] = Record(makers.binary, partial(_of_two, _name), exact=False)

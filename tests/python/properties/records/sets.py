import numpy as np
from dtypes import INT64, is_float, numeric, stored
from expectations import Computed
from record import Record

from .search import comparable, sought


def make_isin(draw, shape, dtype):
    values = draw.array(draw.choice([(), (0,), (1,), (5,), (4, 6), (700,)]), dtype)
    x = sought(draw, shape, values)
    if isinstance(x, np.ndarray) and draw.chance(0.1):
        values = draw.scalar(dtype)
    return {"x": x, "values": values, "invert": draw.chance(0.3)}


def isin(x, values, invert=False):
    if isinstance(values, np.ndarray):
        values, x = comparable(values, x)
    else:
        x, values = comparable(x, values)
    members = set(values.reshape(-1).tolist())
    found = [each == each and each in members for each in x.reshape(-1).tolist()]
    return np.asarray(np.array(found, bool).reshape(x.shape) != invert)


def make_unique(draw, shape, dtype):
    return {"x": draw.array(shape, dtype)}


def unique_all(x):
    flat = x.reshape(-1)
    _, first, inverse, counts = np.unique(numeric(flat), True, True, True, equal_nan=False)
    values = flat[first]
    if is_float(x.dtype):
        values[numeric(values) == 0] = stored(0.0, x.dtype)
    return Computed(values), first, inverse.reshape(x.shape), counts.astype(INT64)


def _unique(*places):
    return Record(make_unique, lambda x: tuple(unique_all(x)[place] for place in places))


RECORDS = {
    "isin": Record(make_isin, isin),
    "unique_values": _unique(0),
    "unique_counts": _unique(0, 3),
    "unique_inverse": _unique(0, 2),
    "unique_all": Record(make_unique, unique_all),
}

import numpy as np
from dtypes import (
    ALL,
    INTEGERS,
    convert,
    dtype_of,
    limits,
    numeric,
    promote,
    result_dtype,
    stored,
)
from record import Record


def comparable(x, values):
    """An array and an operand, in one dtype in which NumPy compares them as the library does."""
    if not isinstance(values, np.ndarray):
        dtype = result_dtype(x, values)
        if dtype in INTEGERS and not limits(dtype)[0] <= values <= limits(dtype)[1]:
            dtype = dtype_of(values)
        values = stored(values, dtype)
    if x.dtype in INTEGERS and values.dtype in INTEGERS:
        return x.astype(object), values.astype(object)
    dtype = promote(x.dtype, values.dtype)
    return numeric(convert(x, dtype)), numeric(convert(values, dtype))


def sought(draw, shape, among):
    """A number or an array, which often holds elements of another."""
    dtype = draw.choice(ALL) if draw.chance(0.3) else among.dtype
    if draw.chance(0.15):
        return draw.scalar(dtype)
    if among.size == 0 or draw.chance(0.3):
        return draw.array(shape, dtype)
    places = draw.numpy.integers(0, among.size, int(np.prod(shape)))
    if draw.chance(0.3):
        places.sort()
    return convert(among.reshape(-1)[places], dtype).reshape(shape)


def make(draw, shape, dtype):
    x = draw.array((draw.choice([0, 1, 2, 7, 64, 257, 700]),), dtype)
    order = np.argsort(numeric(x), kind="stable")
    arguments = {"values": sought(draw, shape, x), "side": draw.choice(["left", "right"])}
    if draw.chance(0.25):
        return {"x": x, "sorter": order.astype(draw.choice(["int64", "uint16"]))} | arguments
    return {"x": x[order]} | arguments


def searchsorted(x, values, side="left", sorter=None):
    x, values = comparable(x if sorter is None else x[sorter], values)
    return np.asarray(np.searchsorted(x, values, side), np.int64)


RECORDS = {"searchsorted": Record(make, searchsorted)}

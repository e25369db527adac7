from functools import partial

import longaxis as lx
import makers
import numpy as np
from dtypes import BOOL, INTEGERS, RefusedError, bits, numeric, result_dtype, stored
from record import Record

BITS = [BOOL, *INTEGERS]


def _test(function, x):
    return np.asarray(function(numeric(x)))


def _logical(function, a, b):
    return np.asarray(function(stored(a, BOOL), stored(b, BOOL)))


def _bitwise(function, dtypes, a, b):
    dtype = result_dtype(a, b)
    if dtype not in dtypes:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    return np.asarray(function(stored(a, dtype), stored(b, dtype)))


def _invert(x):
    if x.dtype not in BITS:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    return np.asarray(~x)


def _shift_arguments(draw, shape, dtype):
    """Most of the usual values would shift every bit out."""
    if draw.chance(0.3):
        return makers.binary(draw, shape, dtype)
    counts = draw.array(draw.broadcastable(shape), dtype, "bits")
    counts = np.asarray(bits(counts) % bits(counts).dtype.type(8 * dtype.itemsize + 2))
    return {"a": draw.array(shape, dtype), "b": counts.view(dtype)}


RECORDS = {
    name: Record(makers.unary, partial(_test, getattr(np, name)))
    for name in ("isfinite", "isinf", "isnan", "signbit", "logical_not")
}
RECORDS["bitwise_invert"] = Record(makers.unary, _invert, BITS)
for _name in ("and", "or", "xor"):
    _oracle = partial(_logical, getattr(np, f"logical_{_name}"))
    RECORDS[f"logical_{_name}"] = Record(makers.binary, _oracle)
    _oracle = partial(_bitwise, getattr(np, f"bitwise_{_name}"), BITS)
    RECORDS[f"bitwise_{_name}"] = Record(makers.binary, _oracle, BITS)
for _name in ("left_shift", "right_shift"):
    _oracle = partial(_bitwise, getattr(np, _name), INTEGERS)
    RECORDS[f"bitwise_{_name}"] = Record(_shift_arguments, _oracle, INTEGERS)

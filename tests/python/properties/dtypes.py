"""The rules of promotion and conversion, spelled out so that no NumPy version changes them."""

import longaxis as lx
import numpy as np

# NumPy has no bfloat16. Two opaque bytes can be moved about, but never computed with by mistake.
BFLOAT16 = np.dtype("V2")
TO_NUMPY = {each: BFLOAT16 if each is lx.bfloat16 else np.dtype(each.name) for each in lx.DType}
TO_LONGAXIS = {host: each for each, host in TO_NUMPY.items()}

ALL = list(TO_LONGAXIS)
BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64 = ALL[:9]
FLOAT16, _, FLOAT32, FLOAT64 = FLOATS = ALL[9:]
INTEGERS = ALL[1:9]
HALVES = [FLOAT16, BFLOAT16]


class RefusedError(Exception):
    """What an oracle raises where the library must give a status."""

    def __init__(self, status):
        super().__init__(status.name)
        self.status = status


def name_of(dtype):
    return TO_LONGAXIS[dtype].name


def label_of(parameter):
    """What a test's name shows of a parameter, which may be a dtype."""
    return name_of(parameter) if isinstance(parameter, np.dtype) else str(parameter)


def is_float(dtype):
    return dtype.kind in "fV"


def limits(dtype):
    return (0, 1) if dtype == BOOL else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def bits(x):
    return x.view(f"u{x.dtype.itemsize}")


def numeric(x):
    """The same values in a dtype that NumPy computes with, and half precision in float32."""
    if x.dtype == BFLOAT16:
        return np.asarray(bits(x).astype(UINT32) << np.uint32(16)).view(FLOAT32)
    return x.astype(FLOAT32) if x.dtype == FLOAT16 else x


def _round_to_odd(x):
    """64-bit integers as float64, with lost bits kept in the last one for a second rounding."""
    size = np.where(x < 0, -bits(x), bits(x))
    low = np.uint64(0x7FF)
    sticky = (size & ~low) | ((size & low) != 0).astype(UINT64) << np.uint64(11)
    rounded = np.where(size >> np.uint64(53) != 0, sticky, size).astype(FLOAT64)
    return np.where(x < 0, -rounded, rounded)


def _round_to_bfloat16(x):
    quantum = np.ldexp(1.0, np.maximum(np.frexp(x)[1] - 8, -133))
    exact = (np.rint(x / quantum) * quantum).astype(FLOAT32)
    return (bits(exact) >> np.uint32(16)).astype(UINT16).view(BFLOAT16)


def _saturate(x, dtype):
    low, high = limits(dtype)
    whole = np.trunc(x.astype(FLOAT64))
    below, above = whole < float(low), whole >= float(high + 1)
    result = np.where(below | above | np.isnan(whole), 0.0, whole).astype(dtype)
    result[below], result[above] = low, high
    return result


def convert(x, dtype):
    x = np.asarray(x)
    if x.dtype == dtype:
        return x
    flat = numeric(x.reshape(-1))
    if dtype in INTEGERS and is_float(x.dtype):
        flat = _saturate(flat, dtype)
    elif is_float(dtype) and dtype != FLOAT64:
        flat = _round_to_odd(flat) if x.dtype in (INT64, UINT64) else flat.astype(FLOAT64)
    return (_round_to_bfloat16(flat) if dtype == BFLOAT16 else flat.astype(dtype)).reshape(x.shape)


def promote(a, b):
    pair = {a, b}
    if pair == {INT64, UINT64}:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    if pair == set(HALVES):
        return FLOAT32
    result = np.promote_types(*(FLOAT16 if each == BFLOAT16 else each for each in (a, b)))
    return BFLOAT16 if result == FLOAT16 and BFLOAT16 in pair else result


def dtype_of(operand):
    """The dtype of an array, or the one that a host scalar has on its own."""
    if isinstance(operand, np.ndarray):
        return operand.dtype
    if isinstance(operand, bool):
        return BOOL
    return FLOAT64 if isinstance(operand, float) else UINT64 if operand >= 2**63 else INT64


def _kind(dtype):
    return 2 if is_float(dtype) else int(dtype != BOOL)


def result_dtype(a, b):
    if isinstance(a, np.ndarray) == isinstance(b, np.ndarray):
        return promote(dtype_of(a), dtype_of(b))
    array, scalar = (a, b) if isinstance(a, np.ndarray) else (b, a)
    if _kind(dtype_of(scalar)) <= _kind(array.dtype):
        return array.dtype
    return FLOAT64 if isinstance(scalar, float) else INT64


def stored(operand, dtype):
    """An array converted to a dtype, or a host scalar, which an integer dtype must hold."""
    if isinstance(operand, np.ndarray):
        return convert(operand, dtype)
    if dtype in INTEGERS:
        low, high = limits(dtype)
        if not low <= operand <= high or operand != int(operand):
            raise RefusedError(lx.Status.OVERFLOW)
    return convert(np.array(operand, dtype_of(operand)), dtype)

from functools import partial

import longaxis as lx
import makers
import numpy as np
import oracles_moving as moving
from accuracy import WithinBound
from dtypes import (
    ALL,
    BOOL,
    FLOAT64,
    RefusedError,
    bits,
    convert,
    is_float,
    limits,
    numeric,
    result_dtype,
    stored,
)
from expectations import Computed
from record import Record

from .math import POSITIVE, as_floats

NUMBERS = ALL[1:]


def _numbers(a, b):
    dtype = result_dtype(a, b)
    if dtype == BOOL:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    return stored(a, dtype), stored(b, dtype)


def _computed(function, *operands):
    """Of operands that have the result's dtype."""
    return Computed(convert(function(*map(numeric, operands)), operands[0].dtype))


def _of_number(function, x):
    return _computed(function, _numbers(x, x)[0])


def _of_numbers(function, a, b):
    return _computed(function, *_numbers(a, b))


def _rounded(function, x):
    return _computed(function, x) if is_float(x.dtype) else x


def _floor_divide(a, b):
    if not is_float(a.dtype):
        return a // b
    # NumPy's own rounds twice, and follows Python instead of the standard for an infinity.
    rest = np.fmod(a, b)
    truncated = np.rint((a.astype(np.longdouble) - rest) / b)
    floor = np.copysign(truncated - ((rest != 0) & ((rest < 0) != (b < 0))), a / b)
    has_fraction = np.isfinite(b) & (abs(a / b) < 2 / np.finfo(a.dtype).eps)
    return np.where(has_fraction, floor.astype(a.dtype), a / b)


def _two_floats(draw, shape, dtype):
    """No integers, which could be a pole or overflow a power."""
    other = draw.array(draw.broadcastable(shape), dtype) if draw.chance(0.7) else 1.5
    a, b = draw.sample([draw.array(shape, dtype), other], 2)
    return {"a": a, "b": b}


def _pow(a, b):
    a, b = _numbers(a, b)
    if is_float(a.dtype):
        return WithinBound("pow", a, b)
    powers = np.power(bits(a), bits(b)).view(a.dtype)
    return np.where((b < 0) & (abs(a) != 1), a.dtype.type(0), powers)


def _larger(a, b):
    return np.where((a >= b) | (a != a), a, b)


def _smaller(a, b):
    return np.where((a <= b) | (a != a), a, b)


def _clip_arguments(draw, shape, dtype):
    def bound():
        if draw.chance(0.4):
            return draw.array(draw.broadcastable(shape), dtype)
        return draw.scalar(dtype) if draw.chance(0.7) else None

    return {"x": draw.array(shape, dtype), "min": bound(), "max": bound()}


def _clip(x, min=None, max=None):
    lowest, highest = (-np.inf, np.inf) if is_float(x.dtype) else limits(x.dtype)
    low = stored(lowest if min is None else min, x.dtype)
    high = stored(highest if max is None else max, x.dtype)
    return _computed(lambda x, low, high: _smaller(_larger(x, low), high), x, low, high)


def _nextafter(a, b):
    a, b = np.broadcast_arrays(*as_floats(a, b))
    start, goal = numeric(a), numeric(b)
    one = bits(a).dtype.type(1)
    stepped = np.where((start < goal) == (start > 0), bits(a) + one, bits(a) - one)
    from_zero = bits(convert(np.copysign(0.0, goal), a.dtype)) + one
    cases = [np.isnan(start), np.isnan(goal) | (start == goal), start == 0]
    return Computed(np.select(cases, [bits(a), bits(b), from_zero], stepped).view(a.dtype))


def _replacements(draw, shape, dtype):
    given = {key: draw.scalar(FLOAT64) for key in ("nan", "posinf", "neginf") if draw.chance(0.3)}
    return makers.unary(draw, shape, dtype) | given


def _nan_to_num(x, nan=0, posinf=None, neginf=None):
    if not is_float(x.dtype):
        return x
    above, below = (
        _nextafter(stored(infinity, x.dtype), 0).values if given is None else given
        for given, infinity in [(posinf, np.inf), (neginf, -np.inf)]
    )
    values = numeric(x)
    cases = [np.isnan(values), values == np.inf, values == -np.inf]
    choices = [bits(stored(each, x.dtype)) for each in (nan, above, below)]
    return Computed(np.select(cases, choices, bits(x)).view(x.dtype))


def _number_record(function):
    return Record(makers.unary, partial(_of_number, function), NUMBERS)


def _division_record(function):
    oracle = partial(_of_numbers, function)
    return Record(makers.binary, oracle, NUMBERS, domain=(0.5, 4.0), make_smooth=_two_floats)


RECORDS = {
    "abs": Record(makers.unary, lambda x: _computed(np.abs, x)),
    "negative": _number_record(np.negative),
    "positive": _number_record(np.positive),
    "sign": _number_record(np.sign),
    "square": _number_record(np.square),
    "relu": _number_record(lambda x: _larger(np.zeros_like(x), x)),
    "reciprocal": Record(
        makers.unary, lambda x: moving.arithmetic(np.divide, 1.0, x), domain=POSITIVE
    ),
    "ceil": Record(makers.unary, partial(_rounded, np.ceil)),
    "floor": Record(makers.unary, partial(_rounded, np.floor)),
    "round": Record(makers.unary, partial(_rounded, np.rint)),
    "trunc": Record(makers.unary, partial(_rounded, np.trunc)),
    "floor_divide": _division_record(_floor_divide),
    "remainder": _division_record(np.remainder),
    "pow": Record(
        makers.binary, _pow, NUMBERS, exact=False, domain=POSITIVE, make_smooth=_two_floats
    ),
    "maximum": Record(makers.binary, partial(moving.arithmetic, _larger)),
    "minimum": Record(makers.binary, partial(moving.arithmetic, _smaller)),
    "clip": Record(_clip_arguments, _clip, NUMBERS),
    "copysign": Record(makers.binary, lambda a, b: _computed(np.copysign, *as_floats(a, b))),
    "nextafter": Record(makers.binary, _nextafter),
    "nan_to_num": Record(_replacements, _nan_to_num),
}

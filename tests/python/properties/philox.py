"""Philox4x32-10 (Salmon et al., SC11), and the distributions of docs/semantics.md."""

import math

import longaxis as lx
import numpy as np
from dtypes import FLOAT32, FLOAT64, INT64, RefusedError, bits, convert, numeric
from expectations import Rounded

U = np.uint64
LOW, HALF = U(0xFFFFFFFF), U(32)
NORMAL_ULPS = 8


def philox(counter, key):
    """The counter is four arrays of words, held in uint64, and so is the result."""
    c0, c1, c2, c3 = counter
    k0, k1 = key
    for _ in range(10):
        p0, p1 = c0 * U(0xD2511F53), c2 * U(0xCD9E8D57)
        c0, c1, c2, c3 = (p1 >> HALF) ^ c1 ^ U(k0), p1 & LOW, (p0 >> HALF) ^ c3 ^ U(k1), p0 & LOW
        k0, k1 = (k0 + 0x9E3779B9) % 2**32, (k1 + 0xBB67AE85) % 2**32
    return np.array([c0, c1, c2, c3])


def _words(seed, block, stream, attempt=0):
    counter = block & LOW, block >> HALF, np.full_like(block, stream), np.full_like(block, attempt)
    return philox(counter, (seed % 2**32, seed % 2**64 >> 32))


def _double_words(*arguments):
    words = _words(*arguments)
    return words[0::2] | words[1::2] << HALF


def _pick(rows, which):
    return rows[which.astype(INT64), np.arange(which.size)]


def _positions(shape, offset):
    return np.arange(math.prod(shape), dtype=U) + U(offset)


def _first_at_least(bound, dtype):
    nearest = convert(np.array([bound], FLOAT64), dtype)
    return nearest if numeric(nearest).item() >= bound else _neighbour(nearest, 1)


def _neighbour(x, direction):
    sign = 1 << (8 * x.itemsize - 1)
    raw = bits(x).item()
    place = (raw if raw < sign else sign - raw) + direction
    return np.array([place if place >= 0 else sign - place], bits(x).dtype).view(x.dtype)


def uniform(shape, low=0, high=1, dtype=FLOAT64, seed=0, offset=0, order="C"):
    p = _positions(shape, offset)
    if dtype == FLOAT64:
        u = (_pick(_double_words(seed, p // U(2), 1), p % U(2)) >> U(11)) / 2.0**53
    else:
        u = (_pick(_words(seed, p // U(4), 0), p % U(4)) >> U(8)) / 2.0**24
    values = float(low) + u * (float(high) - float(low))
    if dtype != FLOAT64:
        values = values.astype(FLOAT32).astype(FLOAT64)
    first = numeric(_first_at_least(low, dtype)).item()
    last = numeric(_neighbour(_first_at_least(high, dtype), -1)).item()
    if first > last:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    values = np.where(values < first, first, np.where(values > last, last, values))
    return convert(values, dtype).reshape(shape)


def normal(shape, mean=0, std=1, dtype=FLOAT64, seed=0, offset=0, order="C"):
    p = _positions(shape, offset)
    working = FLOAT64 if dtype == FLOAT64 else FLOAT32
    if dtype == FLOAT64:
        d = _double_words(seed, p // U(2), 3)
        u, t = ((d[0] >> U(12)) + 0.5) / 2.0**52, (d[1] >> U(12)) / 2.0**51 - 1
    else:
        d = _pick(_double_words(seed, p // U(4), 2), p // U(2) % U(2))
        u, t = ((d >> U(24)) + 0.5) / 2.0**40, d % U(2**24) / 2.0**23 - 1
    u, angle = (each.astype(working).astype(np.longdouble) for each in (u, np.pi * t))
    z = np.sqrt(-2 * np.log(u)) * np.where(p % U(2) == 0, np.cos(angle), np.sin(angle))
    z = z.astype(FLOAT64)
    error = std * NORMAL_ULPS * np.spacing(abs(z).astype(working)).astype(FLOAT64)
    if (mean, std) != (0, 1):
        error += 2 * float(np.finfo(working).eps) * (abs(mean) + std * abs(z))
    return Rounded((mean + std * z).reshape(shape), error.reshape(shape), dtype)


def randint(shape, low, high, dtype=INT64, seed=0, offset=0, order="C"):
    p, n = _positions(shape, offset), int(high) - low
    values, pending = np.zeros(p.size, object), np.arange(p.size)
    attempt = 0
    while pending.size:
        d = _pick(_double_words(seed, p[pending] // U(2), 4, attempt), p[pending] % U(2))
        product = d.astype(object) * n
        values[pending] = low + (product >> 64)
        pending, attempt = pending[product % 2**64 < 2**64 % n], attempt + 1
    return values.astype(dtype).reshape(shape)

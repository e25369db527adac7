"""Philox4x32-10 (Salmon et al., SC11), and the distributions of docs/random.md."""

import math

import longaxis as lx
import numpy as np
from dtypes import BOOL, FLOAT32, FLOAT64, INT64, RefusedError, bits, convert, numeric
from expectations import Rounded

U = np.uint64
LOW, HALF = U(0xFFFFFFFF), U(32)
NORMAL_ULPS = 8
EXPONENTIAL_ULPS = 8
GAMMA_ERROR = 1e-13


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


def _fraction(d):
    return ((d >> U(12)) + 0.5) / 2.0**52


def _fractions(shape, seed, offset, stream):
    p = _positions(shape, offset)
    return _fraction(_pick(_double_words(seed, p // U(2), stream), p % U(2))).reshape(shape)


def _first_kept(attempt_with, p, seed, stream):
    """`attempt_with` turns the double words of blocks into values, and whether to keep them."""
    values, pending, attempt = np.zeros(p.size), np.arange(p.size), 0
    while pending.size:
        values[pending], kept = attempt_with(_double_words(seed, p[pending], stream, attempt))
        pending, attempt = pending[~kept], attempt + 1
    return values


def bernoulli(shape, p=0.5, dtype=BOOL, seed=0, offset=0, order="C"):
    return convert(_fractions(shape, seed, offset, 5) < convert(p, FLOAT64), dtype)


def exponential(shape, scale=1, dtype=FLOAT64, seed=0, offset=0, order="C"):
    values = np.asarray(-scale * np.log(_fractions(shape, seed, offset, 6)))
    return Rounded(values, EXPONENTIAL_ULPS * np.spacing(values), dtype)


def gamma(shape, concentration, scale=1, dtype=FLOAT64, seed=0, offset=0, order="C"):
    p, d = _positions(shape, offset), concentration + (concentration < 1) - 1 / 3

    def attempt_with(words):
        t, w = ((half + 0.5) / 2.0**32 for half in (words[1] & LOW, words[1] >> HALF))
        z = np.sqrt(-2 * np.log(_fraction(words[0]))) * np.cos(np.pi * t)
        v = (1 + z / math.sqrt(9 * d)) ** 3
        return d * v, (v > 0) & (np.log(w) < z * z / 2 + d * (1 - v + np.log(abs(v))))

    values = _first_kept(attempt_with, p, seed, 7)
    if concentration < 1:
        values *= _fraction(_double_words(seed, p, 8)[0]) ** (1 / concentration)
    values = values.reshape(shape)
    return Rounded(scale * values, scale * GAMMA_ERROR * (1 + values), dtype)


def poisson_log_probability(rate, counts):
    return counts * math.log(rate) - rate - np.vectorize(math.lgamma, [float])(counts + 1)


def poisson(shape, rate=1, dtype=INT64, seed=0, offset=0, order="C"):
    if rate < 16:
        masses = [math.exp(-rate) * rate**k / math.factorial(k) for k in range(64)]
        above = [math.fsum(masses[k:]) for k in range(1, 64)]
        u = _fractions(shape, seed, offset, 9)
        return convert(np.asarray(sum(u < each for each in above), FLOAT64), dtype)
    b = 0.931 + 2.53 * math.sqrt(rate)
    a = -0.059 + 0.02483 * b

    def attempt_with(words):
        u, v = _fraction(words[0]) - 0.5, _fraction(words[1])
        s = 0.5 - abs(u)
        k = np.floor((2 * a / s + b) * u + rate + 0.43)
        height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / s**2 + b)
        under = (k >= 0) & (np.log(height) <= poisson_log_probability(rate, abs(k)))
        sure = (s >= 0.07) & (v <= 0.9277 - 3.6224 / (b - 2))
        return k, sure | (under & ((s >= 0.013) | (v <= s)))

    counts = _first_kept(attempt_with, _positions(shape, offset), seed, 10)
    return convert(counts, dtype).reshape(shape)


def permuted(positions, n, seed=0, offset=0):
    """Some elements of a permutation of n."""
    numbers = max(n, 256)
    width = (numbers - 1).bit_length()
    low_bits = U((width + 1) // 2)
    lows, highs = U(1) << low_bits, U(-(-numbers >> int(low_bits)))
    blocks = range(6 if width < 24 else 2)
    keys = np.concatenate([_words(seed, np.array([offset], U), 11, i)[:, 0] for i in blocks])

    def share(half, key, count):
        product = (half + key) * U(0x85EBCA6B) & LOW
        return ((product ^ product >> U(15)) * U(0xC2B2AE35) & LOW) * count >> HALF

    def network(x):
        high, low = np.divmod(x, lows)
        for first, second in keys.reshape(-1, 2):
            high = (high + share(low, first, highs)) % highs
            low = (low + share(high, second, lows)) % lows
        return high * lows + low

    # The walks of a short permutation are long, so its steps are looked up.
    table = network(np.arange(256, dtype=U)) if n < 256 else None
    images, outside = np.array(positions, U), slice(None)
    while images[outside].size:
        images[outside] = table[images[outside]] if n < 256 else network(images[outside])
        outside = images >= U(n)
    return images.astype(INT64)


def permutation(n, seed=0, offset=0):
    return permuted(np.arange(n), n, seed, offset)


def sample(n, shape, replace=True, weights=None, seed=0, offset=0):
    """The positions that choice picks."""
    count = math.prod(shape)
    if count == 0:
        return np.zeros(shape, INT64)
    if weights is None and replace:
        return randint(shape, 0, n, INT64, seed, offset)
    if weights is None:
        return permuted(np.arange(count), n, seed, offset).reshape(shape)
    weights = convert(weights, FLOAT64)
    if replace:
        shares = np.ldexp(weights, 58 - round(math.log2(weights.sum())))
        ends = np.cumsum(shares.astype(INT64))
        tickets = randint(shape, 0, int(ends[-1]), INT64, seed, offset)
        return np.asarray(np.searchsorted(ends, tickets, "right"))
    with np.errstate(divide="ignore"):
        times = np.log(exponential((n,), seed=seed, offset=offset).values) - np.log(weights)
    return np.argsort(times, kind="stable")[:count].reshape(shape)

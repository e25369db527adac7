"""Seeded shapes, values and arguments."""

import functools
import math
import random

import numpy as np
from dtypes import (
    BFLOAT16,
    BOOL,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INTEGERS,
    bits,
    convert,
    is_float,
    limits,
    numeric,
)

SMALL_SHAPES = [(), (1,), (2,), (7,), (1, 1), (3, 5), (2, 3, 4), (4, 1, 5), (2, 3, 2, 3)]
# Lengths on both sides of a vector, an unrolled loop and a tile.
LONG_SHAPES = [(15,), (16,), (33,), (64,), (65,), (127,), (257,), (1000,), (2049,), (4099,)]
NARROW_SHAPES = [(2500, 1), (1100, 2), (701, 3), (515, 4), (300, 7), (260, 8), (130, 16), (99, 20)]
WIDE_SHAPES = [(1, 1500), (2, 1100), (3, 701), (17, 130), (64, 64), (67, 45)]
DEEP_SHAPES = [(5, 70, 3), (3, 4, 150), (90, 3, 5), (6, 5, 7, 9), (3, 2, 1, 4, 5, 2)]
SHAPES = SMALL_SHAPES + LONG_SHAPES + NARROW_SHAPES + WIDE_SHAPES + DEEP_SHAPES
EMPTY_SHAPES = [(0,), (0, 0), (0, 3), (3, 0), (2, 0, 4), (0, 1, 70), (5, 3, 0, 2)]

PATTERNS = [
    "bits",
    "smooth",
    "ties",
    "special",
    "sprinkled",
    "rising",
    "falling",
    "constant",
    "skewed",
    "sparse",
    "dense",
]
FRACTION_BITS = {FLOAT16: 10, BFLOAT16: 7, FLOAT32: 23, FLOAT64: 52}


@functools.cache
def special_values(dtype):
    if not is_float(dtype):
        low, high = limits(dtype)
        return np.array([low, low + 1, max(low, -1), 0, 1, high // 2 + 1, high - 1, high], dtype)
    normal, sign = 1 << FRACTION_BITS[dtype], 1 << (8 * dtype.itemsize - 1)
    infinity = sign - normal
    one, quiet = infinity >> 1 & infinity, infinity + normal // 2
    nans = [infinity + 1, quiet, quiet + 5, sign - 1]
    sizes = [0, 1, normal - 1, normal, one, infinity - 1, infinity, *nans]
    return np.array(sizes + [sign + size for size in sizes], f"u{dtype.itemsize}").view(dtype)


class Draw(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.numpy = np.random.default_rng(seed)
        self.repeats = False  # whether arrays get zero strides

    def chance(self, probability=0.5):
        return self.random() < probability

    def shape(self):
        if self.chance(0.7):
            return self.choice(SHAPES)
        if self.chance():
            return (self.randint(20, 200), self.randint(2, 20))[:: self.choice([1, -1])]
        return tuple(self.randint(1, 7) for _ in range(self.randint(1, 4)))

    def broadcastable(self, shape):
        """A shape that broadcasts to this one."""
        if self.chance():
            return shape
        kept = shape[self.randint(0, len(shape)) :] if self.chance() else shape
        return tuple(1 if self.chance(0.4) else extent for extent in kept)

    def axis(self, rank):
        return None if rank == 0 or self.chance(0.15) else self.randrange(-rank, rank)

    def axes(self, rank):
        if self.chance(0.6):
            return self.axis(rank)
        chosen = self.sample(range(rank), self.randint(0, rank))
        return tuple(axis - rank * self.chance() for axis in chosen)

    def range(self, extent):
        start, stop = (
            None if self.chance() else self.randint(-extent - 2, extent + 2) for _ in range(2)
        )
        return slice(start, stop, self.choice([None, None, 1, -1, 2, -2, 3, -7, extent + 1]))

    def values(self, size, dtype, pattern=None):
        pattern = pattern or self.choice(PATTERNS)
        if pattern == "bits":
            if dtype == BOOL:
                return self.numpy.random(size) < 0.5
            return self.numpy.integers(0, 256, size * dtype.itemsize, np.uint8).view(dtype)
        if pattern == "smooth":
            if not is_float(dtype):
                return convert(self.numpy.integers(-1000, 1000, size), dtype)
            return convert(self.numpy.normal(self.choice([0, 50]), 10, size), dtype)
        if pattern == "ties":
            return self.numpy.choice(convert(np.array([-2, 0, 1, 3, -0.0]), dtype), size)
        if pattern == "special":
            return self.numpy.choice(special_values(dtype), size)
        if pattern in ("rising", "falling"):
            x = self.values(size, dtype, self.choice(["bits", "smooth"]))
            return x[np.argsort(numeric(x))[:: 1 if pattern == "rising" else -1]]
        if pattern == "constant":
            return np.repeat(self.values(1, dtype, self.choice(["special", "smooth"])), size)
        return self._with_outliers(size, dtype, pattern)

    def _with_outliers(self, size, dtype, pattern):
        if pattern == "sprinkled":
            x, rare = self.values(size, dtype, "smooth"), "special"
        elif pattern == "skewed":
            # Keys that differ only in their low bits fall into one bucket of a radix pass.
            x, rare = convert(np.full(size, 100), dtype), "bits"
            if dtype != BOOL:
                spread = 2 ** self.randint(1, 4 * dtype.itemsize)
                bits(x)[:] += self.numpy.integers(0, spread, size, bits(x).dtype)
        else:
            x, rare = convert(np.full(size, int(pattern == "dense")), dtype), "ties"
        count = min(size, self.choice([1, 3, 1 + size // 50]))
        x[self.numpy.integers(0, max(size, 1), count)] = self.values(count, dtype, rare)
        return x

    def _filled(self, shape, make):
        if not self.repeats:
            return make(math.prod(shape)).reshape(shape)
        core = tuple(min(extent, 1) if self.chance() else extent for extent in shape)
        return np.broadcast_to(make(math.prod(core)).reshape(core), shape)

    def array(self, shape, dtype, pattern=None):
        return self._filled(shape, lambda size: self.values(size, dtype, pattern))

    def addends(self, shape, dtype, pattern=None):
        """Values whose float64 sum cannot overflow, since that would depend on their order."""

        def make(size):
            x = self.values(size, dtype, pattern)
            if dtype == FLOAT64:
                x[np.isfinite(x) & (abs(x) > 1e290)] *= 1e-20
            return x

        return self._filled(shape, make)

    def mask(self, shape):
        density = self.choice([0, 0.02, 0.5, 0.5, 0.98, 1])
        return self._filled(shape, lambda size: self.numpy.random(size) < density)

    def indices(self, shape, extent, past_end=False):
        """Positions on an axis, negative ones too, in any integer dtype."""
        dtype = self.choice(INTEGERS) if self.chance() else np.dtype("int64")
        low, high = limits(dtype)
        low, high = max(low, -extent), min(high, extent - 1 + past_end)
        if self.chance(0.3):
            low = max(low, high - 5)

        def make(size):
            x = self.numpy.integers(low, max(low, high) + 1, size).astype(dtype)
            return np.sort(x) if self.chance(0.2) else x

        return self._filled(shape, make)

    def scalar(self, dtype):
        """A host scalar that the dtype holds."""
        return numeric(self.values(1, dtype)).item()

    def skip(self, x):
        if self.chance():
            return None
        if x.size == 0 or self.chance(0.3):
            return math.nan
        return numeric(x.reshape(-1))[self.randrange(x.size)].item()

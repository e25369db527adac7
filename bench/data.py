"""The inputs of the cases, and the ways in which they are varied."""

import math
from dataclasses import dataclass

import longaxis as lx

FULL_SIZE = 2**28
FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64")
PATTERNS = ("rising", "falling", "constant", "half NaN")


@dataclass(frozen=True)
class Data:
    size: int = FULL_SIZE
    dtype: str = "float32"
    pattern: str = "uniform"
    column_major: bool = False

    @property
    def side(self) -> int:
        return math.isqrt(self.size)

    def values(self, *shape: int, seed: int = 1) -> lx.Array:
        """In column-major layout, a vector becomes a square, to be taken flat."""
        if self.column_major and len(shape) == 1:
            shape = (math.isqrt(shape[0]),) * 2
        x = lx.reshape(self._flat(math.prod(shape), seed), shape)
        return lx.copy(x, order="F") if self.column_major else x

    def mask(self) -> lx.Array:
        numbers = Data(self.size, "int8", column_major=self.column_major).values(self.size, seed=2)
        return lx.less(numbers, 0)

    def positions(self, count_at_full_size: int) -> lx.Array:
        return lx.randint(count_at_full_size * self.size // FULL_SIZE, 0, self.size, seed=2)

    def _flat(self, count: int, seed: int) -> lx.Array:
        dtype = getattr(lx, self.dtype)
        if self.dtype in INTEGERS:
            limits = lx.iinfo(dtype)
            return lx.randint(count, limits.min, limits.max, dtype=dtype, seed=seed)
        if self.pattern == "constant":
            return lx.full(count, 0.5, dtype=dtype)
        if self.pattern in ("rising", "falling"):
            start = int(self.pattern == "falling")
            return lx.linspace(start, 1 - start, count, dtype=dtype)
        x = lx.uniform(count, dtype=dtype, seed=seed)
        return lx.where(x < 0.5, lx.nan, x) if self.pattern == "half NaN" else x

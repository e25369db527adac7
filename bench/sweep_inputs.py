"""The inputs of the sweep, and the names that its calls may use."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from generator.table import Operator

SIZE = 2**22
SIDE = math.isqrt(SIZE)
SHAPES = ((SIZE,), (SIZE // 100, 100), (SIZE // 4, 4), (4, SIZE // 4), (SIZE, 1))
MATRICES = ((512, 512), (2**14, 32), (2**8, 32, 32), (2**14, 3, 3))
LAYOUTS = ("column-major", "strided", "flipped")

FLOATS = ("float32", "float64", "float16")
INTEGERS = ("int32", "int64", "int16", "int8", "uint8")
# By the table's `accepts`. The first is the one that shapes and layouts are tried in.
DTYPES = {
    "all": (*FLOATS, *INTEGERS, "bool"),
    "numbers": (*FLOATS, *INTEGERS),
    "floats": FLOATS,
    "integers": INTEGERS,
    "integers and bool": (*INTEGERS, "bool"),
}


@dataclass(frozen=True)
class Input:
    dtype: str
    shape: tuple[int, ...] = (SIDE, SIDE)
    layout: str = "row-major"

    def __str__(self) -> str:
        return f"{self.layout} {self.dtype} {self.shape}".removeprefix("row-major ")


def _arrays(dtypes: tuple[str, ...]) -> Iterator[Input]:
    """A square in each dtype, and then one thing changed at a time."""
    squares = [Input(dtype) for dtype in dtypes]
    yield from squares
    yield from (replace(squares[0], shape=shape) for shape in SHAPES)
    yield from (replace(squares[0], layout=layout) for layout in LAYOUTS)
    yield replace(squares[0], shape=(SIZE // 16, 4, 4), layout="transposed")


def _matrices() -> Iterator[Input]:
    yield from (Input("float64", shape) for shape in MATRICES)
    yield Input("float32", MATRICES[0])
    yield Input("float64", MATRICES[0], "column-major")


def inputs_for(operator: Operator) -> Iterator[Input]:
    if operator.family == "linalg" or operator.name == "lstsq":
        return _matrices()
    # Large integers would only overflow the functions of real numbers.
    return _arrays((*FLOATS, "int8") if operator.family == "math" else DTYPES[operator.accepts])


class Operands:
    """An attribute for each name, made when a call first uses it."""

    def __init__(self, given: Input) -> None:
        self._random = np.random.default_rng(1)
        self._layout = given.layout
        self.dtype, self.shape = np.dtype(given.dtype), given.shape
        self.size = math.prod(given.shape)

    def _values(self, *shape: int) -> Any:
        """Positive, and floats below 1: in the domain of nearly every function."""
        if self.dtype.kind == "b":
            return self._random.random(shape) < 0.5
        if self.dtype.kind == "f":
            return self._random.uniform(0.001, 0.999, shape).astype(self.dtype)
        return self._random.integers(1, min(np.iinfo(self.dtype).max, SIZE), shape, self.dtype)

    def _laid_out(self, values: Any) -> Any:
        if self._layout == "column-major":
            return np.asfortranarray(values)
        if self._layout == "transposed":
            return np.swapaxes(np.swapaxes(values, -1, -2).copy(), -1, -2)
        if self._layout == "strided":
            return np.repeat(values, 2, axis=-1)[..., ::2]
        return np.flip(np.flip(values).copy()) if self._layout == "flipped" else values

    @cached_property
    def x(self) -> Any:
        return self._laid_out(self._values(*self.shape))

    @cached_property
    def y(self) -> Any:
        return self._laid_out(self._values(*self.shape))

    @cached_property
    def target(self) -> Any:
        """For the calls that write."""
        return self._laid_out(self._values(*self.shape))

    @cached_property
    def above_one(self) -> Any:
        return self._laid_out(self._values(*self.shape) + self.dtype.type(1))

    @cached_property
    def small(self) -> Any:
        return self._laid_out(self._random.integers(1, 7, self.shape).astype(self.dtype))

    @cached_property
    def constant(self) -> Any:
        return self._laid_out(np.ones(self.shape, self.dtype))

    @cached_property
    def zero(self) -> Any:
        return self._laid_out(np.full(self.shape, 0, self.dtype))

    @cached_property
    def rising(self) -> Any:
        return self._laid_out(self.ordered.reshape(self.shape))

    @cached_property
    def ordered(self) -> Any:
        return np.sort(self._values(self.size))

    @cached_property
    def order(self) -> Any:
        return np.arange(self.size)

    @cached_property
    def row(self) -> Any:
        return self._values(self.shape[-1])

    @cached_property
    def column(self) -> Any:
        return self._values(*self.shape[:-1], 1)

    @cached_property
    def few(self) -> Any:
        return self._values(1000)

    @cached_property
    def few_ordered(self) -> Any:
        return np.sort(self.few)

    @cached_property
    def thin(self) -> Any:
        """What x can be multiplied by."""
        return self._values(self.shape[-1], 16 if self.shape[-1] <= SIDE else 2)

    @cached_property
    def definite(self) -> Any:
        product = np.swapaxes(self.x, -1, -2) @ self.x
        return self._laid_out(product + np.eye(self.shape[-1], dtype=self.dtype))

    @cached_property
    def mask(self) -> Any:
        return self._laid_out(self._random.random(self.shape) < 0.5)

    @cached_property
    def positions(self) -> Any:
        return self._random.integers(self.size, size=self.size // 8)

    @cached_property
    def rows(self) -> Any:
        return self._random.integers(self.shape[0], size=-(-self.shape[0] // 2))

    @cached_property
    def columns(self) -> Any:
        return self._random.integers(self.shape[-1], size=-(-self.shape[-1] // 2))

    @cached_property
    def coordinates(self) -> Any:
        return np.stack(np.unravel_index(self.positions, self.shape))

    @cached_property
    def along(self) -> Any:
        return self._random.integers(self.shape[-1], size=self.shape)

    @cached_property
    def keys(self) -> Any:
        """One of 100 groups for each row."""
        return self._random.integers(100, size=self.shape[0])

    @cached_property
    def offsets(self) -> Any:
        return np.append(np.arange(0, self.shape[0], 10), self.shape[0])

    @cached_property
    def counts(self) -> Any:
        """Long repeats for `few`."""
        return self._random.integers(2 * SIZE // 1000, size=1000)

    @cached_property
    def fractions(self) -> Any:
        return np.linspace(0, 1, 100)

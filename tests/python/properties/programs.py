"""Seeded random programs. Run as a script, this prints all that each step lets a user see."""

import ctypes
import hashlib
import os
import sys
import zlib

import longaxis as lx
import numpy as np
from devices import CPU, TEST_DEVICE, Mirror
from draws import Draw
from dtypes import TO_LONGAXIS
from harness import random_call
from memory import Placed, address, wrap_at
from records import RECORDS

DTYPES = list(TO_LONGAXIS.values())
SHAPES = [(60,), (7, 12), (40, 36), (6, 5, 8), (3, 300), (130, 3), (2, 3, 4, 5), (1, 35)]
UNARY = ["abs", "negative", "square", "sqrt", "exp", "log", "tanh", "floor", "isnan", "positive"]
BINARY = ["add", "subtract", "multiply", "divide", "maximum", "less", "equal", "logical_or", "pow"]
REDUCTIONS = ["sum", "mean", "max", "argmin", "var", "any", "prod", "logsumexp", "count_nonzero"]
OTHERS = ["cumsum", "sort", "softmax", "nonzero", "copy", "unique_values", "median", "diff"]


def seen(value):
    if isinstance(value, list | tuple):
        return " ".join(map(seen, value))
    if not isinstance(value, lx.Array):
        return repr(value)
    digest = hashlib.sha1(value.tobytes()).hexdigest()[:12]
    return f"{value.dtype.name}{value.shape}{value.strides}{'r' * value.read_only}:{digest}"


class Program:
    """Arrays of one shape, or of shapes made from it, and the steps that make and read them."""

    def __init__(self, seed):
        self.draw = Draw(seed)
        self.shape = self.draw.choice(SHAPES)
        self.arrays = []
        for _ in range(3):
            self.create()

    def any(self):
        return self.draw.choice(self.arrays[-4:] if self.draw.chance(0.7) else self.arrays)

    def beside(self, x):
        """An operand that broadcasts with x."""
        if self.draw.chance(0.25):
            return self.draw.choice([2, -1, 0.5, 0])
        fitting = [y for y in self.arrays if _broadcast(x.shape, y.shape)]
        return self.draw.choice(fitting) if fitting else x

    def axis(self, x):
        return self.draw.randrange(x.ndim) if x.ndim and self.draw.chance(0.7) else None

    def keep(self, x):
        """It is not read yet, so that later steps meet it deferred."""
        self.arrays.append(x)
        return x.dtype.name, x.shape, x.strides

    def create(self):
        draw = self.draw
        shape = draw.broadcastable(self.shape) if draw.chance(0.4) else self.shape
        values = lx.normal(shape, 0, 3, seed=draw.getrandbits(32), device=TEST_DEVICE)
        dtype = draw.choice(DTYPES if draw.chance() else [lx.float32, lx.float64, lx.int8])
        x = lx.copy(lx.astype(values, dtype), order=draw.choice("CCF"))
        return self.keep(x)

    def unary(self):
        return self.keep(getattr(lx, self.draw.choice(UNARY))(self.any()))

    def binary(self):
        x = self.any()
        operands = [x, self.beside(x)][:: self.draw.choice([1, -1])]
        return self.keep(getattr(lx, self.draw.choice(BINARY))(*operands))

    def ternary(self):
        x = self.any()
        if self.draw.chance():
            return self.keep(lx.clip(x, 0, self.beside(x)))
        return self.keep(lx.where(x > 0, self.beside(x), x))

    def convert(self):
        return self.keep(lx.astype(self.any(), self.draw.choice(DTYPES)))

    def view(self):
        draw, x = self.draw, self.any()
        steps = [1, 1, 2, -1, -3]
        ranges = tuple(slice(draw.choice([None, 1, -2]), None, draw.choice(steps)) for _ in x.shape)
        divisor = draw.choice([d for d in range(1, 13) if x.size % d == 0])
        views = [
            lambda: x[ranges],
            lambda: x[draw.randrange(max(x.shape[0], 1))] if x.ndim else x,
            lambda: lx.transpose(x, draw.sample(range(x.ndim), x.ndim)),
            lambda: lx.flip(x),
            lambda: lx.reshape(x, -1),
            lambda: lx.reshape(x, (divisor, x.size // divisor)),
            lambda: lx.reshape(x, (x.size // divisor, divisor), order="F"),
            lambda: lx.broadcast_to(x, (2, *x.shape)) if x.size < 2000 else x,
            lambda: lx.diagonal(x),
            lambda: lx.lazy(x),
            lambda: lx.evaluate(x),
        ]
        return self.keep(draw.choice(views)())

    def reduce(self):
        x = self.any()
        skip = self.draw.choice([None, None, 1])
        return getattr(lx, self.draw.choice(REDUCTIONS))(x, axis=self.axis(x), skip=skip)

    def consume(self):
        draw, x = self.draw, self.any()
        axis = self.axis(x)
        length = x.size if axis is None else x.shape[axis]
        uses = [
            lambda: getattr(lx, draw.choice(OTHERS))(x),
            lambda: lx.cumsum(x, axis=axis, reverse=draw.chance()),
            lambda: lx.topk(x, min(3, length), axis=axis),
            lambda: x[lx.broadcast_to(self.beside(x) > lx.zeros((), device=x.device), x.shape)],
            lambda: x[lx.any(x > 1, axis=tuple(range(1, x.ndim)))],
            lambda: lx.take(x, lx.to_device(lx.asarray([0, -1, 1, 2, 0]), x.device), axis=axis),
            lambda: lx.matmul(x, lx.matrix_transpose(x) if x.ndim > 1 else x),
            lambda: lx.vecdot(x, lx.ones(x.shape[-1:], device=x.device) * 3),
            lambda: lx.histogram(x, 5, -3, 3),
            lambda: lx.concat([x, x]),
            lambda: str(x),
            lambda: x,
        ]
        return draw.choice(uses)()

    def write(self):
        draw, x = self.draw, self.any()
        values = self.beside(x)
        writes = [
            lambda: lx.assign(x, ..., values),
            lambda: lx.assign(x, (0,) * x.ndim, 1),
            lambda: lx.add(x * 2, values, out=x),
            lambda: lx.mask_assign(x, x > 1, 0),
            lambda: _clear_through_its_address(x),
        ]
        draw.choice(writes[: -1 if x.read_only or x.size == 0 else None])()

    def release(self):
        if len(self.arrays) > 3:
            del self.arrays[self.draw.randrange(len(self.arrays))]

    def differentiate(self):
        x = self.any()
        w = lx.track(lx.astype(x, self.draw.choice([lx.float16, lx.float32, lx.float64])))
        y = lx.tanh(w * self.beside(x)) / lx.maximum(self.beside(x), w)
        return lx.grad(lx.var(y) if self.draw.chance() else y, [w])

    def run(self, length):
        weights = {
            self.create: 1,
            self.unary: 3,
            self.binary: 7,
            self.ternary: 2,
            self.convert: 1,
            self.view: 5,
            self.reduce: 3,
            self.consume: 4,
            self.write: 2,
            self.release: 3,
            self.differentiate: 1,
        }
        for step in self.draw.choices(list(weights), list(weights.values()), k=length):
            yield f"{step.__name__} {_outcome(step)}"
        yield from (f"end {seen(x)}" for x in self.arrays)


def _clear_through_its_address(x):
    """The first element, so that the library does not hear of the write."""
    if x.device == CPU:
        ctypes.memset(address(x), 0, x.itemsize)
    else:
        wrap_at(address(x), x.device, np.zeros(x.itemsize, np.uint8))[...] = 0


def _broadcast(a, b):
    return all(m == n or 1 in (m, n) for m, n in zip(a[::-1], b[::-1], strict=False))


def _outcome(step):
    try:
        return seen(step())
    except lx.Error as error:
        return f"refused: {error}"


def _on_deferred_inputs(name, seed):
    """A call of an operator whose inputs are parts of results, if those are deferred."""
    call = random_call(Draw(seed), name)

    def deferred(value):
        if isinstance(value, list):
            return [deferred(each) for each in value]
        if isinstance(value, np.dtype):
            return TO_LONGAXIS[value]
        if not isinstance(value, Placed):
            return value
        x = lx.lazy(mirror.array(value))
        return lx.astype(lx.broadcast_to(x, (copies, *x.shape)), x.dtype)[-1]

    mirror = Mirror(TEST_DEVICE)
    copies = call.draw.choice([1, 16])
    arguments = {key: deferred(value) for key, value in call.arguments.items()}
    results = getattr(lx._operators, name)(**arguments)
    return seen(arguments["x"] if call.record.writes_x else results)  # while the inputs last


def _main(kind):
    first = zlib.crc32(os.environ.get("LONGAXIS_TEST_SEED", "").encode())
    if kind == "chains":
        for seed in range(first, first + 150):
            for number, line in enumerate(Program(seed).run(50)):
                print(seed, number, line)
        return
    for name in (name for name in RECORDS if not name.startswith("empty")):
        for seed in range(first, first + 4):
            lx.seed(seed)
            print(seed, name, _outcome(lambda: _on_deferred_inputs(name, seed)))  # noqa: B023


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        _main(sys.argv[1])

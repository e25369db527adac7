"""Lines of several operators, as users write them, each for a module with the array API's names."""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import longaxis as lx

# Takes the library's module, then the inputs.
Call = Callable[..., Any]

LENGTH = 2**27


def make_input(letter: str, length: int = LENGTH) -> lx.Array:
    """The vectors x and y have the given length, and the other inputs are in proportion."""
    columns = math.isqrt(2 * length)
    makers: dict[str, Callable[[], lx.Array]] = {
        "x": lambda: lx.uniform(length, dtype=lx.float32, seed=1),
        "y": lambda: lx.uniform(length, dtype=lx.float32, seed=2),
        "g": lambda: lx.randint((2 * columns, columns), -1, 3, dtype=lx.int8, seed=3),
        "m": lambda: lx.uniform(columns, dtype=lx.float32, seed=4),
        "s": lambda: lx.uniform(columns, 0.5, 1.5, dtype=lx.float32, seed=5),
        "w": lambda: lx.uniform(columns, dtype=lx.float32, seed=6),
        "p": lambda: lx.uniform((length // 1024, 1, 32), dtype=lx.float32, seed=7),
        "c": lambda: lx.uniform((1, 64, 32), dtype=lx.float32, seed=8),
    }
    return makers[letter]()


@dataclass(frozen=True)
class Chain:
    title: str
    target: float  # the fastest peer's time over ours
    inputs: str  # a letter for each
    call: Call
    # numexpr does the elementwise part. This takes NumPy, its `evaluate`, and the inputs by name.
    numexpr: Call
    # Whether the shape of a step depends on values, which jax.jit cannot trace.
    is_dynamic: bool = False
    # Memory that it may take beyond its inputs, its result and the usual allowance.
    selection_bytes: int = 0


def largest(xp: Any, x: Any, k: int) -> Any:
    if xp.__name__ in ("numpy", "cupy"):
        return xp.sort(xp.partition(x, -k)[-k:])[::-1]
    if xp.__name__ == "jax.numpy":
        return importlib.import_module("jax").lax.top_k(x, k)[0]
    return xp.topk(x, k)[0]


def deviation(xp: Any, x: Any) -> Any:
    return xp.std(x, ddof=0) if xp.__name__ == "cupy" else xp.std(x, correction=0)


CHAINS = {
    "count": Chain(
        "sum(x > .5)",
        1.5,
        "x",
        lambda xp, x: xp.sum(x > 0.5),
        lambda np, ne, **_: np.count_nonzero(ne("x > half")),
    ),
    "weighted_squares": Chain(
        "sum((x - .5)**2 * y)",
        1.7,
        "xy",
        lambda xp, x, y: xp.sum((x - 0.5) ** 2 * y),
        lambda np, ne, **_: np.sum(ne("(x - half)**2 * y")),
    ),
    "polynomial": Chain(
        "2*x + 3*y*y - 1",
        1.2,
        "xy",
        lambda _, x, y: 2 * x + 3 * y * y - 1,
        lambda _, ne, **__: ne("2*x + 3*y*y - 1"),
    ),
    "largest_gap": Chain(
        "max(abs(x - y))",
        1.7,
        "xy",
        lambda xp, x, y: xp.max(xp.abs(x - y)),
        lambda np, ne, **_: np.max(ne("abs(x - y)")),
    ),
    "logistic_loss": Chain(
        "mean(log1p(exp(-x*y)))",
        1.5,
        "xy",
        lambda xp, x, y: xp.mean(xp.log1p(xp.exp(-x * y))),
        lambda np, ne, **_: np.mean(ne("log1p(exp(-x*y))")),
    ),
    "outliers": Chain(
        "sum(abs((x - mean(x)) / std(x)) > 1.5)",
        3.5,
        "x",
        lambda xp, x: xp.sum(xp.abs((x - xp.mean(x)) / deviation(xp, x)) > 1.5),
        lambda np, ne, x: np.count_nonzero(ne("abs((x - a) / b) > 1.5", a=np.mean(x), b=np.std(x))),
    ),
    "missing_counts": Chain(
        "sum(g < 0, axis=0)",
        8,
        "g",
        lambda xp, g: xp.sum(g < 0, axis=0),
        lambda np, ne, **_: np.sum(ne("g < 0"), axis=0),
    ),
    "scores": Chain(
        "where(g < 0, 0, (g - m) / s) @ w",
        5,
        "gmsw",
        lambda xp, g, m, s, w: xp.where(g < 0, 0, (g - m) / s) @ w,
        lambda _, ne, w, **__: ne("where(g < 0, 0, (g - m) / s)") @ w,
    ),
    "selected_mean": Chain(
        "mean(x[y > .5])",
        7,
        "xy",
        lambda xp, x, y: xp.mean(x[y > 0.5]),
        lambda np, ne, x, **_: np.mean(x[ne("y > half")]),
        is_dynamic=True,
        selection_bytes=4 * LENGTH // 2,
    ),
    "furthest": Chain(
        "topk(abs(x - .5), 100)",
        14,
        "x",
        lambda xp, x: largest(xp, xp.abs(x - 0.5), 100),
        lambda np, ne, **_: largest(np, ne("abs(x - half)"), 100),
    ),
    "running_count": Chain(
        "cumsum(x > .5)",
        3,
        "x",
        lambda xp, x: xp.cumsum(x > 0.5, axis=0),
        lambda np, ne, **_: np.cumsum(ne("x > half")),
    ),
    "nearest_centre": Chain(
        "argmin(sum((p - c)**2, axis=2), axis=1)",
        1,
        "pc",
        lambda xp, p, c: xp.argmin(xp.sum((p - c) ** 2, axis=2), axis=1),
        lambda np, ne, **_: np.argmin(np.sum(ne("(p - c)**2"), axis=2), axis=1),
    ),
}

"""What is timed. Each case says the same thing in each library."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import longaxis as lx
from data import FLOATS, INTEGERS, Data

# Takes the library's module, then the inputs.
Call = Callable[..., Any]
Inputs = Callable[[Data], list[Any]]

ROUNDING = 1e-6


@dataclass(frozen=True)
class Case:
    title: str
    target: float  # the fastest peer's time over ours
    inputs: Inputs
    longaxis: Call
    numpy: Call
    torch: Call | None
    dtypes: tuple[str, ...] = (*FLOATS, *INTEGERS)
    # Whether one read of the inputs and one write of the result could do all the work.
    streams: bool = True
    # NumPy's AVX-512 sorts are slow on some processors, so it is also tried without them.
    sorts: bool = False
    # The mean and variance of a random draw, whose values no peer can reproduce.
    moments: tuple[float, float] | None = None
    # The right result, where NumPy's fastest call gives another, and how near ours must be.
    expected: Call | None = None
    tolerance: float = 0


def size_and_dtype(data: Data) -> list[Any]:
    return [data.size, data.dtype]


def vector(data: Data) -> list[lx.Array]:
    return [data.values(data.size)]


def quarter(data: Data) -> list[lx.Array]:
    return [data.values(data.size // 4)]


def square(data: Data) -> list[lx.Array]:
    return [data.values(data.side, data.side)]


def rows_of(length: int) -> Inputs:
    return lambda data: [data.values(data.size // length, length)]


def indexed(count: int) -> Inputs:
    return lambda data: [data.values(data.size), data.positions(count)]


def matrices(data: Data) -> list[lx.Array]:
    return [data.values(data.side // 4, data.side // 4, seed=seed) for seed in (1, 2)]


def alike(title: str, target: float, inputs: Inputs, call: Call, **rest: Any) -> Case:
    return Case(title, target, inputs, call, call, call, **rest)


def widened(np: Any, x: Any) -> Any:
    return x.astype(np.float64 if x.dtype.kind == "f" else np.int64)


def rounding(case: Case, tolerance: float = ROUNDING) -> Case:
    """NumPy rounds at each step, so it gives the right result only in 64 bits."""
    return replace(
        case,
        expected=lambda np, *inputs: case.numpy(np, *(widened(np, x) for x in inputs)),
        tolerance=tolerance,
    )


def topk(target: float, k: int) -> Case:
    return Case(
        f"topk, k = {k:,}",
        target,
        vector,
        lambda lx, x: lx.topk(x, k, axis=None)[0],
        lambda np, x: np.sort(x.ravel()[np.argpartition(x, -k, axis=None)[-k:]])[::-1],
        lambda torch, x: torch.topk(x, k).values,
        sorts=True,
    )


def softmax_by_numpy(np: Any, x: Any) -> Any:
    terms = x - x.max(axis=1, keepdims=True)
    np.exp(terms, out=terms)
    return np.divide(terms, terms.sum(axis=1, keepdims=True), out=terms)


def insert_by_torch(torch: Any, x: Any) -> Any:
    return torch.cat([x[: len(x) // 3], torch.tensor([2.0]), x[len(x) // 3 :]])


CASES = {
    "topk_10": topk(20, 10),
    "topk_100000": topk(10, 100_000),
    "cumsum_square": rounding(
        alike("cumsum of the square, axis 0", 10, square, lambda m, x: m.cumsum(x, 0))
    ),
    "mask": alike(
        "x[mask], half true",
        8,
        lambda data: [*vector(data), data.mask()],
        lambda _, x, mask: x[mask],
    ),
    "argsort": Case(
        "argsort of 2^26",
        6,
        quarter,
        lambda lx, x: lx.argsort(x, axis=None),
        lambda np, x: np.argsort(x),
        lambda torch, x: torch.argsort(x),
        streams=False,
        sorts=True,
        expected=lambda np, x: np.argsort(x, axis=None, kind="stable"),
    ),
    "insert_many": replace(
        alike(
            "insert at 10^7 random positions",
            5,
            indexed(10**7),
            lambda m, x, where: m.insert(x, where, 2),
        ),
        torch=None,
    ),
    "normal": Case(
        "normal",
        4,
        size_and_dtype,
        lambda lx, size, dtype: lx.normal(size, dtype=getattr(lx, dtype)),
        lambda np, size, dtype: np.random.default_rng().standard_normal(size, dtype=dtype),
        lambda torch, size, dtype: torch.randn(size, dtype=getattr(torch, dtype)),
        dtypes=FLOATS,
        moments=(0, 1),
    ),
    "sum_short_rows": rounding(
        alike("sum of (2^26, 4), axis 1", 4, rows_of(4), lambda m, x: m.sum(x, 1))
    ),
    "uniform": Case(
        "uniform",
        3,
        size_and_dtype,
        lambda lx, size, dtype: lx.uniform(size, dtype=getattr(lx, dtype)),
        lambda np, size, dtype: np.random.default_rng().random(size, dtype=dtype),
        lambda torch, size, dtype: torch.rand(size, dtype=getattr(torch, dtype)),
        dtypes=FLOATS,
        moments=(1 / 2, 1 / 12),
    ),
    "var": rounding(
        replace(
            alike("var", 3, vector, lambda m, x: m.var(x)),
            torch=lambda torch, x: torch.var(x, correction=0),
        )
    ),
    "transposed_copy": Case(
        "transposed copy of the square",
        3,
        square,
        lambda lx, x: lx.copy(x.T),
        lambda np, x: np.ascontiguousarray(x.T),
        lambda _, x: x.T.contiguous(),
    ),
    "cumsum_column": replace(
        rounding(
            alike("cumsum of (2^28, 1), axis 0", 2.5, rows_of(1), lambda m, x: m.cumsum(x, 0))
        ),
        # As int64, the totals of 2^32 integers would not fit in memory.
        longaxis=lambda lx, x: lx.cumsum(x, 0, dtype=x.dtype if x.dtype.name in INTEGERS else None),
    ),
    "delete_many": replace(
        alike(
            "delete 10^7 random positions",
            2,
            indexed(10**7),
            lambda m, x, where: m.delete(x, where),
        ),
        torch=None,
    ),
    "sum_square": rounding(
        alike("sum of the square, axis 0", 1.5, square, lambda m, x: m.sum(x, 0))
    ),
    "sort": Case(
        "sort of 2^26",
        1.5,
        quarter,
        lambda lx, x: lx.sort(x, axis=None),
        lambda np, x: np.sort(x, axis=None),
        lambda torch, x: torch.sort(x).values,
        streams=False,
        sorts=True,
    ),
    "take": alike(
        "take 2^26 random indices",
        1.5,
        indexed(2**26),
        lambda m, x, where: m.take(x, where),
        streams=False,
    ),
    "exp": rounding(alike("exp", 1.3, vector, lambda m, x: m.exp(x), dtypes=FLOATS)),
    "ones": alike(
        "ones", 1, size_and_dtype, lambda m, size, dtype: m.ones(size, dtype=getattr(m, dtype))
    ),
    "arange": alike(
        "arange",
        1,
        size_and_dtype,
        lambda m, size, dtype: m.arange(size, dtype=getattr(m, dtype)),
        dtypes=("float32", "float64", "int32", "int64"),  # the others cannot count so far
        expected=lambda np, size, dtype: np.arange(size).astype(dtype),
    ),
    "add": alike(
        "add",
        1,
        lambda data: [data.values(data.size, seed=seed) for seed in (1, 2)],
        lambda _, a, b: a + b,
    ),
    "to_float16": Case(
        "astype float16",
        1,
        vector,
        lambda lx, x: lx.astype(x, lx.float16),
        lambda np, x: x.astype(np.float16),
        lambda torch, x: x.to(torch.float16),
    ),
    "sum": rounding(alike("sum", 1, vector, lambda m, x: m.sum(x))),
    "argmax": alike("argmax", 1, vector, lambda m, x: m.argmax(x)),
    "strided_copy": Case(
        "copy of x[::2]",
        1,
        vector,
        lambda lx, x: lx.copy(x[::2]),
        lambda _, x: x[::2].copy(),
        lambda _, x: x[::2].contiguous(),
    ),
    "insert_one": replace(
        alike("insert at one position", 1, vector, lambda m, x: m.insert(x, x.size // 3, 2)),
        torch=insert_by_torch,
    ),
    "softmax": rounding(
        Case(
            "softmax over the rows of the square",
            1,
            square,
            lambda lx, x: lx.softmax(x),
            softmax_by_numpy,
            lambda torch, x: torch.softmax(x, 1),
            dtypes=FLOATS,
        )
    ),
    "matmul": rounding(
        alike("matmul, 4096 x 4096", 0.9, matrices, lambda m, a, b: m.matmul(a, b), streams=False),
        10 * ROUNDING,
    ),
}

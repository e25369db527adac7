"""What is timed. Each case says the same thing in each library."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import longaxis as lx

N = 2**28
SQUARE = (2**14, 2**14)

# Takes the library's module, then the inputs.
Call = Callable[..., Any]


@dataclass(frozen=True)
class Case:
    target: float  # the fastest peer's time over ours
    inputs: Callable[[], list[lx.Array]]
    longaxis: Call
    numpy: Call
    torch: Call | None
    # NumPy's AVX-512 sorts are slow on some processors, so it is also tried without them.
    sorts: bool = False
    # The mean and variance of a random draw, whose values no peer can reproduce.
    moments: tuple[float, float] | None = None
    # The right result, where NumPy's fastest call gives another.
    expected: Call | None = None


def floats(shape: int | tuple[int, ...] = N, seed: int = 1) -> lx.Array:
    return lx.uniform(shape, dtype=lx.float32, seed=seed)


def shaped(shape: int | tuple[int, ...] = N) -> Callable[[], list[lx.Array]]:
    return lambda: [floats(shape)]


def indexed(count: int) -> Callable[[], list[lx.Array]]:
    return lambda: [floats(), lx.randint(count, 0, N, seed=2)]


def whole_matrices() -> list[lx.Array]:
    """Their sums are exact in any order, so every library gives the same bits."""
    return [lx.astype(lx.randint((4096, 4096), 0, 64, seed=seed), lx.float32) for seed in (1, 2)]


def alike(target: float, inputs: Callable[[], list[lx.Array]], call: Call) -> Case:
    return Case(target, inputs, call, call, call)


def topk(target: float, k: int) -> Case:
    return Case(
        target,
        shaped(),
        lambda lx, x: lx.topk(x, k)[0],
        lambda np, x: np.sort(x[np.argpartition(x, -k)[-k:]])[::-1],
        lambda torch, x: torch.topk(x, k).values,
        sorts=True,
    )


def summing(target: float, function: str, shape: tuple[int, ...], axis: int) -> Case:
    def in_float64(np: Any, x: Any) -> Any:
        return getattr(np, function)(x, axis, dtype=np.float64).astype(np.float32)

    case = alike(target, shaped(shape), lambda m, x: getattr(m, function)(x, axis))
    return replace(case, expected=in_float64)


CASES = {
    "topk_10": topk(20, 10),
    "topk_100000": topk(10, 100_000),
    "cumsum_square": summing(10, "cumsum", SQUARE, 0),
    "mask": alike(8, lambda: [floats(), floats(seed=2) < 0.5], lambda _, x, mask: x[mask]),
    "argsort": Case(
        6,
        shaped(2**26),
        lambda lx, x: lx.argsort(x),
        lambda np, x: np.argsort(x),
        lambda torch, x: torch.argsort(x),
        sorts=True,
        expected=lambda np, x: np.argsort(x, kind="stable"),
    ),
    "insert_many": Case(
        5,
        indexed(10**7),
        lambda lx, x, where: lx.insert(x, where, 2.0),
        lambda np, x, where: np.insert(x, where, 2.0),
        None,
    ),
    "normal": Case(
        4,
        list,
        lambda lx: lx.normal(N, dtype=lx.float32),
        lambda np: np.random.default_rng().standard_normal(N, dtype=np.float32),
        lambda torch: torch.randn(N),
        moments=(0, 1),
    ),
    "sum_short_rows": summing(4, "sum", (2**26, 4), 1),
    "uniform": Case(
        3,
        list,
        lambda lx: lx.uniform(N, dtype=lx.float32),
        lambda np: np.random.default_rng().random(N, dtype=np.float32),
        lambda torch: torch.rand(N),
        moments=(1 / 2, 1 / 12),
    ),
    "transposed_copy": Case(
        3,
        shaped(SQUARE),
        lambda lx, x: lx.copy(x.T),
        lambda np, x: np.ascontiguousarray(x.T),
        lambda _, x: x.T.contiguous(),
    ),
    "cumsum_column": summing(2.5, "cumsum", (N, 1), 0),
    "delete_many": Case(
        2,
        indexed(10**7),
        lambda lx, x, where: lx.delete(x, where),
        lambda np, x, where: np.delete(x, where),
        None,
    ),
    "sum_square": summing(1.5, "sum", SQUARE, 0),
    "sort": Case(
        1.5,
        shaped(2**26),
        lambda lx, x: lx.sort(x),
        lambda np, x: np.sort(x),
        lambda torch, x: torch.sort(x).values,
        sorts=True,
    ),
    "take": alike(1.5, indexed(2**26), lambda m, x, indices: m.take(x, indices)),
    "ones": alike(1, list, lambda m: m.ones(N, dtype=m.float32)),
    "arange": replace(
        alike(1, list, lambda m: m.arange(N, dtype=m.float32)),
        expected=lambda np: np.arange(N).astype(np.float32),
    ),
    "add": alike(1, lambda: [floats(), floats(seed=2)], lambda _, a, b: a + b),
    "to_float16": Case(
        1,
        shaped(),
        lambda lx, x: lx.astype(x, lx.float16),
        lambda np, x: x.astype(np.float16),
        lambda torch, x: x.to(torch.float16),
    ),
    "matmul": alike(0.9, whole_matrices, lambda m, a, b: m.matmul(a, b)),
    "sum": summing(1, "sum", (N,), 0),
    "argmax": alike(1, shaped(), lambda m, x: m.argmax(x)),
    "strided_copy": Case(
        1,
        shaped(),
        lambda lx, x: lx.copy(x[::2]),
        lambda _, x: x[::2].copy(),
        lambda _, x: x[::2].contiguous(),
    ),
    "insert_one": Case(
        1,
        shaped(),
        lambda lx, x: lx.insert(x, N // 3, 2.0),
        lambda np, x: np.insert(x, N // 3, 2.0),
        lambda torch, x: torch.cat([x[: N // 3], torch.tensor([2.0]), x[N // 3 :]]),
    ),
}

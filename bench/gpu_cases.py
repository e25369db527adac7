"""What is timed on a GPU. Each case says the same thing in each library."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import longaxis as lx
from chains import CHAINS, Call, Chain, make_input

# The least fractions of a device copy's bandwidth.
STREAMING, SCANNING = 0.85, 0.6
# Sums round once from float64, and each side's real functions are within 8 ULP of the formula.
ROUNDING = 16 * 2.0**-23
# A matrix product adds thousands of terms in float32.
PRODUCT_ROUNDING = 1e-4


@dataclass(frozen=True)
class Case:
    inputs: Callable[[], list[lx.Array]]  # on the host
    longaxis: Call  # takes the device, then the inputs
    torch: Call
    cupy: Call
    traffic: int | None = None  # bytes, if each operand is read or written once
    bandwidth: float | None = None  # the target, as a fraction of a device copy's
    speedup: float = 1  # the target for the faster peer's time over ours
    tolerance: float = 0  # how far an element may be from the CPU's, relative to it
    near_ties: float = 0  # the share of the elements that are indices which rounding may change


def floats(shape: int | tuple[int, ...], seed: int = 1) -> lx.Array:
    return lx.uniform(shape, dtype=lx.float32, seed=seed)


def shaped(*shape: int) -> Callable[[], list[lx.Array]]:
    return lambda: [floats(shape)]


def alike(inputs: Callable[[], list[lx.Array]], call: Call, **options: Any) -> Case:
    return Case(inputs, lambda _, *arrays: call(lx, *arrays), call, call, **options)


def streaming(case: Case, traffic: int) -> Case:
    return replace(case, traffic=traffic, bandwidth=STREAMING)


def summing(shape: tuple[int, ...], axis: int) -> Case:
    size = math.prod(shape)
    case = alike(shaped(*shape), lambda m, x: m.sum(x, axis), tolerance=ROUNDING)
    return streaming(case, 4 * (size + size // shape[axis]))


def scanning(shape: tuple[int, ...], axis: int, **targets: float) -> Case:
    traffic = 8 * math.prod(shape)
    return alike(
        shaped(*shape),
        lambda m, x: m.cumsum(x, axis),
        traffic=traffic,
        tolerance=ROUNDING,
        **targets,
    )


def topk(shape: tuple[int, ...], k: int) -> Case:
    return Case(
        shaped(*shape),
        lambda _, x: lx.topk(x, k, axis=0)[0],
        lambda torch, x: torch.topk(x, k, dim=0).values,
        lambda cp, x: cp.sort(cp.partition(x, len(x) - k, axis=0)[-k:], axis=0)[::-1],
        traffic=4 * math.prod(shape),
        speedup=3,
    )


def _creations(n: int) -> dict[str, Case]:
    return {
        "ones": Case(
            list,
            lambda device: lx.ones(n, lx.float32, device=device),
            lambda torch: torch.ones(n, device="cuda"),
            lambda cp: cp.ones(n, cp.float32),
            4 * n,
            STREAMING,
        ),
        "uniform": Case(
            list,
            lambda device: lx.uniform(n, dtype=lx.float32, seed=1, device=device),
            lambda torch: torch.rand(n, device="cuda"),
            lambda cp: cp.random.random(n, dtype=cp.float32),
            4 * n,
        ),
        "normal": Case(
            list,
            lambda device: lx.normal(n, dtype=lx.float32, seed=1, device=device),
            lambda torch: torch.randn(n, device="cuda"),
            lambda cp: cp.random.standard_normal(n, dtype=cp.float32),
            4 * n,
            tolerance=ROUNDING,
        ),
    }


def _moves(n: int) -> dict[str, Case]:
    side, cut = math.isqrt(n), n // 3
    return {
        "copy": Case(
            shaped(n),
            lambda _, x: lx.copy(x),
            lambda _, x: x.clone(),
            lambda _, x: x.copy(),
            8 * n,
            STREAMING,
        ),
        "transposed_copy": Case(
            shaped(side, side),
            lambda _, x: lx.copy(x.T),
            lambda _, x: x.T.contiguous(),
            lambda cp, x: cp.ascontiguousarray(x.T),
            8 * n,
            STREAMING,
        ),
        "to_float16": Case(
            shaped(n),
            lambda _, x: lx.astype(x, lx.float16),
            lambda torch, x: x.to(torch.float16),
            lambda cp, x: x.astype(cp.float16),
            6 * n,
            STREAMING,
        ),
        "insert_one": Case(
            shaped(n),
            lambda _, x: lx.insert(x, cut, 2.0),
            lambda torch, x: torch.cat([x[:cut], x.new_full((1,), 2.0), x[cut:]]),
            lambda cp, x: cp.concatenate([x[:cut], cp.full(1, 2.0, x.dtype), x[cut:]]),
            8 * n,
            STREAMING,
        ),
        "delete_one": Case(
            shaped(n),
            lambda _, x: lx.delete(x, cut),
            lambda torch, x: torch.cat([x[:cut], x[cut + 1 :]]),
            lambda cp, x: cp.concatenate([x[:cut], x[cut + 1 :]]),
            8 * n,
            STREAMING,
        ),
        "mask": alike(
            lambda: [floats(n), floats(n, seed=2) < 0.5], lambda _, x, mask: x[mask], traffic=7 * n
        ),
        "take": alike(
            lambda: [floats(n), lx.randint(n // 4, 0, n, seed=2)],
            lambda m, x, indices: m.take(x, indices),
        ),
    }


def operators(n: int) -> dict[str, Case]:
    """For float32 arrays of n elements, a power of 4. The narrow matrix is (2^20, 2) at 2^28."""
    square, narrow = (math.isqrt(n),) * 2, (n // 256, 2)
    add = alike(lambda: [floats(n), floats(n, seed=2)], lambda _, a, b: a + b)
    return {
        **_moves(n),
        **_creations(n),
        "add": streaming(add, 12 * n),
        "sum": summing((n,), 0),
        "sum_columns": summing(square, 0),
        "sum_rows": summing(square, 1),
        "sum_short_rows": summing((n // 4, 4), 1),
        "argmax": streaming(alike(shaped(n), lambda m, x: m.argmax(x)), 4 * n),
        "cumsum": scanning((n,), 0, bandwidth=SCANNING),
        "cumsum_columns": scanning(square, 0, bandwidth=SCANNING),
        "cumsum_rows": scanning(square, 1, bandwidth=SCANNING),
        "cumsum_narrow": scanning(narrow, 0, speedup=3),
        "topk_10": topk((n,), 10),
        "topk_many": topk((n,), n // 2048),
        "topk_narrow": topk(narrow, 10),
        "matmul": alike(
            lambda: [floats((square[0] // 2,) * 2, seed) for seed in (1, 2)],
            lambda _, a, b: a @ b,
            tolerance=PRODUCT_ROUNDING,
        ),
        "sort": Case(
            shaped(n // 4),
            lambda _, x: lx.sort(x),
            lambda torch, x: torch.sort(x).values,
            lambda cp, x: cp.sort(x),
        ),
        "argsort": Case(
            shaped(n // 4),
            lambda _, x: lx.argsort(x),
            lambda torch, x: torch.argsort(x, stable=True),
            lambda cp, x: cp.argsort(x),
        ),
    }


def chains(n: int) -> dict[str, Case]:
    """The CPU's chains, which at 2^28 have the same inputs too."""
    allowances = {
        "weighted_squares": {"tolerance": ROUNDING},
        "logistic_loss": {"tolerance": ROUNDING},
        # The last bit of the mean or of the deviation moves a few elements across the bound.
        "outliers": {"tolerance": 1e-5},
        "scores": {"tolerance": PRODUCT_ROUNDING},
        "selected_mean": {"tolerance": ROUNDING},
        "nearest_centre": {"near_ties": 1e-4},
    }

    def inputs_of(chain: Chain) -> Callable[[], list[lx.Array]]:
        return lambda: [make_input(letter, n // 2) for letter in chain.inputs]

    return {
        name: alike(inputs_of(chain), chain.call, **allowances.get(name, {}))
        for name, chain in CHAINS.items()
    }

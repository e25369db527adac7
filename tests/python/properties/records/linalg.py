"""NumPy in float64 is the oracle. test_linalg.py has large and ill-conditioned matrices."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import longaxis as lx
import numpy as np
from draws import Draw
from dtypes import (
    ALL,
    BFLOAT16,
    BOOL,
    FLOAT32,
    FLOAT64,
    FLOATS,
    INT64,
    INTEGERS,
    UINT64,
    RefusedError,
    convert,
    is_float,
    numeric,
    promote,
)
from expectations import Exactly, Rounded
from record import Record

Shape = tuple[int, ...]
Arguments = dict[str, Any]
Maker = Callable[[Draw, Shape, np.dtype], Arguments]

ROUNDING = 2.0**-42  # of LAPACK, on matrices of these sizes and condition numbers
MOST_ORDER, MOST_SIDE, MOST_STACK = 12, 70, 40
NORMS: dict[str, Any] = {"fro": "fro", "nuc": "nuc", "one": 1, "two": 2, "inf": math.inf}
NORMS |= {"minus_one": -1, "minus_two": -2, "minus_inf": -math.inf}


def _square_shape(shape: Shape, most: int = MOST_ORDER) -> Shape:
    order = min(shape[-1], most) if shape else 1
    stack = shape[:-2] if len(shape) != 2 or shape[0] < 8 else (min(shape[0], MOST_STACK),)
    return (*stack, order, order)


def _any_shape(shape: Shape) -> Shape:
    *stack, rows, columns = shape if len(shape) > 1 else (*shape, 2, 3)[:2]
    most = (MOST_SIDE, MOST_ORDER) if rows > columns else (MOST_ORDER, MOST_SIDE)
    return (*stack, min(rows, most[0]), min(columns, most[1]))


def _matrices(draw: Draw, shape: Shape, dtype: np.dtype, may_be_singular: bool) -> np.ndarray:
    """Their diagonals dominate and differ, within the range of int8."""
    held = tuple(min(n, 1) if draw.repeats and draw.chance() else n for n in shape[:-2])
    held += shape[-2:]
    diagonal = np.eye(*shape[-2:])
    if dtype == BOOL:
        x = np.broadcast_to(diagonal, held).copy()
    else:
        noise = draw.numpy.uniform(0 if dtype.kind == "u" else -2, 2, held)
        x = noise + diagonal * (25 + 8 * np.arange(shape[-1]))
    if x.size and may_be_singular and draw.chance(0.1):
        one = x.reshape(-1, *shape[-2:])[draw.randrange(math.prod(held[:-2]))]
        one[-1], one[:, -1] = 0, 0
    elif x.size and is_float(dtype) and draw.chance(0.1):
        x.flat[draw.randrange(x.size)] = draw.choice([math.nan, math.inf, -math.inf])
    made = convert(x, dtype)
    return made if held == shape else np.broadcast_to(made, shape)


def maker(
    shape_of: Callable[[Shape], Shape], may_be_singular: bool = False, **options: list[Any]
) -> Maker:
    def make(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
        chosen = {key: draw.choice(values) for key, values in options.items()}
        return {"x": _matrices(draw, shape_of(shape), dtype, may_be_singular), **chosen}

    return make


def _smooth_completion(make: Maker, **reduced: Any) -> Maker:
    """Two columns that only complete a basis may turn freely, and then have no slope."""

    def smooth(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
        arguments = make(draw, shape, dtype)
        rows, columns = arguments["x"].shape[-2:]
        return arguments | reduced if abs(rows - columns) > 1 else arguments

    return smooth


def make_solve(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
    *stack, order, _ = _square_shape(shape)
    stacks = draw.sample([tuple(stack), draw.broadcastable(tuple(stack))], 2)
    sides = (order,) if draw.chance(0.25) else (*stacks[1], order, draw.choice([1, 2, 19]))
    return {
        "a": _matrices(draw, (*stacks[0], order, order), dtype, True),
        "b": draw.array(sides, draw.choice(ALL) if draw.chance(0.3) else dtype, "ties"),
    }


def make_with_rtol(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
    x = _matrices(draw, _any_shape(shape), dtype, True)
    for_each = draw.numpy.uniform(0.01, 0.9, draw.broadcastable(x.shape[:-2]))
    return {"x": x, "rtol": draw.choice([None, 1e-9, 0.613, np.asarray(for_each)])}


def make_matrix_power(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
    """Whether an infinity turns into NaN would depend on the order of the products."""
    x = _matrices(draw, _square_shape(shape), dtype, True)
    if np.isinf(numeric(x)).any():
        x = convert(np.where(np.isinf(numeric(x)), math.nan, numeric(x)), dtype)
    return {"x": x, "n": draw.choice([-3, -1, 0, 1, 2, 5])}


def make_cross(draw: Draw, shape: Shape, dtype: np.dtype) -> Arguments:
    shapes = [list(shape[:-1]), list(draw.broadcastable(shape[:-1]))]
    axis = -1 - draw.randint(0, len(shapes[1]))
    for each in shapes:
        each.insert(len(each) + 1 + axis, 3)
    draw.shuffle(shapes)
    a, b = (draw.array(tuple(each), dtype, "smooth") for each in shapes)
    return {"a": a, "b": b, "axis": axis}


def dominant_diagonal(key: str, x: np.ndarray) -> np.ndarray:
    """Far from singular, and from any tie between eigenvalues, singular values or sums."""
    if key == "b":
        return x
    rows, columns = x.shape[-2:]
    return x / (8 * max(rows, columns, 1)) + np.eye(rows, columns) * (1 + np.arange(columns) / 2)


def _float_dtype(x: np.ndarray) -> np.dtype:
    return x.dtype if is_float(x.dtype) else FLOAT64


def _wide_dtype(x: np.ndarray) -> np.dtype:
    return FLOAT32 if is_float(x.dtype) and x.itemsize < 8 else FLOAT64


def _precision(dtype: np.dtype) -> float:
    return 2.0**-7 if dtype == BFLOAT16 else float(np.finfo(dtype).eps)


def _mirrored(x: np.ndarray, upper: bool = False) -> np.ndarray:
    lower = x.swapaxes(-1, -2) if upper else x
    return np.tril(lower) + np.tril(lower, -1).swapaxes(-1, -2)


class Inputs:
    """The matrices in float64, with an identity in the place of each that is not finite."""

    def __init__(self, x: np.ndarray, read: Callable[[np.ndarray], np.ndarray] = np.asarray):
        wide = read(numeric(x).astype(FLOAT64))
        self.dtype = _float_dtype(x)
        self.is_finite = np.isfinite(wide).all((-2, -1))
        self.x = np.where(self.is_finite[..., None, None], wide, np.eye(*x.shape[-2:]))

    def result(self, values: Any, error: Any = 0.0, dtype: np.dtype | None = None) -> Rounded:
        own_axes = tuple(range(self.is_finite.ndim, np.ndim(values)))
        largest = np.max(np.abs(values), own_axes, keepdims=True, initial=0)
        known = np.where(np.expand_dims(self.is_finite, own_axes), values, np.nan)
        return Rounded(known, ROUNDING * largest + error, self.dtype if dtype is None else dtype)


class EitherSign(Exactly):
    def __init__(self, expected: Rounded, negated: Rounded):
        super().__init__(expected.values)
        self.either = expected, negated

    def accepts(self, found: np.ndarray) -> Any:
        return self.either[0].accepts(found) | self.either[1].accepts(found)


def _or_refused(function: Callable[..., Any], *arguments: np.ndarray) -> Any:
    try:
        return function(*arguments)
    except np.linalg.LinAlgError:
        raise RefusedError(lx.Status.INVALID_ARGUMENT) from None


def _on_flat_stack(function: Callable[..., Any], x: np.ndarray, *options: Any) -> list[np.ndarray]:
    """NumPy's decompositions need one of its 32 axes for themselves."""
    stack = x.shape[:-2]
    results = function(x.reshape(math.prod(stack), *x.shape[-2:]), *options)
    return [each.reshape(stack + each.shape[1:]) for each in results]


def _leading_signs(columns: np.ndarray) -> np.ndarray:
    if columns.size == 0:
        return np.ones((*columns.shape[:-2], 1, columns.shape[-1]))
    is_largest = abs(columns) >= abs(columns).max(-2, keepdims=True) * (1 - 1e-8)
    is_first = is_largest & (is_largest.cumsum(-2) == 1)
    return np.sign((columns * is_first).sum(-2, keepdims=True))


def _vector_errors(values: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` columns: rounding over the gap to the nearest value, or else anything."""
    padded = np.zeros((math.prod(values.shape[:-1]), count + 1))
    padded[:, : values.shape[-1]] = values.reshape(len(padded), values.shape[-1])
    gaps = np.sort(abs(padded[..., None] - padded[..., None, :]))[..., :count, 1:2]
    error = ROUNDING * abs(padded).max(-1)[..., None, None] / np.maximum(gaps, 1e-100)
    return np.where(gaps > 0, np.minimum(error, 2), 2).reshape(*values.shape[:-1], 1, count)


def cholesky(x: np.ndarray, upper: bool = False) -> Rounded:
    given = Inputs(x, partial(_mirrored, upper=upper))
    lower = _or_refused(np.linalg.cholesky, given.x)
    return given.result(lower.swapaxes(-1, -2) if upper else lower)


def qr(x: np.ndarray, mode: str = "reduced") -> tuple[Exactly, ...]:
    """A reflection is left out where a column is already zero, which rounding can decide."""
    given = Inputs(x)
    q, r = _on_flat_stack(np.linalg.qr, given.x, mode)
    q_error = 2.0 * (np.arange(q.shape[-1]) >= min(x.shape[-2:]))
    return tuple(
        EitherSign(given.result(factor, error), given.result(-factor, error))
        for factor, error in ((q, q_error), (r, 0.0))
    )


def eigh(x: np.ndarray) -> tuple[Rounded, Rounded]:
    given = Inputs(x, _mirrored)
    values, vectors = _on_flat_stack(np.linalg.eigh, given.x)
    error = _vector_errors(values, x.shape[-1])
    return given.result(values), given.result(vectors * _leading_signs(vectors), error)


def svd(x: np.ndarray, full_matrices: bool = True) -> tuple[Rounded, Rounded, Rounded]:
    given = Inputs(x)
    u, s, vt = _on_flat_stack(np.linalg.svd, given.x, full_matrices)
    signs, paired = _leading_signs(vt.swapaxes(-1, -2)), s.shape[-1]
    u[..., :paired] *= signs[..., :paired]
    v_error = _vector_errors(s, vt.shape[-2])
    return (
        given.result(u, _vector_errors(s, u.shape[-1])),
        given.result(s),
        given.result(vt * signs.swapaxes(-1, -2), v_error.swapaxes(-1, -2)),
    )


def solve(a: np.ndarray, b: np.ndarray) -> Rounded:
    sides = numeric(b).astype(FLOAT64)
    sides = sides[:, None] if b.ndim == 1 else sides
    stack = np.broadcast_shapes(a.shape[:-2], sides.shape[:-2])
    given = Inputs(np.broadcast_to(a, stack + a.shape[-2:]))
    sides = np.broadcast_to(sides, stack + sides.shape[-2:])
    found = _or_refused(np.linalg.solve, given.x, sides)
    dtype = promote(a.dtype, b.dtype) if is_float(a.dtype) or is_float(b.dtype) else FLOAT64
    return given.result(found[..., 0] if b.ndim == 1 else found, dtype=dtype)


def inv(x: np.ndarray) -> Rounded:
    given = Inputs(x)
    return given.result(_or_refused(np.linalg.inv, given.x))


def _tolerance(x: np.ndarray, rtol: Any) -> np.ndarray:
    precision = _precision(_float_dtype(x))
    return np.asarray(min(max(x.shape[-2:]) * precision, precision**0.5) if rtol is None else rtol)


def pinv(x: np.ndarray, rtol: Any = None) -> Rounded:
    given = Inputs(x)
    each = np.broadcast_to(_tolerance(x, rtol), x.shape[:-2]).reshape(-1)
    return given.result(*_on_flat_stack(lambda flat: [np.linalg.pinv(flat, each)], given.x))


def matrix_rank(x: np.ndarray, rtol: Any = None) -> np.ndarray:
    given = Inputs(x)
    if not given.is_finite.all():
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    values = _on_flat_stack(np.linalg.svd, given.x, False)[1]
    return np.asarray((values > values[..., :1] * _tolerance(x, rtol)[..., None]).sum(-1), INT64)


def det(x: np.ndarray) -> Rounded:
    given = Inputs(x)
    return given.result(np.linalg.det(given.x), dtype=_wide_dtype(x))


def slogdet(x: np.ndarray) -> tuple[Rounded, ...]:
    given = Inputs(x)
    parts = np.linalg.slogdet(given.x)
    return tuple(given.result(part, ROUNDING, _wide_dtype(x)) for part in parts)


def matrix_power(x: np.ndarray, n: int) -> Any:
    if n >= 0 and not is_float(x.dtype):
        return np.linalg.matrix_power(x.astype(UINT64), n).astype(x.dtype)
    given = Inputs(x)
    base = _or_refused(np.linalg.inv, given.x) if n < 0 else numeric(x).astype(np.longdouble)
    values, size = (np.linalg.matrix_power(y, abs(n)).astype(FLOAT64) for y in (base, abs(base)))
    roundings = x.shape[-1] * _precision(_wide_dtype(x)) + (n < 0) * _precision(given.dtype)
    error = abs(n) * roundings * size
    if n < 0:
        return given.result(values, error + (given.dtype == np.float16) * 2.0**-24)
    return Rounded(values, error, x.dtype)


def matrix_norm(x: np.ndarray, keepdims: bool = False, ord: str = "fro") -> Rounded:
    given, dtype = Inputs(x), _wide_dtype(x)
    is_spectral = ord in ("nuc", "two", "minus_two")
    wide = given.x if is_spectral else numeric(x).astype(FLOAT64)
    axis = {"one": -1, "minus_one": -1, "inf": -2, "minus_inf": -2}.get(ord)
    if (x.shape[axis] if axis else min(x.shape[-2:])) == 0:
        norms = np.full(x.shape[:-2], math.inf if ord.startswith("minus") else 0.0)
    else:
        (norms,) = _on_flat_stack(lambda flat: [np.linalg.norm(flat, NORMS[ord], (1, 2))], wide)
    norms = norms[..., None, None] if keepdims else np.asarray(norms)
    error = (4 * _precision(dtype) + ROUNDING) * norms
    return given.result(norms, error, dtype) if is_spectral else Rounded(norms, error, dtype)


def cross(a: np.ndarray, b: np.ndarray, axis: int = -1) -> Any:
    if not is_float(a.dtype):
        return np.cross(a.astype(UINT64), b.astype(UINT64), axis=axis).astype(a.dtype)
    u, v = (numeric(each).astype(FLOAT64) for each in (a, b))
    size = abs(u).max(axis, keepdims=True) * abs(v).max(axis, keepdims=True)
    return Rounded(np.cross(u, v, axis=axis), 2 * _precision(_wide_dtype(a)) * size, a.dtype)


make_qr = maker(_any_shape, mode=["reduced", "complete"])
make_svd = maker(_any_shape, full_matrices=[False, True])
make_square = maker(_square_shape, True)
make_small_square = maker(partial(_square_shape, most=5))
record = partial(Record, exact=False, conditioned=dominant_diagonal)

RECORDS = {
    "cholesky": record(maker(_square_shape, True, upper=[False, True]), cholesky),
    "qr": record(make_qr, qr, make_smooth=_smooth_completion(make_qr, mode="reduced")),
    "eigh": record(maker(_square_shape), eigh),
    "eigvalsh": record(make_square, lambda x: eigh(x)[0]),
    "svd": record(make_svd, svd, make_smooth=_smooth_completion(make_svd, full_matrices=False)),
    "svdvals": record(maker(_any_shape, True), lambda x: svd(x, False)[1]),
    "solve": record(make_solve, solve),
    "inv": record(make_square, inv),
    "pinv": record(make_with_rtol, pinv, make_smooth=maker(_any_shape, rtol=[1e-9])),
    "det": record(make_square, det, make_smooth=make_small_square),
    "slogdet": record(make_square, slogdet),
    "matrix_rank": record(make_with_rtol, matrix_rank),
    "matrix_power": record(make_matrix_power, matrix_power),
    "matrix_norm": record(maker(_any_shape, keepdims=[False, True], ord=list(NORMS)), matrix_norm),
    "cross": Record(make_cross, cross, INTEGERS + FLOATS, exact=False),
}

import math

import longaxis as lx
import numpy as np
from dtypes import ALL, FLOAT32, FLOAT64, HALVES, RefusedError, convert, is_float, numeric, promote
from expectations import Exactly, Rounded
from oracles_axis import _missing
from record import Record

WIDE = np.longdouble  # which holds any 64-bit integer
MOST_VARIABLES = 20


def wide(x):
    return numeric(x).astype(WIDE)


def joint_dtype(a, b):
    floats = is_float(a.dtype) or is_float(b.dtype)
    return FLOAT32 if floats and promote(a.dtype, b.dtype) in (*HALVES, FLOAT32) else FLOAT64


def epsilon(dtype):
    return float(np.finfo(dtype).eps)


def as_matrix(shape, most_columns=MOST_VARIABLES):
    """A shape of any rank as rows and columns."""
    if len(shape) < 2:
        return math.prod(shape), 1
    return math.prod(shape[:-1]), min(shape[-1], most_columns)


def measurements(draw, shape, dtype):
    """Floats whose products stay within range."""
    x = draw.array(shape, dtype, draw.choice(["smooth", "smooth", "ties", "sparse"]))
    if not is_float(dtype):
        return draw.array(shape, dtype, "bits") if draw.chance(0.3) else x
    if x.size and x.flags.writeable and draw.chance(0.15):
        x.flat[draw.randrange(x.size)] = convert(draw.choice([math.nan, math.inf]), dtype)
    return x


def other_dtype(draw, dtype):
    return draw.choice(ALL) if draw.chance(0.3) else dtype


def make_corrcoef(draw, shape, dtype):
    height, width = as_matrix(shape)
    x = measurements(draw, (height,) if width == 1 and draw.chance() else (height, width), dtype)
    arguments = {"x": x, "skip": draw.skip(x)}
    if draw.chance(0.4):
        other = other_dtype(draw, dtype) if arguments["skip"] is None else dtype
        arguments["y"] = measurements(draw, draw.choice([(height,), (height, 3)]), other)
    return arguments


def make_cov(draw, shape, dtype):
    return make_corrcoef(draw, shape, dtype) | {"correction": draw.choice([1, 1, 0, 2.5])}


def _pair_sums(x, y, skip):
    """For each pair of columns: the rows, the centred products, and each side's centred squares."""
    columns = [each.reshape(len(each), math.prod(each.shape[1:])) for each in (x, y)]
    a, b = columns[0][:, :, None], columns[1][:, None, :]
    both = ~_missing(a, skip) & ~_missing(b, skip)
    count = both.sum(0)

    def centred(side):
        values = np.where(both, wide(side), 0)
        if len(values):  # from one of its own values first, so that a constant gives exactly 0
            values = np.where(both, values - np.take_along_axis(values, both.argmax(0)[None], 0), 0)
        return np.where(both, values - values.sum(0) / count, 0)

    a, b = centred(a), centred(b)
    sums = count, (a * b).sum(0), (a * a).sum(0), (b * b).sum(0)
    return [each.astype(FLOAT64).reshape(x.shape[1:] + y.shape[1:]) for each in sums]


def _allowance(dtype, skip):
    """With missing data, a pair may lose ten bits before it is taken again."""
    return 2**13 * epsilon(FLOAT64) * (skip is not None) + 64 * epsilon(dtype)


def cov(x, y=None, correction=1, skip=None):
    y = x if y is None else y
    count, products, x_squares, y_squares = _pair_sums(x, y, skip)
    divisor = np.where(count > correction, count - correction, np.nan)
    dtype = joint_dtype(x, y)
    error = _allowance(dtype, skip) * np.sqrt(x_squares * y_squares)
    return Rounded(products / divisor, error / divisor, dtype)


def corrcoef(x, y=None, skip=None):
    y = x if y is None else y
    _, products, x_squares, y_squares = _pair_sums(x, y, skip)
    dtype = joint_dtype(x, y)
    return Rounded(products / np.sqrt(x_squares * y_squares), _allowance(dtype, skip), dtype)


def make_nearest(draw, shape, dtype):
    count, width = as_matrix(shape, 40)
    asked = draw.choice([(), (1,), (5,), (0,) if draw.chance(0.3) else (23,)])
    return {
        "queries": measurements(draw, (*asked, width), other_dtype(draw, dtype)),
        "points": measurements(draw, (count, width), dtype),
        "k": min(draw.choice([1, 1, 3, 10, 40, 0 if draw.chance(0.3) else 2]), count),
        "metric": draw.choice(["euclidean", "cosine", "inner_product"]),
    }


def make_smooth_nearest(draw, shape, dtype):
    """On a line, cosines tie."""
    count, width = as_matrix(shape)
    return make_nearest(draw, (count, max(width, 3)), dtype) | {
        "queries": draw.array((*draw.choice([(), (4,)]), max(width, 3)), dtype)
    }


def all_keys(queries, points, metric):
    """What is lowest for the nearest, and how far rounding in float64 may move it."""
    q, p = wide(queries)[..., None, :], wide(points)
    noise = (points.shape[1] + 4) * epsilon(FLOAT64)
    if metric == "inner_product":
        return -(q * p).sum(-1), noise * abs(q * p).sum(-1)
    if metric == "cosine":
        keys = 1 - (q * p).sum(-1) / np.sqrt((q * q).sum(-1) * (p * p).sum(-1))
        return keys, np.full(keys.shape, 2 * noise)
    keys = np.sqrt(((q - p) ** 2).sum(-1))
    return keys, noise * keys


class Neighbours(Exactly):
    """These indices, or distinct others whose keys differ from theirs by rounding alone."""

    def __init__(self, indices, keys, error):
        super().__init__(indices)
        self.keys, self.error = keys, error

    def accepts(self, found):
        def at(values, indices):
            return np.take_along_axis(values, indices, -1)

        gap = abs(at(self.keys, found) - at(self.keys, self.values))
        is_close = gap <= at(self.error, found) + at(self.error, self.values)
        is_distinct = (found[..., None] == found[..., None, :]).sum(-1) == 1
        return (found == self.values) | (is_close & is_distinct & (found >= 0) & (self.values >= 0))


def nearest(queries, points, k, metric="euclidean"):
    if points.shape[1] == 0:
        raise RefusedError(lx.Status.INVALID_ARGUMENT)
    keys, error = all_keys(queries, points, metric)
    order = np.argsort(keys, -1, "stable")[..., :k]
    lowest, errors = (np.take_along_axis(each, order, -1).astype(FLOAT64) for each in (keys, error))
    widest = np.where(np.isfinite(errors), errors, 0).max(-1, initial=0, keepdims=True)
    return (
        Rounded(
            -lowest if metric == "inner_product" else lowest, widest, joint_dtype(queries, points)
        ),
        Neighbours(np.where(np.isnan(lowest), -1, order), keys, error),
    )


def well_conditioned(draw, shape, dtype):
    """Random values, and at times a column that repeats another exactly."""
    x = convert(draw.numpy.normal(0, 20, shape), dtype)
    if min(shape) > 1 and draw.chance(0.2):
        x[:, -1] = x[:, 0]
    return x


def rounding(x, dtype):
    """Of a decomposition, with the usual bound for its inner products, and of its result."""
    return (max(x.shape) + 128) * epsilon(FLOAT64) + 64 * epsilon(dtype)


def make_smooth_lstsq(draw, shape, dtype):
    height, width = as_matrix(shape, 9)
    responses = draw.choice([(), (), (1,), (3,)])
    return {
        "a": well_conditioned(draw, (height, width), dtype),
        "b": well_conditioned(draw, (height, *responses, 1), other_dtype(draw, dtype))[..., 0],
    }


def make_lstsq(draw, shape, dtype):
    arguments = make_smooth_lstsq(draw, shape, dtype)
    if arguments["a"].dtype == arguments["b"].dtype:
        arguments["skip"] = draw.skip(arguments["a"])
    return arguments | ({"rtol": 1e-9} if draw.chance(0.3) else {})


def lstsq(a, b, rtol=None, skip=None):
    dtype, columns = joint_dtype(a, b), b.reshape(len(b), math.prod(b.shape[1:]))
    kept = ~(_missing(a, skip).any(1) | _missing(columns, skip).any(1))[:, None]
    a, columns = (np.where(kept, convert(each, FLOAT64), 0) for each in (a, columns))
    s = np.linalg.svd(a, compute_uv=False) if a.size else np.zeros(0)
    largest = s.max(initial=0)
    rank = int((s > 1e-10 * largest).sum())
    x = (np.linalg.pinv(a, 1e-10) if a.size else a.T) @ columns
    size = np.linalg.norm(columns, axis=0)
    noise = rounding(a, FLOAT64) * (largest / s[rank - 1] if rank else 1)
    return (
        Rounded(
            x.reshape(a.shape[1:] + b.shape[1:]),
            (noise * size / (s[rank - 1] if rank else 1)).reshape(b.shape[1:]),
            dtype,
        ),
        Rounded(
            ((columns - a @ x) ** 2).sum(0).reshape(b.shape[1:]),
            (noise * size**2).reshape(b.shape[1:]),
            dtype,
        ),
        np.array(rank, np.int64),
        Rounded(s, rounding(a, FLOAT64) * largest, dtype),
    )


def make_truncated_svd(draw, shape, dtype):
    shape = as_matrix(shape, 2000)
    k = min(draw.choice([1, 2, 4, 7]), *shape)
    return {"x": well_conditioned(draw, shape, dtype), "k": k, "seed": draw.randrange(100)}


class SingularVectors(Exactly):
    """Orthonormal columns that x' x only stretches. Equal values leave them open, so no more."""

    def __init__(self, x, s, tolerance, dtype, are_rows=False):
        super().__init__(
            np.zeros((len(s), x.shape[1]) if are_rows else (x.shape[1], len(s)), dtype)
        )
        self.x, self.s, self.tolerance, self.are_rows = x, s, tolerance, are_rows

    def accepts(self, found):
        v = (found.T if self.are_rows else found).astype(FLOAT64)
        residuals = np.linalg.norm(self.x.T @ (self.x @ v) - v * self.s**2, axis=0)
        return np.bool_(
            (residuals <= self.tolerance * self.s.max(initial=0) ** 2).all()
            and np.allclose(v.T @ v, np.eye(len(self.s)), 0, rounding(self.x, self.dtype))
        )


def truncated_svd(x, k, seed=0):
    dtype, x = joint_dtype(x, x), convert(x, FLOAT64)
    s = np.linalg.svd(x, compute_uv=False)[:k] if k else np.zeros(0)
    tolerance = 2e-4 if dtype == FLOAT32 else 2e-8
    return (
        SingularVectors(x.T, s, tolerance, dtype),
        Rounded(s, rounding(x, dtype) * s.max(initial=0), dtype),
        SingularVectors(x, s, tolerance, dtype, are_rows=True),
    )


RECORDS = {
    "cov": Record(make_cov, cov, exact=False),
    "corrcoef": Record(make_corrcoef, corrcoef, exact=False),
    "nearest": Record(make_nearest, nearest, exact=False, make_smooth=make_smooth_nearest),
    "lstsq": Record(make_lstsq, lstsq, exact=False, make_smooth=make_smooth_lstsq),
    "truncated_svd": Record(make_truncated_svd, truncated_svd, exact=False),
}

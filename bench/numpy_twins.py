"""How a NumPy user would write the operators that NumPy lacks, or calls differently."""

from typing import Any

import numpy as np

_FOLDS: dict[str, Any] = {"sum": np.add, "max": np.maximum}
_random = np.random.default_rng(1)


def _real(x: Any) -> Any:
    return x if x.dtype.kind == "f" else x.astype(np.float64)


def copy(x: Any) -> Any:
    return np.copy(x, order="C")


def sigmoid(x: Any) -> Any:
    return 1 / (1 + np.exp(-_real(x)))


def relu(x: Any) -> Any:
    return np.maximum(x, 0)


def logsumexp(x: Any, axis: int | None = None) -> Any:
    top = x.max(axis, keepdims=True)
    return np.log(np.exp(_real(x) - top).sum(axis)) + top.squeeze(axis)


def softmax(x: Any, axis: int = -1) -> Any:
    terms = np.exp(_real(x) - x.max(axis, keepdims=True))
    return np.divide(terms, terms.sum(axis, keepdims=True), out=terms)


def log_softmax(x: Any, axis: int = -1) -> Any:
    return x - np.expand_dims(logsumexp(x, axis), axis)


def cummax(x: Any, axis: int | None = None) -> Any:
    return np.maximum.accumulate(x.ravel() if axis is None else x, axis or 0)


def cummin(x: Any, axis: int | None = None) -> Any:
    return np.minimum.accumulate(x.ravel() if axis is None else x, axis or 0)


def rolling(x: Any, window: int, op: str, axis: int) -> Any:
    return getattr(np, op)(np.lib.stride_tricks.sliding_window_view(x, window, axis), axis=-1)


def argsort(x: Any, axis: int = -1) -> Any:
    """Ours is stable."""
    return np.argsort(x, axis, kind="stable")


def topk(x: Any, k: int, axis: int) -> Any:
    places = np.argpartition(x, -k, axis).take(range(-k, 0), axis)
    return np.take_along_axis(x, places, axis), places


def topk_mask(x: Any, k: int, axis: int) -> Any:
    return x >= np.partition(x, -k, axis).take([-k], axis)


def rank(x: Any, axis: int = -1) -> Any:
    return argsort(argsort(x, axis), axis) + 1.0


def run_lengths(x: Any) -> Any:
    flat = x.ravel()
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    return flat[starts], np.diff(starts, append=flat.size)


def unique_values(x: Any) -> Any:
    """Ours are sorted."""
    return np.unique(x)


def pad(x: Any, before: int, mode: Any = "constant") -> Any:
    return np.pad(x, before, mode)


def mask_select(x: Any, mask: Any) -> Any:
    return x[mask]


def mask_assign(x: Any, mask: Any, values: Any) -> None:
    x[mask] = values


def assign(x: Any, index: Any, values: Any) -> None:
    x[index] = values


def index_select(x: Any, indices: Any) -> Any:
    return x[tuple(indices)]


def index_assign(x: Any, indices: Any, values: Any) -> None:
    x[tuple(indices)] = values


def index_add(x: Any, indices: Any, values: Any) -> None:
    np.add.at(x, tuple(indices), x.dtype.type(values))


def scatter(x: Any, indices: Any, values: Any, axis: int | None = None) -> None:
    if axis is None:
        np.put(x, indices, values)
    else:
        np.moveaxis(x, axis, 0)[indices] = values


def scatter_add(x: Any, indices: Any, values: Any, axis: int) -> None:
    np.add.at(np.moveaxis(x, axis, 0), indices, x.dtype.type(values))


def scatter_along_axis(x: Any, indices: Any, values: Any) -> None:
    np.put_along_axis(x, indices, values, -1)


def scatter_add_along_axis(x: Any, indices: Any, values: Any) -> None:
    np.add.at(x, (*np.indices(x.shape, sparse=True)[:-1], indices), values)


def one_hot(indices: Any, depth: int) -> Any:
    return np.eye(depth)[indices]


def reduce_by(x: Any, keys: Any, op: str) -> Any:
    groups = np.zeros((keys.max() + 1, *x.shape[1:]), x.dtype)
    _FOLDS[op].at(groups, keys, x)
    return groups


def reduce_segments(x: Any, offsets: Any, op: str) -> Any:
    return _FOLDS[op].reduceat(x, offsets[:-1])


def cov(x: Any) -> Any:
    return np.cov(x, rowvar=False)


def corrcoef(x: Any) -> Any:
    return np.corrcoef(x, rowvar=False)


def uniform(shape: Any, dtype: Any) -> Any:
    return _random.random(shape, dtype)


def normal(shape: Any, dtype: Any) -> Any:
    return _random.standard_normal(shape, dtype)


def exponential(shape: Any, dtype: Any) -> Any:
    return _random.standard_exponential(shape, dtype)


def random_gamma(shape: Any, concentration: float, dtype: Any) -> Any:
    return _random.standard_gamma(concentration, shape, dtype)


def randint(shape: Any, low: int, high: int, dtype: Any) -> Any:
    return _random.integers(low, high, shape, dtype)


def bernoulli(shape: Any, p: float) -> Any:
    return _random.random(shape, np.float32) < p


def poisson(shape: Any, rate: float) -> Any:
    return _random.poisson(rate, shape)


def permutation(n: int) -> Any:
    return _random.permutation(n)


def shuffle(x: Any, axis: int = 0) -> Any:
    return _random.permutation(x, axis)


def choice(x: Any, shape: Any, replace: bool = True) -> Any:
    return _random.choice(x, shape, replace)

"""The functions that the array API standard names, or calls, differently from the table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from . import _operators
from ._array import Array
from ._conversion import asarray
from ._dtypes import DType
from ._types import Device
from ._values import INT64_MAX

__all__ = [
    "argsort",
    "astype",
    "broadcast_arrays",
    "conj",
    "cumulative_prod",
    "cumulative_sum",
    "eye",
    "meshgrid",
    "nonzero",
    "permute_dims",
    "real",
    "sort",
    "tensordot",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unstack",
]

permute_dims = _operators.transpose
cumulative_sum = _operators.cumsum
cumulative_prod = _operators.cumprod
real = conj = _operators.positive


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_all(x: Array) -> UniqueAll:
    return UniqueAll(*_operators.unique_all(x))


def unique_counts(x: Array) -> UniqueCounts:
    return UniqueCounts(*_operators.unique_counts(x))


def unique_inverse(x: Array) -> UniqueInverse:
    return UniqueInverse(*_operators.unique_inverse(x))


def astype(
    x: Array,
    dtype: DType,
    out: Array | None = None,
    *,
    copy: bool = True,
    device: Device | None = None,
) -> Array:
    converted = _operators.astype(x, dtype, out) if copy or out is not None else x
    return asarray(converted, dtype, device)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    k: int = 0,
    dtype: DType | None = None,
    order: str = "C",
    device: Device | None = None,
    out: Array | None = None,
) -> Array:
    """Any integer names a diagonal, and those past int64 are all outside the matrix."""
    diagonal = max(-INT64_MAX, min(k, INT64_MAX))
    return _operators.eye(n_rows, n_cols, diagonal, dtype, order, device, out)


def sort(
    x: Array,
    axis: int | None = -1,
    descending: bool = False,
    out: Array | None = None,
    *,
    stable: bool = True,
) -> Array:
    """Always stable."""
    return _operators.sort(x, axis, descending, out)


def argsort(
    x: Array,
    axis: int | None = -1,
    descending: bool = False,
    out: Array | None = None,
    *,
    stable: bool = True,
) -> Array:
    """Always stable."""
    return _operators.argsort(x, axis, descending, out)


def nonzero(x: Array, out: Array | None = None) -> tuple[Array, ...]:
    return unstack(_operators.nonzero(x, out))


def unstack(x: Array, axis: int = 0) -> tuple[Array, ...]:
    return tuple(_operators.unstack(x, axis))


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    return tuple(_operators.broadcast_arrays(arrays))


def meshgrid(*arrays: Array, indexing: str = "xy") -> tuple[Array, ...]:
    return tuple(_operators.meshgrid(arrays, indexing))


def tensordot(
    a: Array, b: Array, axes: int | tuple[Sequence[int], Sequence[int]] = 2, **options: Any
) -> Array:
    if isinstance(axes, int):
        return _operators.tensordot(a, b, axes, **options)
    return _operators.tensordot(a, b, a_axes=axes[0], b_axes=axes[1], **options)

"""The array API standard's linear algebra extension."""

import math
from typing import Literal, NamedTuple

from . import _operators
from ._array import Array
from ._dtypes import DType
from ._operators import (
    cholesky,
    cross,
    det,
    eigvalsh,
    inv,
    matmul,
    matrix_power,
    matrix_rank,
    matrix_transpose,
    outer,
    pinv,
    solve,
    svdvals,
    vecdot,
    vector_norm,
)
from ._standard import tensordot

__all__ = [
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eigh",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]

_NORM_WORDS: dict[float | str, str] = {
    1: "one",
    2: "two",
    math.inf: "inf",
    -1: "minus_one",
    -2: "minus_two",
    -math.inf: "minus_inf",
}


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    return _operators.diagonal(x, offset, -2, -1)


def eigh(x: Array, /) -> EighResult:
    return EighResult(*_operators.eigh(x))


def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    order = "fro" if ord is None else ord
    return _operators.matrix_norm(x, keepdims, _NORM_WORDS.get(order, str(order)))


def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    return QRResult(*_operators.qr(x, mode))


def slogdet(x: Array, /) -> SlogdetResult:
    return SlogdetResult(*_operators.slogdet(x))


def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    return SVDResult(*_operators.svd(x, full_matrices))


def trace(x: Array, /, *, offset: int = 0, dtype: DType | None = None) -> Array:
    return _operators.trace(x, offset, -2, -1, dtype)

"""Whole jobs on plain arrays: neighbours, groups, windows and covariances."""

import importlib
from functools import partial
from pathlib import Path
from typing import Any

import longaxis as lx
import numpy as np
from job import Job

NEIGHBOURS, GROUPS, WINDOW = 10, 10_000, 1000


def _make_normal(folder: Path, dtype: str, **shapes: tuple[int, ...]) -> None:
    folder.mkdir()
    random = np.random.default_rng(1)
    for name, shape in shapes.items():
        np.save(folder / name, random.standard_normal(shape, np.dtype(dtype)))


def _make_groups(folder: Path) -> None:
    _make_normal(folder, "float32", x=(2**27,))
    np.save(folder / "keys", np.random.default_rng(2).integers(0, GROUPS, 2**27))


def _with_faiss(queries: Any, points: Any) -> Any:
    return importlib.import_module("faiss").knn(queries, points, NEIGHBOURS)


def _check_neighbours(ours: tuple[lx.Array, lx.Array], theirs: Any) -> None:
    """Faiss gives squared distances, and rounds so much that it swaps a few near ties."""
    np.testing.assert_allclose(np.from_dlpack(ours[0]) ** 2, theirs[0], 1e-5)
    np.testing.assert_array_less(0.999, np.mean(np.from_dlpack(ours[1]) == theirs[1]))


def _maxima_with_numpy(x: Any, keys: Any) -> Any:
    maxima = np.full(GROUPS, -np.inf, x.dtype)
    np.maximum.at(maxima, keys, x)
    return maxima


def _with_bottleneck(x: Any) -> Any:
    return importlib.import_module("bottleneck").move_mean(x, WINDOW)[WINDOW - 1 :]


def _assert_close(ours: lx.Array, theirs: Any, gap: float) -> None:
    np.testing.assert_allclose(np.from_dlpack(ours), theirs, 0, gap)


JOBS = {
    "nearest": Job(
        "the 10 nearest points",
        "vectors",
        partial(_make_normal, dtype="float32", queries=(2000, 128), points=(500_000, 128)),
        partial(lx.nearest, k=NEIGHBOURS),
        {"Faiss": _with_faiss},
        1.5,
        _check_neighbours,
        ("queries", "points"),
    ),
    "group_maxima": Job(
        "the maximum of each group",
        "groups",
        _make_groups,
        lambda x, keys: lx.reduce_by(x, keys, "max", GROUPS),
        {"NumPy": _maxima_with_numpy},
        3,
        arrays=("x", "keys"),
    ),
    "rolling_mean": Job(
        "a rolling mean",
        "series",
        partial(_make_normal, dtype="float64", x=(2**25,)),
        lambda x: lx.rolling(x, WINDOW, "mean"),
        {"Bottleneck": _with_bottleneck},
        1,
        partial(_assert_close, gap=1e-12),
        ("x",),
    ),
    "covariance": Job(
        "a covariance matrix",
        "table",
        partial(_make_normal, dtype="float32", x=(2**20, 256)),
        lx.cov,
        {"NumPy": partial(np.cov, rowvar=False, dtype=np.float32)},
        1.5,
        partial(_assert_close, gap=1e-5),
        ("x",),
    ),
}

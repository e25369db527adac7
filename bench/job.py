"""A whole job, as longaxis does it and as the tools of its field do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


def assert_equal(ours: Any, theirs: Any) -> None:
    np.testing.assert_array_equal(np.from_dlpack(ours), theirs)


@dataclass(frozen=True)
class Job:
    title: str
    file: str
    make: Callable[[Path], None]
    ours: Callable[..., Any]
    peers: dict[str, Callable[..., Any]]
    target: float
    # Of our result and a peer's. It is not timed.
    check: Callable[[Any, Any], None] = assert_equal
    # With none, a tool gets the file's path. Otherwise the file is a folder of these .npy files,
    # which longaxis gets mapped, and a peer in memory.
    arrays: tuple[str, ...] = ()

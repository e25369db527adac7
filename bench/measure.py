"""measure.py CASE LIBRARY: prints the best time of one case in one library, in seconds.

With `check` for LIBRARY, it compares our result with NumPy's instead.
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

import longaxis as lx
import numpy as np
from cases import CASES, Case


def best_time(call: Callable[[], Any]) -> float:
    """Allocating the result is timed, and freeing it is not."""
    times: list[float] = []
    while len(times) < 3 or (sum(times) < 1 and len(times) < 15):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def inputs_for(library: str, case: Case) -> list[Any]:
    """The same values for all, in memory from the library's own allocator."""
    ours = case.inputs()
    if library == "longaxis":
        return ours
    shared = [np.from_dlpack(x) for x in ours]
    if library == "numpy":
        return [x.copy() for x in shared]
    return [importlib.import_module("torch").from_numpy(x).clone() for x in shared]


def check(case: Case) -> None:
    inputs = case.inputs()
    found = np.from_dlpack(case.longaxis(lx, *inputs))
    if case.moments:
        moments = found.mean(dtype=np.float64), found.var(dtype=np.float64)
        np.testing.assert_allclose(moments, case.moments, atol=1e-3)
    else:
        wanted = (case.expected or case.numpy)(np, *map(np.from_dlpack, inputs))
        if found.dtype != wanted.dtype or not np.array_equal(found, wanted):
            sys.exit("the result differs from NumPy's")


def main(name: str, library: str) -> None:
    case = CASES[name]
    if library == "check":
        check(case)
        return
    module, call, inputs = (
        importlib.import_module(library),
        getattr(case, library),
        inputs_for(library, case),
    )
    print(best_time(lambda: call(module, *inputs)))


main(*sys.argv[1:])

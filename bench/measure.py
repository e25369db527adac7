"""One measurement, in a process of its own, so that no threads or memory of another disturb it."""

import importlib
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import longaxis as lx
import numpy as np
from cases import CASES, Case
from data import FLOATS, Data

HALF_PRECISION = {"float16": 2**-10, "bfloat16": 2**-7}
LEAST_SECONDS = 0.5
ROUNDS = 3


@dataclass(frozen=True)
class Measurement:
    seconds: float
    input_bytes: int
    result_bytes: int
    extra_bytes: int  # at the peak, beyond the inputs and the result


def measure(name: str, data: Data, library: str = "longaxis", **variables: str) -> Measurement:
    return Measurement(**json.loads(_ask(name, data, library, variables)))


def in_turns(
    *measurers: Callable[[], Measurement],
    rounds: int = ROUNDS,
    quick_seconds: float = LEAST_SECONDS,
) -> list[Measurement]:
    """The best of each. A shared machine is slow for seconds at a time, so quick ones alternate."""
    best = [measurer() for measurer in measurers]
    for _ in range(rounds - 1):
        for i, measurer in enumerate(measurers):
            if best[i].seconds < quick_seconds:
                best[i] = min(best[i], measurer(), key=lambda found: found.seconds)
    return best


def check(name: str, data: Data, **variables: str) -> None:
    """Raises unless our result is NumPy's."""
    _ask(name, data, "check", variables)


def _ask(name: str, data: Data, library: str, variables: dict[str, str]) -> str:
    return output_of(sys.executable, [__file__, name, json.dumps(asdict(data)), library], variables)


def output_of(python: str, arguments: list[str], variables: dict[str, str]) -> str:
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")}
    return subprocess.check_output([python, "-B", *arguments], env=inherited | variables, text=True)


def _resident(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) << 10


def _bytes_of(x: Any) -> int:
    return int(x.size * x.itemsize) if isinstance(x, lx.Array) else 0


def timed(call: Callable[..., Any], inputs: list[Any]) -> Measurement:
    """The best of many quick calls or a few slow ones. Computing the result counts; freeing not."""
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _resident("VmHWM")
    times: list[float] = []
    spent = 0.0
    while len(times) < 2 or (spent < 2 and len(times) < 4) or spent < LEAST_SECONDS:
        start = time.perf_counter()
        result = call(*inputs)
        if isinstance(result, lx.Array):
            lx.evaluate(result)
        times.append(time.perf_counter() - start)
        spent += times[-1]
        result_bytes = _bytes_of(result)
        del result
    extra_bytes = max(0, _resident("VmHWM") - before - result_bytes)
    return Measurement(min(times), sum(map(_bytes_of, inputs)), result_bytes, extra_bytes)


def _to_numpy(x: Any) -> Any:
    if not isinstance(x, lx.Array):
        return "float32" if x == "bfloat16" else x
    return np.from_dlpack(lx.astype(x, lx.float32) if x.dtype == lx.bfloat16 else x)


def _own_copy(x: Any, library: str) -> Any:
    """The same values, in memory from the library's own allocator."""
    if library == "longaxis" or not isinstance(x, lx.Array):
        return x
    if library == "numpy":
        return _to_numpy(x).copy()
    return importlib.import_module("torch").from_numpy(_to_numpy(x)).clone()


def _compare(case: Case, data: Data) -> None:
    inputs = case.inputs(data)
    result = case.longaxis(lx, *inputs)
    found, precision = _to_numpy(result), HALF_PRECISION.get(result.dtype.name, 0)
    if case.moments:
        moments = found.mean(dtype=np.float64), found.var(dtype=np.float64)
        np.testing.assert_allclose(moments, case.moments, atol=10 / data.side + precision)
        return
    with np.errstate(over="ignore", invalid="ignore"):
        wanted = np.asarray((case.expected or case.numpy)(np, *map(_to_numpy, inputs)))
        wanted = wanted.astype(found.dtype, copy=False)
    # NumPy has no bfloat16 to round to.
    rounds = result.dtype.name in FLOATS and (case.tolerance or result.dtype == lx.bfloat16)
    tolerance = max(case.tolerance, precision) if rounds else 0
    if np.array_equal(found, wanted) or np.array_equal(found, wanted, equal_nan=True):
        return
    if not tolerance:
        sys.exit("the result differs from NumPy's")
    np.testing.assert_allclose(found, wanted, tolerance, atol=precision * 2**-14)


def _main(name: str, fields: str, library: str) -> None:
    case, data = CASES[name], Data(**json.loads(fields))
    if library == "check":
        _compare(case, data)
        return
    module, call = importlib.import_module(library), getattr(case, library)
    inputs = [_own_copy(x, library) for x in case.inputs(data)]
    print(json.dumps(asdict(timed(lambda *given: call(module, *given), inputs))))


if __name__ == "__main__":
    _main(*sys.argv[1:])

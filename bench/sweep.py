"""Times each operator of the table beside NumPy, on one thread, and finds where ours is slower."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "bindings"))
os.environ["OMP_NUM_THREADS"] = "1"

import longaxis as lx  # noqa: E402
import numpy as np  # noqa: E402
import numpy_twins  # noqa: E402
import sweep_inputs  # noqa: E402
from generator.table import Operator, read_table  # noqa: E402
from sweep_calls import calls_of  # noqa: E402
from sweep_inputs import DTYPES, FLOATS, Input, Operands  # noqa: E402

OPERATORS = {each.name: each for each in read_table(ROOT).operators if calls_of(each)}
NUMPY = vars(np.linalg) | vars(np) | vars(numpy_twins) | {"outer": np.outer}
LONGAXIS = dict(vars(lx))
NOISE = 1.1
CALL_SECONDS = 1e-4  # allowed for the ctypes layer
ROUNDS = 3


@dataclass(frozen=True)
class Timing:
    call: str
    input: Input
    ours: float
    numpy: float

    @property
    def is_slower(self) -> bool:
        return self.ours > NOISE * self.numpy + CALL_SECONDS


def _in_longaxis(operand: Any) -> Any:
    """Arrays share their memory, so that both libraries meet the same pages."""
    if isinstance(operand, np.dtype):
        return getattr(lx, operand.name)
    return lx.from_dlpack(operand) if isinstance(operand, np.ndarray) else operand


def _seconds(run: partial[Any]) -> float:
    start = time.process_time()
    result = run()
    if isinstance(result, lx.Array):
        lx.evaluate(result)
    return time.process_time() - start


def _timing(call: str, given: Input, operands: Operands) -> Timing | None:
    code = compile(call, call, "eval")
    names = {name: getattr(operands, name) for name in code.co_names if name in dir(operands)}
    theirs = partial(eval, code, NUMPY, names)
    ours = partial(eval, code, LONGAXIS, {name: _in_longaxis(x) for name, x in names.items()})
    try:
        best = Timing(call, given, _seconds(ours), _seconds(theirs))
    except (lx.Error, TypeError, ValueError, IndexError, OverflowError):
        return None  # the call does not suit this input
    # A first call pays for fresh pages, so only a wide lead is taken on trust.
    for round_ in range(ROUNDS):
        if 3 * best.ours < best.numpy or (round_ and not best.is_slower) or best.ours > 1:
            break
        # The second of two calls finds its memory in the cache.
        numpy = min(best.numpy, _seconds(theirs), _seconds(theirs))
        best = Timing(call, given, min(best.ours, _seconds(ours), _seconds(ours)), numpy)
    return best


def _inputs(operator: Operator) -> Iterator[Input]:
    is_linalg = operator.family == "linalg" or operator.name == "lstsq"
    if is_linalg:
        return sweep_inputs.matrices()
    # Large integers would only overflow the functions of real numbers.
    dtypes = (*FLOATS, "int8") if operator.family == "math" else DTYPES[operator.accepts]
    return sweep_inputs.arrays(dtypes)


def timings(names: list[str]) -> Iterator[Timing]:
    by_input: dict[Input, list[str]] = {}
    for name in names:
        for given in _inputs(OPERATORS[name]):
            by_input.setdefault(given, []).extend(calls_of(OPERATORS[name]))
    for given, calls in by_input.items():
        operands = Operands(given)
        yield from filter(None, (_timing(call, given, operands) for call in calls))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    count = 0
    for each in timings(sys.argv[1:] or list(OPERATORS)):
        count += 1
        if each.is_slower:
            print(f"{each.ours / each.numpy:7.1f} {each.call} | {each.input} | {each.ours * 1e3:.2f} {each.numpy * 1e3:.2f} ms", flush=True)
    print(count, "calls")

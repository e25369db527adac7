"""sweep.py OPERATOR... times each beside NumPy on every input that suits it, and prints JSON.

Times are those of the processor, so it is to be run on one thread.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import longaxis as lx
import numpy as np
import numpy_twins
from sweep_calls import OPERATORS, calls_of
from sweep_inputs import Input, Operands, inputs_for

NUMPY = vars(np.linalg) | vars(np) | vars(numpy_twins)
LONGAXIS = dict(vars(lx))
NOISE = 0.1
CALL_SECONDS = 1e-4  # allowed for the ctypes layer
ROUNDS = 3


@dataclass(frozen=True)
class Timing:
    call: str
    input: str
    ours: float
    numpy: float

    @property
    def is_slower(self) -> bool:
        return self.ours > (1 + NOISE) * self.numpy + CALL_SECONDS

    @property
    def times_as_long(self) -> float:
        return self.ours / self.numpy


def _in_longaxis(operand: Any) -> Any:
    """Arrays share their memory, so that both libraries meet the same pages."""
    if isinstance(operand, np.dtype):
        return getattr(lx, operand.name)
    return lx.from_dlpack(operand) if isinstance(operand, np.ndarray) else operand


def _seconds(run: Callable[[], Any]) -> float:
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
        best = Timing(call, str(given), _seconds(ours), _seconds(theirs))
    except (lx.Error, TypeError, ValueError, IndexError, OverflowError):
        return None  # the call does not suit this input
    # A first call pays for fresh pages, so only a wide lead is taken on trust.
    is_clear = 3 * best.ours < best.numpy
    for _ in range(ROUNDS):
        if is_clear:
            break
        # The second of two calls finds its memory in the cache.
        best = replace(best, numpy=min(best.numpy, _seconds(theirs), _seconds(theirs)))
        best = replace(best, ours=min(best.ours, _seconds(ours), _seconds(ours)))
        is_clear = not best.is_slower
    return best


def _timings(names: list[str]) -> Iterator[Timing]:
    by_input: dict[Input, list[str]] = {}
    for operator in (OPERATORS[name] for name in names):
        for given in inputs_for(operator):
            by_input.setdefault(given, []).extend(calls_of(operator))
    for given, calls in by_input.items():
        operands = Operands(given)
        yield from filter(None, (_timing(call, given, operands) for call in calls))


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore")
    timings = list(_timings(names))
    calls = {call for name in names for call in calls_of(OPERATORS[name])}
    if untimed := calls - {timing.call for timing in timings}:
        sys.exit(f"no input suits {', '.join(sorted(untimed))}")
    print(json.dumps([asdict(timing) for timing in timings]))


if __name__ == "__main__":
    main(sys.argv[1:])

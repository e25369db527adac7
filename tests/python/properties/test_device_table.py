"""The whole table on a device, against the CPU."""

import numpy as np
import pytest
from devices import CPU
from dtypes import is_float
from expectations import Computed, assert_matches
from harness import random_call
from memory import to_numpy
from records import RECORDS

# One of each way that kernels share out lines: a long one, narrow, wide, and an axis in the middle.
SHAPES = [(4099,), (701, 3), (17, 130), (5, 70, 3)]


def _results(call, device):
    """Leaves the arguments as it found them."""
    placed = [holder[key] for holder, key in call.inputs()]
    before = [each.memory.copy() for each in placed]
    results = [(to_numpy(x), x.strides) for x in call.run(device)]
    for each, old in zip(placed, before, strict=True):
        each.memory[:] = old
    return results


def _compare(call, device):
    expected = call.expected()
    if isinstance(expected, tuple) and not call.name.startswith("empty"):
        with call.described():
            both = zip(_results(call, device), _results(call, CPU), expected, strict=True)
            for (found, strides), (wanted, cpu_strides), oracle in both:
                if call.record.exact or not is_float(wanted.dtype):
                    # Processors differ in which NaN their arithmetic gives.
                    moved = isinstance(oracle, np.ndarray)
                    assert_matches(found, wanted if moved else Computed(wanted))
                assert call.name == "to_device" or strides == cpu_strides
    call.check(device)


@pytest.mark.parametrize("name", RECORDS)
def test_a_few_small_cases_agree_with_the_cpu(draw, cuda, name):
    """Few enough for the race checkers."""
    for shape in SHAPES:
        _compare(random_call(draw, name, shape, layout=draw.choice(["row_major", None])), cuda)


@pytest.mark.parametrize("name", RECORDS)
def test_every_dtype_agrees_with_the_cpu(draw, cuda, name):
    for dtype in RECORDS[name].dtypes:
        for layout in ("row_major", None):
            _compare(random_call(draw, name, dtype=dtype, layout=layout), cuda)

"""A call gives some result or an error, though another process rewrites its mapped input."""

import os
import subprocess
import sys

import numpy as np
import pytest

# Enough that a sort or a selection reads its input more than once.
SIZE = int(os.environ.get("LONGAXIS_CHUNK_BYTES", 2 << 20)) // 8 + 3000

WRITER = """
import os, sys, numpy as np
positions, parent = np.load(sys.argv[1], "r+"), os.getppid()
size, random = positions.size, np.random.default_rng(1)
states = [random.integers(low, high, size) for low, high in [(0, size), (0, 3), (size - 9, size)]]
states += [np.full(size, 7), np.arange(size), -1 - np.arange(size)]
print(flush=True)
while os.getppid() == parent:
    positions[:] = states[random.integers(len(states))]
"""

READER = """
import sys, longaxis as lx
p = lx.load(sys.argv[1], "r")
bytes_of_p = lx.load_raw(sys.argv[1], lx.bool, p.shape, offset=128, mmap="r")
x = lx.arange(p.size)
lx.set_memory_limit(2**28)
for call in sys.argv[2:]:
    for _ in range(12):
        lx.full(p.shape, 2**62)  # what the next result's block holds until it is written
        try:
            eval(call)
        except lx.Error as error:
            assert error.status != lx.Status.INTERNAL_ERROR, (call, error)
"""

CALLS = {
    "insert": ["lx.insert(x, p, 0)", "lx.insert(x, p, x)"],
    "delete": ["lx.delete(x, p)", "lx.delete(x, p[1:])"],
    "indices": ["lx.take(x, p)", "lx.scatter_add(x, p, 1)", "lx.searchsorted(x, x, sorter=p)"],
    "counts": ["lx.bincount(p)", "lx.histogram(p, 10)", "lx.unique_all(p)", "lx.isin(x, p)"],
    "repeats": ["lx.repeat(x[:1000], p[:1000])", "lx.choice(x, (1000,), weights=p)"],
    "order": ["lx.argsort(p)", "lx.topk(p, 9)", "lx.topk_mask(p, 2000)", "lx.median(p)"],
    "groups": [
        "lx.reduce_by(x, p, 'sum')",
        "lx.reduce_by(x, p, 'max', 3)",
        "lx.reduce_segments(x, p, 'mean')",
        "lx.add_ranges(x, p[:999], p[-999:])",
        "lx.run_lengths(p)",
    ],
    "ranks": ["lx.rank(p)", "lx.rank(bytes_of_p)"],
    "masks": ["lx.nonzero(p)", "x[bytes_of_p]", "lx.mask_assign(x, bytes_of_p, 1)"],
}


FLIPPER = """
import os, sys, numpy as np
values, parent = np.load(sys.argv[1], "r+"), os.getppid()
print(flush=True)
while os.getppid() == parent:
    for value in [0, -1, 0, 2**40] * 100:
        values[0] = value
"""

BOUNDS_READER = """
import sys, longaxis as lx
p, x = lx.load(sys.argv[1], "r"), lx.arange(100)
lx.set_memory_limit(2**28)
for _ in range(3000):
    try:
        eval(sys.argv[2])
    except lx.Error as error:
        assert error.status != lx.Status.INTERNAL_ERROR, error
"""


def read_while_written(path, writing, reading, calls):
    with subprocess.Popen([sys.executable, "-c", writing, path], stdout=subprocess.PIPE) as writer:
        try:
            assert writer.stdout.readline() == b"\n"
            reader = [sys.executable, "-B", "-c", reading, path, *calls]
            subprocess.run(reader, check=True, timeout=240)
        finally:
            writer.kill()


@pytest.mark.parametrize("kind", CALLS)
def test_valid_values_that_change_meanwhile_crash_nothing(folder, kind):
    path = folder / "positions.npy"
    np.save(path, np.arange(SIZE))
    read_while_written(path, WRITER, READER, CALLS[kind])


@pytest.mark.parametrize(
    "call", ["lx.bincount(p)", "lx.unique_counts(p)", "lx.histogram(p, 3)", "lx.quantile(x, p)"]
)
def test_a_value_that_changes_between_the_passes_for_its_bounds_crashes_nothing(folder, call):
    path = folder / "value.npy"
    np.save(path, np.zeros(1, np.int64))
    read_while_written(path, FLIPPER, BOUNDS_READER, [call])


@pytest.mark.parametrize("size", [5, 1000])
def test_an_extreme_that_vanishes_meanwhile_has_a_place_in_its_line(folder, size):
    path = folder / "values.npy"
    np.save(path, np.zeros(size, np.int64))
    read_while_written(path, FLIPPER, BOUNDS_READER, ["range(p.size)[lx.argmax(p).item()]"])

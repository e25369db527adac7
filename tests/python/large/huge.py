"""Fills and inspects huge arrays with NumPy, so that no check relies on the code that it checks."""

import contextlib
import ctypes
import math
import mmap
import os
import re
import weakref
from pathlib import Path

import longaxis as lx
import numpy as np
from longaxis._library import ask, library

# A lower edge is for trying a case out. It proves nothing about 64-bit sizes.
EDGE = 2 ** int(os.environ.get("LONGAXIS_TEST_EDGE_BITS", "32"))
N = EDGE + 9
PERIOD = 251  # a prime, so that an offset cut to any number of bits reads another value
POISON = 0xFD  # not a value of the periodic fill
SEAMS = [2**16, 2**24, 2**30, 2**31, 2**32]
BLOCK = 2**20
MAP_FIXED = 0x10


def host(x):
    """A NumPy view of a row-major array, which it keeps alive."""
    address = ask(ctypes.c_void_p, library.lx_data, x.handle).value
    memory = (ctypes.c_char * (x.size * x.itemsize)).from_address(address)
    memory.owner = x
    return np.frombuffer(memory, x.dtype.name).reshape(x.shape)


def filled(shape, value, dtype=lx.uint8):
    x = lx.empty(shape, dtype)
    host(x).fill(value)
    return x


def poisoned(shape, dtype=lx.uint8):
    """An `out` in which an element that was never written shows."""
    x = lx.empty(shape, dtype)
    host(x).reshape(-1).view(np.uint8).fill(POISON)
    return x


def cycle(start=0):
    """One period of the fill, from a position on."""
    return ((start + np.arange(PERIOD)) % PERIOD).astype(np.uint8)


def _blocks(flat, period):
    block = np.tile(np.asarray(period, flat.dtype), max(1, BLOCK // len(period)))
    for start in range(0, flat.size, block.size):
        part = flat[start : start + block.size]
        yield start, part, block[: part.size]


def repeating(shape, period, dtype=lx.uint8):
    x = lx.empty(shape, dtype)
    for _, part, wanted in _blocks(host(x).reshape(-1), period):
        part[:] = wanted
    return x


def echoing(shape, period):
    """An input that repeats a NumPy vector, and takes next to no memory. Writing to it crashes.

    It is one small file mapped again and again, so every element still has an address of its own.
    """
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    libc.mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64)
    libc.munmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t)
    unit = np.tile(period, 2**16 // period.itemsize)
    count = int(np.prod(shape))
    size = math.ceil(count / unit.size) * unit.nbytes
    start = libc.mmap(None, size, 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    with open(os.memfd_create("period"), "wb") as file:
        unit.tofile(file)
        flags = mmap.MAP_SHARED | MAP_FIXED | mmap.MAP_POPULATE
        for place in range(start, start + size, unit.nbytes):
            assert libc.mmap(place, unit.nbytes, mmap.PROT_READ, flags, file.fileno(), 0) == place
    memory = (ctypes.c_char * size).from_address(start)
    weakref.finalize(memory, libc.munmap, start, size)
    return lx.from_dlpack(np.frombuffer(memory, period.dtype, count).reshape(shape))


def periodic(shape):
    return repeating(shape, cycle())


def periodic_sum(count):
    """The sum of the first `count` elements of the fill. It takes an int64 array too."""
    rest = count % PERIOD
    return count // PERIOD * (PERIOD * (PERIOD - 1) // 2) + rest * (rest - 1) // 2


def assert_repeats(x, period):
    """Checks every element."""
    flat = (host(x) if isinstance(x, lx.Array) else x).reshape(-1)
    for start, part, wanted in _blocks(flat, period):
        if not np.array_equal(part, wanted):
            at = int(np.argmax(part != wanted))
            raise AssertionError(f"element {start + at} is {part[at]}, not {wanted[at]}")


def probes(size):
    """The head, the tail, both sides of each seam, and a sample of the rest."""
    near = [np.arange(centre - 300, centre + 300) for centre in (0, *SEAMS, size)]
    positions = np.concatenate([*near, np.arange(0, size, 65_521)])
    return positions[(positions >= 0) & (positions < size)]


def assert_follows(x, formula):
    """Checks the probes against a function of their flat positions."""
    flat = host(x).reshape(-1)
    positions = probes(flat.size)
    wrong = positions[flat[positions] != formula(positions)][:5]
    assert wrong.size == 0, f"elements {wrong} are {flat[wrong]}, not {formula(wrong)}"


def _resident(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) << 10


@contextlib.contextmanager
def scratch_below(allowance):
    """Bounds both what the library counts and what the kernel sees."""
    limit = lx.memory_limit()
    lx.set_memory_limit(lx.live_bytes() + allowance)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _resident("VmHWM")
    try:
        yield
    finally:
        lx.set_memory_limit(limit)
    assert _resident("VmHWM") - before < allowance

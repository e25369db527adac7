"""Sizes of the large device cases, and checks that download only small windows of a result.

LONGAXIS_TEST_EDGE_BITS=20 tries the cases out around 2^20 in place of 2^32.
"""

import contextlib
import os
from ctypes import c_bool, c_void_p

import longaxis as lx
import numpy as np
from longaxis._library import ask, library
from longaxis._values import dims, to_c_device

CUDA = lx.Device("cuda")
SIDE = 2 ** (int(os.environ.get("LONGAXIS_TEST_EDGE_BITS", "32")) // 2)
EDGE = SIDE**2
HALF = EDGE // 2
# A thirty-second lies past the edge, so that whole blocks and pieces start there.
ROWS, COLUMNS = SIDE + SIDE // 32 + 1, SIDE + 2
N = ROWS * COLUMNS
PERIOD = 251  # a prime, so that an offset cut to any number of bits reads another value
FAR = [7, HALF - 1, HALF, EDGE - 1, EDGE, N - 2]
REACH = 600


def periodic_sum(count):
    """The sum of i mod 251 for i below `count`."""
    rest = count % PERIOD
    return count // PERIOD * (PERIOD * (PERIOD - 1) // 2) + rest * (rest - 1) // 2


def blank(shape, dtype=lx.uint8):
    """An `out` that cannot hold an earlier case's answer, as a reused block could."""
    return lx.zeros(shape, dtype, device=CUDA)


def vector(values):
    return lx.to_device(lx.asarray(values), CUDA)


def download(x):
    return np.frombuffer(x.tobytes(), x.dtype.name).reshape(x.shape)


def as_mask(x):
    """The bytes of x as bools, at no cost. x must outlive the result."""
    data = ask(c_void_p, library.lx_data, x.handle)
    layout = lx.bool.value, dims(x.shape), None, to_c_device(x.device)
    return lx.Array(ask(c_void_p, library.lx_wrap, data, *layout, c_bool(True), None, None))


@contextlib.contextmanager
def planted(x, positions, values):
    """Changes a few elements of the shared periodic input, and then puts them back."""
    try:
        for position, value in zip(positions, values, strict=True):
            x[position] = value
        yield
    finally:
        for position in positions:
            x[position] = position % PERIOD


def windows(size, *centres):
    """The head, the tail, both sides of 2^31 and 2^32, and some places between."""
    for centre in (0, HALF, EDGE, size, *range(size // 61, size, size // 61), *centres):
        yield max(centre - REACH, 0), min(centre + REACH, size)


def assert_follows(x, formula, *centres):
    """Checks the windows of a row-major array against a function of their flat positions."""
    assert x.device == CUDA and x.size > EDGE
    flat = lx.reshape(x, -1, copy=False)
    for start, stop in windows(x.size, *centres):
        positions = np.arange(start, stop)
        found, wanted = download(flat[start:stop]), formula(positions)
        wrong = np.flatnonzero(found != wanted)[:5]
        assert wrong.size == 0, f"elements {start + wrong} are {found[wrong]}, not {wanted[wrong]}"

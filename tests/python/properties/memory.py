"""Puts NumPy data into memory of a chosen layout, which the library then adopts."""

import ctypes

import longaxis as lx
import numpy as np
from dtypes import BOOL, TO_LONGAXIS, TO_NUMPY, bits
from longaxis._library import ask, library
from longaxis._values import dims, to_c_device

LAYOUTS = ["row_major", "column_major", "permuted", "stepped", "reversed", "unaligned"]
POISON = 0xA5


def to_longaxis(x):
    """A row-major copy in the library's own memory."""
    return lx.from_buffer(x.tobytes(), TO_LONGAXIS[x.dtype], x.shape)


def canonical(x):
    """A copy in which a true bool is 1."""
    return np.asarray(bits(x) != 0) if x.dtype == BOOL else x.copy()


def to_numpy(x):
    return canonical(np.frombuffer(x.tobytes(), TO_NUMPY[x.dtype]).reshape(x.shape))


def address(x):
    return ask(ctypes.c_void_p, library.lx_data, x.handle).value


def handle_bytes():
    """What the budget counts for a handle alone."""
    x = lx.zeros(())
    before, _view = lx.live_bytes(), lx.detach(x)
    return lx.live_bytes() - before


def wrap_at(start, device, view, read_only=False):
    """Adopts the memory at an address, with the dtype, shape and strides of a NumPy array."""
    strides = (ctypes.c_int64 * view.ndim)(*(stride // view.itemsize for stride in view.strides))
    data, dtype = ctypes.c_void_p(start), TO_LONGAXIS[view.dtype].value
    flag = ctypes.c_bool(read_only)
    arguments = data, dtype, dims(view.shape), strides, to_c_device(device), flag, None, None
    return lx.Array(ask(ctypes.c_void_p, library.lx_wrap, *arguments))


def wrap(view, read_only=False):
    """Shares a NumPy array's memory, which lives as long as the result, but not its views."""
    x = wrap_at(view.ctypes.data, lx.Device(), view, read_only)
    x.owner = view
    return x


class Layout:
    """Byte strides for an array like x, which keep its zero strides."""

    def __init__(self, draw, x, name):
        self.shape, self.dtype = x.shape, x.dtype
        fastest_first = list(range(x.ndim))[:: 1 if name == "column_major" else -1]
        if name == "permuted" or (name != "row_major" and draw.chance(0.15)):
            draw.shuffle(fastest_first)
        self.strides, self.size = [0] * x.ndim, x.itemsize
        self.first = draw.randrange(1, max(x.itemsize, 2)) if name == "unaligned" else 0
        shift = self.first
        for axis in fastest_first:
            extent = max(x.shape[axis], 1)
            if x.strides[axis] == 0 and x.size and extent > 1:
                continue
            stride = self.size * (draw.randint(1, 3) if name == "stepped" and extent > 1 else 1)
            self.size = stride * extent
            if draw.chance({"reversed": 0.75, "stepped": 0.2}.get(name, 0)):
                self.first += stride * (extent - 1)
                stride = -stride
            self.strides[axis] = stride
        self.size += shift

    def view(self, memory, start=0):
        return np.ndarray(self.shape, self.dtype, memory, start + self.first, self.strides)


class Placed:
    """An array in poisoned memory. With no margin, a sanitizer sees a read past its end."""

    def __init__(self, layout, margin=0, memory=None, start=0):
        if memory is None:
            memory, start = np.full(layout.size + 2 * margin, POISON, np.uint8), margin
        self.layout, self.memory, self.start = layout, memory, start
        self.view = layout.view(memory, start)
        self.array = wrap(self.view)

    def fill(self, draw, x):
        raw = bits(x)
        if x.dtype == BOOL and draw.chance():
            raw = raw * draw.numpy.choice(np.array([1, 2, 0x80, 0xFE, 0xFF], np.uint8), x.shape)
        bits(self.view)[...] = raw
        return self

    def changed_only_its_elements(self, before):
        expected = before.copy()
        bits(self.layout.view(expected, self.start))[...] = bits(self.view)
        return np.array_equal(expected, self.memory)


def place(draw, x, layout=None, margin=0):
    return Placed(Layout(draw, x, layout or draw.choice(LAYOUTS)), margin).fill(draw, x)

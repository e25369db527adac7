"""The device under test, and how placed arrays get there and back."""

import os
from ctypes import c_int64, c_void_p

import longaxis as lx
import numpy as np
from longaxis._library import check, library
from memory import address, to_longaxis, wrap_at

CPU, CUDA = lx.Device("cpu"), lx.Device("cuda")
TEST_DEVICE = lx.Device(os.environ.get("LONGAXIS_TEST_DEVICE") or "cpu")


def on_device(x):
    return lx.to_device(to_longaxis(np.asarray(x)), TEST_DEVICE)


def _transfer(function, twin, memory):
    check(function(twin.handle, 0, c_int64(0), c_int64(memory.size), c_void_p(memory.ctypes.data)))


class Mirror:
    """Twins on a device of placed arrays' raw memory, so layout, overlap and poison carry over."""

    def __init__(self, device):
        self.device, self._twins = device, {}

    def array(self, placed):
        if self.device == CPU:
            return placed.array
        memory = placed.memory
        if id(memory) not in self._twins:
            twin = lx.empty(memory.shape, lx.uint8, device=self.device)
            _transfer(library.lx_write, twin, memory)
            self._twins[id(memory)] = twin, memory
        twin, _ = self._twins[id(memory)]
        start = address(twin) + placed.start + placed.layout.first
        x = wrap_at(start, self.device, placed.view, placed.array.read_only)
        x.owner = twin
        return x

    def copy_back(self):
        for twin, memory in self._twins.values():
            _transfer(library.lx_read, twin, memory)

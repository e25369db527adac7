"""The emulated runtime, as a host program that uses CUDA beside us would call it."""

import contextlib
import ctypes
import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from ctypes import byref, c_int, c_int64, c_size_t, c_void_p
from typing import Any

import numpy as np

# The values of tests/emulated/include/cuda_runtime.h.
INVALID_VALUE, NON_BLOCKING, TO_DEVICE, TO_HOST = 1, 0, 0, 1
LEGACY_STREAM, PER_THREAD_STREAM = 1, 2


def _function(name: str, result_type: type = c_int) -> Any:
    find = ctypes.CDLL(os.environ["LONGAXIS_CUDA_PLUGIN"]).lx_emulated_entry_point
    find.restype = c_void_p
    return ctypes.CFUNCTYPE(result_type)(find(name.encode()))


def _call(name: str, *arguments: Any) -> None:
    assert _function(name)(*arguments) == 0, f"{name} failed"


class Emulator:
    def __init__(self) -> None:
        self._buffers: list[np.ndarray] = []

    def new_stream(self) -> int:
        stream = c_void_p()
        _call("cudaStreamCreateWithFlags", byref(stream), NON_BLOCKING)
        return stream.value

    def destroy(self, stream: int) -> None:
        _call("cudaStreamDestroy", c_void_p(stream))

    def synchronize(self, stream: int | None = None) -> None:
        """Waits for one stream, or with none for the whole device."""
        if stream is None:
            _call("cudaDeviceSynchronize")
        else:
            _call("cudaStreamSynchronize", c_void_p(stream))

    def queue_read(self, stream: int, data: int, count: int) -> np.ndarray:
        """The int64 vector that the stream will fill when it gets that far."""
        values = np.full(count, -1, np.int64)
        self._queue_copy(stream, values.ctypes.data, data, values, TO_HOST)
        return values

    def queue_write(self, stream: int, data: int, values: np.ndarray) -> None:
        self._queue_copy(stream, data, values.ctypes.data, values, TO_DEVICE)

    def _queue_copy(self, stream: int, to: int, source: int, buffer: np.ndarray, kind: int) -> None:
        self._buffers.append(buffer)
        arguments = c_void_p(to), c_void_p(source), c_size_t(buffer.nbytes), kind, c_void_p(stream)
        _call("cudaMemcpyAsync", *arguments)

    def reserved_bytes(self) -> int:
        """What our pool withholds from the host program, whether in use or idle."""
        free, total = c_size_t(), c_size_t()
        _call("cudaMemGetInfo", byref(free), byref(total))
        return total.value - free.value

    @contextlib.contextmanager
    def failing(self, function: str, error: int, spared_calls: int = 0) -> Iterator[None]:
        """Makes a function of CUDA or cuBLAS fail, and checks that it is called."""
        inject = _function("inject_fault", c_int64)
        inject(function.encode(), error, c_int64(spared_calls))
        try:
            yield
        finally:
            strikes = inject(b"", 0, c_int64(0))
        assert strikes > 0, f"no call of {function} failed"


def run_afresh(function: Callable[..., None], *arguments: Any) -> None:
    """Calls it in a new process, where the device has not been used yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        process.submit(function, *arguments).result()

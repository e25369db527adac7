"""A ctypes layer over the longaxis C ABI, for tests and benchmarks. It computes nothing itself."""

from . import _operators
from ._array import Array, asarray, from_buffer
from ._devices import DeviceDescription, describe_device, device_count, synchronize
from ._dlpack import from_dlpack
from ._files import (
    create_file,
    flush,
    load,
    load_all,
    load_raw,
    save,
    save_all,
    set_spill_directory,
)
from ._library import Error, Status
from ._operators import *  # noqa: F403
from ._runtime import (
    live_bytes,
    memory_limit,
    no_grad,
    operators,
    progress,
    seed,
    set_memory_limit,
    set_threads,
    simd_target,
    spilled_bytes,
    threads,
    version,
)
from ._types import Device, DType

bool = DType.bool
int8, int16, int32, int64 = DType.int8, DType.int16, DType.int32, DType.int64
uint8, uint16, uint32, uint64 = DType.uint8, DType.uint16, DType.uint32, DType.uint64
float16, bfloat16, float32, float64 = DType.float16, DType.bfloat16, DType.float32, DType.float64


def nonzero(x: Array, out: Array | None = None) -> tuple[Array, ...]:  # type: ignore[no-redef]
    """The rows of the operator's result, since the array API standard wants a tuple."""
    rows = _operators.nonzero(x, out)
    return tuple(rows[axis] for axis in range(x.ndim))

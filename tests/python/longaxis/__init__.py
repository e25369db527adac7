"""A ctypes layer over the longaxis C ABI, for tests and benchmarks. It computes nothing itself."""

import math

from . import _operators, linalg
from ._array import Array
from ._conversion import asarray, from_buffer
from ._devices import DeviceDescription, describe_device, device_count, synchronize
from ._dlpack import from_dlpack
from ._dtypes import *  # noqa: F403
from ._files import (
    Member,
    create_file,
    decoded_chunks,
    flush,
    load,
    load_all,
    load_labels,
    load_metadata,
    load_raw,
    members,
    save,
    save_all,
    set_spill_directory,
    spill_directory,
)
from ._inspection import (
    NamespaceInfo,
    broadcast_shapes,
    can_cast,
    finfo,
    iinfo,
    isdtype,
    result_type,
)
from ._library import Error, Status
from ._missing import Missing, missing, with_missing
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
from ._standard import *  # type: ignore[assignment]  # noqa: F403
from ._types import Device

e, pi, inf, nan = math.e, math.pi, math.inf, math.nan
newaxis = None
__array_api_version__ = "2025.12"
__array_namespace_info__ = NamespaceInfo

"""Says which device is under test, and whether its matrix products have cuBLAS."""

import re
import sys
from pathlib import Path

import longaxis as lx

CUDA = lx.Device("cuda")


def is_emulated() -> bool:
    return lx.describe_device(CUDA).name == "emulated device"


def cublas_status() -> str:
    """To be asked before a peer is imported, which would load cuBLAS for itself."""
    if is_emulated():
        return "cuBLAS is a stand-in"
    square = lx.ones((64, 64), lx.float32, device=CUDA)
    lx.evaluate(square @ square)
    if mapped := re.search(r"/.*/libcublas\.so.*", Path("/proc/self/maps").read_text()):
        return f"cuBLAS loaded, from {mapped[0]}"
    return "cuBLAS did NOT load, so our own kernels take every product"


def describe() -> str:
    try:
        return f"longaxis {lx.version()} on {lx.describe_device(CUDA).name}; {cublas_status()}"
    except lx.Error as error:
        sys.exit(str(error))


if __name__ == "__main__":
    print(describe())

"""A refusal by cuBLAS, or an error that an earlier call left behind, costs no result."""

import longaxis as lx
import numpy as np
import pytest
from devices import CUDA
from emulator import INVALID_VALUE, Emulator, run_afresh
from expectations import assert_matches, refused

CUBLAS_STATUSES = {
    "not_initialized": 1,
    "alloc_failed": 3,
    "invalid_value": 7,
    "arch_mismatch": 8,
    "execution_failed": 13,
    "internal_error": 14,
    "not_supported": 15,
}


def _check_product(length: int, dtype: type = np.float32) -> None:
    """Of small whole numbers, so that every grouping of the sums is exact."""
    a, b = np.random.default_rng(length).integers(-3, 4, (2, 16, length))
    left, right = (lx.to_device(lx.from_dlpack(x.astype(dtype)), CUDA) for x in (a, b))
    assert_matches(left @ right.T, (a @ b.T).astype(dtype))


def _check_sort() -> None:
    """Too long for one block, so that CUB gets it."""
    descending = lx.arange(100_000, device=CUDA)[::-1]
    assert_matches(lx.sort(descending), np.arange(100_000))


@pytest.mark.parametrize("status", CUBLAS_STATUSES)
def test_our_kernels_take_a_product_that_cublas_refuses(emulator: Emulator, status: str) -> None:
    with emulator.failing("cublasGemm", CUBLAS_STATUSES[status]):
        _check_product(20, np.float64)


@pytest.mark.parametrize("spared_calls", [0, 1])
def test_a_long_product_may_be_refused_part_way(emulator: Emulator, spared_calls: int) -> None:
    with emulator.failing("cublasGemm", CUBLAS_STATUSES["alloc_failed"], spared_calls):
        _check_product(20_001)


def _refuse_a_handle(function: str) -> None:
    emulator = Emulator()
    # That the product is refused in the end shows that cuBLAS had started by then.
    for failing in (function, "cublasGemm"):
        with emulator.failing(failing, CUBLAS_STATUSES["alloc_failed"]):
            _check_product(20, np.float64)


@pytest.mark.usefixtures("emulator")
@pytest.mark.parametrize("function", ["cublasCreate", "cublasSetStream", "cublasSetMathMode"])
def test_cublas_is_asked_again_after_it_has_failed_to_start(function: str) -> None:
    run_afresh(_refuse_a_handle, function)


@pytest.mark.parametrize("function", ["cudaFreeAsync", "cudaMemPoolSetAttribute", "cudaSetDevice"])
def test_a_sort_is_not_blamed_for_an_error_that_was_ignored(
    emulator: Emulator, function: str
) -> None:
    with emulator.failing(function, INVALID_VALUE):
        _check_sort()


def test_a_sort_is_not_blamed_for_an_error_that_was_reported(cuda: lx.Device) -> None:
    with refused(lx.Status.OUT_OF_MEMORY, "cuda:0"):
        lx.empty((2 * lx.describe_device(cuda).total,), lx.uint8, device=cuda)
    _check_sort()

// What we use of cublas_api.h, which a build therefore does not need.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace lx::cuda::cublas {

inline constexpr const char* library_name = "libcublas.so.13";

using Handle = struct Context*;

// NOLINTBEGIN(performance-enum-size): these are C's enums.
enum class Result : int { success = 0, invalid_value = 7, unsupported = 15 };
enum class Form : int { as_stored = 0, transposed = 1 };
enum class Type : int { float32 = 0, float64 = 1, float16 = 2, bfloat16 = 14 };
/// Neither lets float32 be rounded to TF32.
enum class Compute : int { float32 = 68, float64 = 70 };
enum class Algorithm : int { by_default = -1 };
enum class Math : int { by_default = 0, no_reduced_precision_reduction = 16 };
// NOLINTEND(performance-enum-size)

/// cublasCreate_v2
using Create = Result(Handle* handle);
/// cublasSetStream_v2
using SetStream = Result(Handle handle, cudaStream_t stream);
/// cublasSetMathMode
using SetMathMode = Result(Handle handle, Math mode);
/// cublasGemmStridedBatchedEx_64
using Gemm = Result(Handle handle, Form a_form, Form b_form, int64_t m, int64_t n, int64_t k,
                    const void* alpha, const void* a, Type a_type, int64_t a_pitch,
                    long long a_stride, const void* b, Type b_type, int64_t b_pitch,
                    long long b_stride, const void* beta, void* c, Type c_type, int64_t c_pitch,
                    long long c_stride, int64_t count, Compute compute, Algorithm algorithm);

}  // namespace lx::cuda::cublas

// Stands in for libcublas. It refuses what cuBLAS documents that it refuses, and also matrices that
// leave the device's memory. The linker sends the plug-in's dlopen and dlsym here.
#include "cuda/cublas.h"

#include <map>
#include <string_view>

#include "array/dtype.h"
#include "runtime.h"

namespace lx::cuda::cublas {

struct Context {
  cudaStream_t stream = nullptr;
};

namespace {

DType dtype_of(Type type) {
  if (type == Type::float16) return DType::float16;
  if (type == Type::bfloat16) return DType::bfloat16;
  return type == Type::float32 ? DType::float32 : DType::float64;
}

/// Column-major matrices, as they are after `form`.
struct Stack {
  const void* data;
  DType dtype;
  Form form;
  int64_t rows;
  int64_t columns;
  int64_t pitch;
  int64_t stride;

  int64_t offset(int64_t matrix, int64_t row, int64_t column) const {
    return matrix * stride +
           (form == Form::as_stored ? row + column * pitch : column + row * pitch);
  }

  bool is_valid(cudaStream_t stream, int64_t count) const {
    const int64_t item = item_bytes(dtype);
    return rows > 0 && columns > 0 && pitch >= (form == Form::as_stored ? rows : columns) &&
           stride >= 0 && reinterpret_cast<intptr_t>(data) % item == 0 &&
           emulated::holds(stream, data, (offset(count - 1, rows - 1, columns - 1) + 1) * item);
  }
};

template <class T, class Sum = decltype(widen(T{}))>
void multiply(const Stack& a, const Stack& b, const Stack& c, int64_t count, Sum alpha) {
  const auto* left = static_cast<const T*>(a.data);
  const auto* right = static_cast<const T*>(b.data);
  for (int64_t index = 0; index < count * c.rows * c.columns; ++index) {
    const int64_t i = index % c.rows;
    const int64_t j = index / c.rows % c.columns;
    const int64_t matrix = index / c.rows / c.columns;
    Sum sum = 0;
    for (int64_t k = 0; k < a.columns; ++k)
      sum += widen(left[a.offset(matrix, i, k)]) * widen(right[b.offset(matrix, k, j)]);
    with_type(c.dtype, [&]<class Out>(Out) {
      static_cast<Out*>(const_cast<void*>(c.data))[c.offset(matrix, i, j)] = cast<Out>(alpha * sum);
    });
  }
}

Result gemm(Handle handle, Form a_form, Form b_form, int64_t m, int64_t n, int64_t k,
            const void* alpha, const void* a, Type a_type, int64_t a_pitch, long long a_stride,
            const void* b, Type b_type, int64_t b_pitch, long long b_stride, const void* beta,
            void* c, Type c_type, int64_t c_pitch, long long c_stride, int64_t count,
            Compute compute, Algorithm /*algorithm*/) {
  if (const int error = emulated::injected_fault("cublasGemm")) return Result{error};
  const Stack left{a, dtype_of(a_type), a_form, m, k, a_pitch, a_stride};
  const Stack right{b, dtype_of(b_type), b_form, k, n, b_pitch, b_stride};
  const Stack out{c, dtype_of(c_type), Form::as_stored, m, n, c_pitch, c_stride};
  if (a_type != b_type || (c_type != a_type && out.dtype != unhalved(left.dtype)) ||
      (compute == Compute::float64) != (a_type == Type::float64)) {
    return Result::unsupported;
  }
  for (const Stack& each : {left, right, out}) {
    if (!handle->stream || count < 1 || !each.is_valid(handle->stream, count))
      return Result::invalid_value;
  }
  return with_type(left.dtype, [&]<class T>(T) {
    if constexpr (Floating<T>) {
      using Sum = decltype(widen(T{}));
      const Sum scale = *static_cast<const Sum*>(alpha);
      const auto work = [=] { multiply<T>(left, right, out, count, scale); };
      if (*static_cast<const Sum*>(beta) == 0 &&
          emulated::enqueue(handle->stream, work) == cudaSuccess) {
        return Result::success;
      }
    }
    return Result::unsupported;
  });
}

Result create(Handle* handle) {
  if (const int error = emulated::injected_fault("cublasCreate")) return Result{error};
  *handle = new Context;
  return Result::success;
}

Result set_stream(Handle handle, cudaStream_t stream) {
  if (const int error = emulated::injected_fault("cublasSetStream")) return Result{error};
  handle->stream = stream;
  return Result::success;
}

Result set_math_mode(Handle /*handle*/, Math mode) {
  if (const int error = emulated::injected_fault("cublasSetMathMode")) return Result{error};
  const bool known = mode == Math::by_default || mode == Math::no_reduced_precision_reduction;
  return known ? Result::success : Result::invalid_value;
}

template <class Function>
void* address(Function* function) {
  return reinterpret_cast<void*>(function);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): these are the linker's names.
extern "C" void* __wrap_dlopen(const char* name, int /*flags*/) {
  static char library;
  return name == std::string_view(library_name) ? &library : nullptr;
}

extern "C" void* __wrap_dlsym(void* /*library*/, const char* name) {
  std::map<std::string_view, void*> functions{
      {"cublasCreate_v2", address<Create>(create)},
      {"cublasSetStream_v2", address<SetStream>(set_stream)},
      {"cublasSetMathMode", address<SetMathMode>(set_math_mode)},
      {"cublasGemmStridedBatchedEx_64", address<Gemm>(gemm)}};
  return functions[name];
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace lx::cuda::cublas

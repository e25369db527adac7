#include "cuda/blas.h"

#include <dlfcn.h>

#include <map>
#include <mutex>

#include "cuda/cublas.h"
#include "math/layout.h"
#include "runtime/once.h"

namespace lx::cuda::blas {
namespace {

template <class Function>
Function* find(void* library, const char* name) {
  return library ? reinterpret_cast<Function*>(dlsym(library, name)) : nullptr;
}

struct Library {
  void* file = dlopen(cublas::library_name, RTLD_NOW | RTLD_LOCAL);
  cublas::Create* create = find<cublas::Create>(file, "cublasCreate_v2");
  cublas::SetStream* set_stream = find<cublas::SetStream>(file, "cublasSetStream_v2");
  cublas::SetMathMode* set_math_mode = find<cublas::SetMathMode>(file, "cublasSetMathMode");
  cublas::Gemm* gemm = find<cublas::Gemm>(file, "cublasGemmStridedBatchedEx_64");

  /// A handle belongs to one device, and serves one thread at a time.
  std::mutex mutex;
  std::map<int, cublas::Handle> handles;

  /// Null if cuBLAS refuses. That may be for a passing lack of memory, so the next call asks again.
  cublas::Handle handle_for(const Gpu& gpu) {
    constexpr auto success = cublas::Result::success;
    cublas::Handle& handle = handles[gpu.index()];
    if (!handle && create(&handle) != success) handle = nullptr;
    const bool ready =
        handle && set_stream(handle, gpu.stream()) == success &&
        set_math_mode(handle, cublas::Math::no_reduced_precision_reduction) == success;
    return ready ? handle : nullptr;
  }
};

Library open_library() { return {}; }

cublas::Type type_of(DType dtype) {
  if (dtype == DType::float16) return cublas::Type::float16;
  if (dtype == DType::bfloat16) return cublas::Type::bfloat16;
  return dtype == DType::float32 ? cublas::Type::float32 : cublas::Type::float64;
}

cublas::Form form(bool transposed) {
  return transposed ? cublas::Form::transposed : cublas::Form::as_stored;
}

}  // namespace

std::optional<Matrices> Matrices::of(const Array& x, const Dims& stack_axes, const Dims& own_axes,
                                     const Dims& inner_axes) {
  const int64_t item = x.item_bytes();
  const Layout stack(x, stack_axes);
  const Layout lines(x, own_axes);
  const Layout positions(x, inner_axes);
  const bool across = positions.size() > 1 && positions.step() != item;
  const Layout& fast = across ? lines : positions;
  const Layout& slow = across ? positions : lines;
  const int64_t pitch = slow.size() == 1 ? fast.size() : slow.step() / item;
  const bool even = stack.is_even() && fast.is_even() && slow.is_even();
  if (!even || (fast.size() > 1 && fast.step() != item) || pitch < fast.size() ||
      stack.step() < 0 || reinterpret_cast<intptr_t>(x.data()) % item != 0) {
    return std::nullopt;
  }
  return Matrices{x.data(), x.dtype(), lines.size(),       positions.size(),
                  across,   pitch,     stack.step() / item};
}

Matrices Matrices::runs(int64_t matrix, Span some_lines, Span first) const {
  const int64_t line_step = across ? 1 : pitch;
  const int64_t position_step = across ? pitch : 1;
  Matrices part = *this;
  part.data += (matrix * stride + some_lines.first * line_step + first.first * position_step) *
               item_bytes(dtype);
  part.lines = some_lines.count;
  part.length = first.count;
  part.stride = first.count * position_step;
  return part;
}

bool is_installed() {
  const Library& library = once<open_library>();
  return library.create && library.set_stream && library.set_math_mode && library.gemm;
}

bool multiply(const Gpu& gpu, int64_t count, const Matrices& rows, const Matrices& columns,
              const Matrices& out) {
  static constexpr float narrow_scales[] = {0, 1};
  static constexpr double wide_scales[] = {0, 1};
  const bool wide = rows.dtype == DType::float64;
  const auto scale = [&](int value) -> const void* {
    if (wide) return &wide_scales[value];
    return &narrow_scales[value];
  };
  Library& library = once<open_library>();
  const Gpu::Current current(gpu.index());
  const std::lock_guard lock(library.mutex);
  const cublas::Handle handle = library.handle_for(gpu);
  if (!handle) return false;
  // cuBLAS is column-major, so it is asked for the transpose.
  const cublas::Result result = library.gemm(
      handle, form(!columns.across), form(rows.across), columns.lines, rows.lines, rows.length,
      scale(1), columns.data, type_of(columns.dtype), columns.pitch, columns.stride, rows.data,
      type_of(rows.dtype), rows.pitch, rows.stride, scale(0), out.data, type_of(out.dtype),
      out.pitch, out.stride, count, wide ? cublas::Compute::float64 : cublas::Compute::float32,
      cublas::Algorithm::by_default);
  return result == cublas::Result::success;
}

}  // namespace lx::cuda::blas

// Copies and conversions: one read and one write. Where the two sides run different ways, squares
// are turned in shared memory, so that both are touched in whole cache lines.
#include "cuda/backend.h"
#include "cuda/evaluate.h"
#include "cuda/line.cuh"
#include "math/layout.h"

namespace lx::cuda {
namespace {

constexpr int side = 64;

/// Each line of x and of `out` starts a matrix, and runs along its fastest axis.
template <class T>
struct PlainTranspose {
  static constexpr Occupancy occupancy = Occupancy::high;
  static constexpr int lines_at_a_time = block_threads / side;
  static constexpr int in_flight = sizeof(T) == 8 ? 4 : side / lines_at_a_time;

  Operand x;
  Operand out;
  /// In bytes, between the columns of x and between the rows of `out`.
  int64_t x_pitch;
  int64_t out_pitch;
  int64_t rows;
  int64_t columns;

  __device__ void operator()(int64_t item) const {
    __shared__ T square[side][side + 1];  // the padding spreads a column over all banks
    const int64_t band = item / ceil_div(columns, side);
    const int64_t matrix = band / ceil_div(rows, side);
    const int64_t top = band % ceil_div(rows, side) * side;
    const int64_t left = item % ceil_div(columns, side) * side;
    const auto height = static_cast<int>(std::min<int64_t>(rows - top, side));
    const auto width = static_cast<int>(std::min<int64_t>(columns - left, side));
    const int along = thread_index() % side;
    const int own = thread_index() / side;

    if (along < height) {
      T* next = moved(Line<T>(x, matrix).at(top + along), (left + own) * x_pitch);
#pragma unroll 1
      for (int done = 0; done < side; done += in_flight * lines_at_a_time) {
        const int column = own + done;
        T held[in_flight] = {};
#pragma unroll
        for (int i = 0; i < in_flight; ++i, next = moved(next, lines_at_a_time * x_pitch)) {
          if (column + i * lines_at_a_time < width) held[i] = *next;
        }
#pragma unroll
        for (int i = 0; i < in_flight; ++i)
          square[column + i * lines_at_a_time][along] = cast<T>(held[i]);
      }
    }
    __syncthreads();
    if (along < width) {
      T* next = moved(Line<T>(out, matrix).at(left + along), (top + own) * out_pitch);
#pragma unroll 4
      for (int row = own; row < height; row += lines_at_a_time) {
        *next = square[along][row];
        next = moved(next, lines_at_a_time * out_pitch);
      }
    }
  }

  __device__ static T* moved(T* element, int64_t bytes) {
    return reinterpret_cast<T*>(reinterpret_cast<std::byte*>(element) + bytes);
  }
};

/// False if the copy is not a transposition, or is too narrow a one to fill squares.
bool try_transpose(const Gpu& gpu, const Array& x, const Array& out) {
  const Dims axes = slowest_first(out, out.rank());
  if (axes.size() < 2 || x.dtype() != out.dtype()) return false;
  const int64_t column_axis = axes.back();
  const int64_t row_axis = fastest_axis(x, column_axis);
  const int64_t rows = x.shape()[row_axis];
  const int64_t columns = x.shape()[column_axis];
  if (row_axis == column_axis || std::min(rows, columns) < side / 8) return false;

  Dims stack;
  for (const int64_t axis : axes) {
    if (axis != row_axis && axis != column_axis) stack.push_back(axis);
  }
  const Operand source(x, stack, {row_axis}, x.dtype());
  const Operand target(out, stack, {column_axis}, x.dtype());
  if (!source.plain || !target.plain) return false;
  const int64_t items =
      x.shape().pick(stack).product() * ceil_div(rows, side) * ceil_div(columns, side);
  with_copied_type(x.dtype(), [&]<class T>(T) {
    launch(gpu, items,
           PlainTranspose<T>{source, target, x.strides()[column_axis] * bytes_of<T>,
                             out.strides()[row_axis] * bytes_of<T>, rows, columns});
  });
  return true;
}

}  // namespace

void CudaBackend::copy(const Array& x, const Array& out) const {
  if (try_transpose(gpu_, x, out) || try_evaluate(gpu_, expression_for(gpu_, x), out)) return;
  gpu_.host().store_operands(x);
  evaluate(gpu_, expression_for(gpu_, x), out);
}

void CudaBackend::transfer(const Array& x, const Array& out) const {
  if (x.device().kind == DeviceKind::cpu) {
    gpu_.upload(x.data(), out.data(), x.bytes());
  } else {
    gpu_.download(x.data(), out.data(), x.bytes());
  }
}

}  // namespace lx::cuda

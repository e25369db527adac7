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

/// The fastest axes of the two sides of a copy.
struct Turn {
  int64_t row_axis;
  int64_t column_axis;
};

/// None if the copy is not a transposition, or is too narrow a one to fill squares.
std::optional<Turn> turn_of(const Array& x, const Array& out) {
  const Dims axes = slowest_first(out, out.rank());
  if (axes.size() < 2) return std::nullopt;
  const Turn turn{fastest_axis(x, axes.back()), axes.back()};
  const int64_t narrowest = std::min(x.shape()[turn.row_axis], x.shape()[turn.column_axis]);
  if (turn.row_axis == turn.column_axis || narrowest < side / 8) return std::nullopt;
  return turn;
}

void copy_elementwise(const Gpu& gpu, const Array& x, const Array& out) {
  if (try_evaluate(gpu, expression_for(gpu, x), out)) return;
  gpu.host().store_operands(x);
  evaluate(gpu, expression_for(gpu, x), out);
}

/// x is in memory, and has the dtype of `out`.
void transpose(const Gpu& gpu, const Array& x, const Array& out, Turn turn) {
  const auto [row_axis, column_axis] = turn;
  Dims stack;
  for (const int64_t axis : slowest_first(out, out.rank())) {
    if (axis != row_axis && axis != column_axis) stack.push_back(axis);
  }
  const Operand source(x, stack, {row_axis}, x.dtype());
  const Operand target(out, stack, {column_axis}, x.dtype());
  if (!source.plain || !target.plain) return copy_elementwise(gpu, x, out);
  const int64_t rows = x.shape()[row_axis];
  const int64_t columns = x.shape()[column_axis];
  const int64_t items =
      x.shape().pick(stack).product() * ceil_div(rows, side) * ceil_div(columns, side);
  with_copied_type(x.dtype(), [&]<class T>(T) {
    launch(gpu, items,
           PlainTranspose<T>{source, target, x.strides()[column_axis] * bytes_of<T>,
                             out.strides()[row_axis] * bytes_of<T>, rows, columns});
  });
}

/// Each slab is computed or converted as it lies, and then turned.
void transpose_by_slabs(const Gpu& gpu, const Array& x, const Array& out, Turn turn) {
  const int64_t longest = std::ranges::max_element(x.shape()) - x.shape().begin();
  const int64_t length = x.shape()[longest];
  for (const Span part : Partition(length, gpu.limits().batch_items / 4 / (x.size() / length))) {
    const Array slab = sliced(x, longest, part.first, part.end());
    const auto [storage, data] =
        gpu.allocate(slab.size() * out.item_bytes(), Contents::unspecified);
    const Array staged(storage, data, out.dtype(), slab.shape(),
                       contiguous_strides(slab.shape(), x.axis_order()));
    copy_elementwise(gpu, slab, staged);
    transpose(gpu, staged, sliced(out, longest, part.first, part.end()), turn);
  }
}

}  // namespace

void CudaBackend::copy(const Array& x, const Array& out) const {
  const std::optional<Turn> turn = turn_of(x, out);
  if (!turn) return copy_elementwise(gpu_, x, out);
  const bool is_ready = !x.is_deferred() && x.dtype() == out.dtype();
  (is_ready ? transpose : transpose_by_slabs)(gpu_, x, out, *turn);
}

void CudaBackend::transfer(const Array& x, const Array& out) const {
  if (x.device().kind == DeviceKind::cpu) {
    gpu_.upload(x.data(), out.data(), x.bytes());
  } else {
    gpu_.download(x.data(), out.data(), x.bytes());
  }
}

}  // namespace lx::cuda

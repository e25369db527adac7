// Copies and conversions: one read and one write. Where the two sides run different ways, squares
// are turned in shared memory, so that both are touched in whole cache lines.
#include <array>

#include "cuda/backend.h"
#include "cuda/thread_coord.cuh"
#include "math/layout.h"

namespace lx::cuda {
namespace {

template <class From, class To>
struct Copy {
  Plan plan;
  Operand x;
  Operand out;

  __device__ void operator()(int64_t item) const {
    constexpr int n = packet_items<std::conditional_t<(sizeof(From) > sizeof(To)), From, To>>;
    const ThreadCoord coord(plan, item);
    const Line<From> source(x, coord.line);
    const Line<To> target(out, coord.line);
    coord.for_each_run<n>([&](int64_t first, int count) {
      const auto elements = source.template load<n>(first, count);
      Packet<To, n> results;
#pragma unroll
      for (int i = 0; i < n; ++i) results.set(i, cast<To>(elements[i]));
      target.store(first, count, results);
    });
  }
};

constexpr int side = 64;

/// The lines of x are the columns of each matrix, and those of `out` are its rows.
template <class K>
struct Transpose {
  Operand x;
  Operand out;
  int64_t rows;
  int64_t columns;

  __device__ void operator()(int64_t item) const {
    __shared__ K square[side][side + 1];  // the padding spreads a column over all banks
    const int64_t band = item / ceil_div(columns, side);
    const int64_t matrix = band / ceil_div(rows, side);
    const int64_t top = band % ceil_div(rows, side) * side;
    const int64_t left = item % ceil_div(columns, side) * side;
    const int along = thread_index() % side;

    for (int c = thread_index() / side; c < side; c += block_threads / side) {
      if (left + c >= columns || top + along >= rows) continue;
      square[c][along] = Line<K>(x, matrix * columns + left + c).get(top + along);
    }
    __syncthreads();
    for (int r = thread_index() / side; r < side; r += block_threads / side) {
      if (top + r >= rows || left + along >= columns) continue;
      Line<K>(out, matrix * rows + top + r).set(left + along, square[along][r]);
    }
    __syncthreads();
  }
};

/// False if the copy is not a transposition, or is too narrow a one to fill squares.
bool try_transpose(const Gpu& gpu, const Array& x, const Array& out, DType between) {
  const Dims axes = slowest_first(out, out.rank());
  if (axes.size() < 2) return false;
  const int64_t column_axis = axes.back();
  const int64_t row_axis = fastest_axis(x, column_axis);
  const int64_t rows = x.shape()[row_axis];
  const int64_t columns = x.shape()[column_axis];
  if (row_axis == column_axis || std::min(rows, columns) < side / 8) return false;

  Dims stack;
  for (const int64_t axis : axes) {
    if (axis != row_axis && axis != column_axis) stack.push_back(axis);
  }
  const int64_t items =
      x.shape().pick(stack).product() * ceil_div(rows, side) * ceil_div(columns, side);
  with_bits(between, [&]<class K>(K) {
    launch(gpu, items,
           Transpose<K>{{x, stack + Dims{column_axis}, {row_axis}, between},
                        {out, stack + Dims{row_axis}, {column_axis}, between},
                        rows,
                        columns});
  });
  return true;
}

}  // namespace

void CudaBackend::copy(const Array& x, const Array& out) const {
  // Whatever bytes a foreign bool had, its copy is 0 or 1.
  const bool bools = x.dtype() == DType::boolean && out.dtype() == DType::boolean;
  if (try_transpose(gpu_, x, out, bools ? DType::uint8 : out.dtype())) return;

  const ElementwiseLines lines(out, std::array{&x});
  const Plan plan = lines.plan(gpu_, std::max(x.item_bytes(), out.item_bytes()));
  const Operand target = lines.operand(out, out.dtype());
  // Conversions between floats are common enough for kernels of their own.
  with_type(x.dtype(), [&]<class From>(From) {
    with_type(out.dtype(), [&]<class To>(To) {
      if constexpr (std::same_as<From, To> ? std::same_as<To, Bool>
                                           : Floating<From> && Floating<To>) {
        launch(gpu_, Copy<From, To>{plan, lines.operand(x, x.dtype()), target});
      } else {
        launch(gpu_, Copy<Bits<To>, Bits<To>>{plan, lines.operand(x, out.dtype()), target});
      }
    });
  });
}

void CudaBackend::transfer(const Array& x, const Array& out) const {
  if (x.device().kind == DeviceKind::cpu) {
    gpu_.upload(x.data(), out.data(), x.bytes());
  } else {
    gpu_.download(x.data(), out.data(), x.bytes());
  }
}

}  // namespace lx::cuda

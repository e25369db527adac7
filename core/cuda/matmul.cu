// What cuBLAS does not take. In a thin product, a thread group folds each pair of lines, as in a
// reduction. Otherwise a block takes a square of the result, and passes both operands through
// shared memory. Sums are carried in 64 bits. If there are few, each is cut into pieces that are
// then added up.
#include "cuda/backend.h"
#include "cuda/matmul_by_blas.h"
#include "cuda/pieces.h"
#include "cuda/thread_coord.cuh"

namespace lx::cuda {
namespace {

/// The lines of each factor are numbered by matrix, and there is a line of `out` for each element
/// of the result, with a position for each piece.
struct MatmulOperands {
  Operand rows;
  Operand columns;
  Operand out;
  int64_t height;
  int64_t width;
};

template <class Row, class Column>
struct Dots {
  Plan plan;
  MatmulOperands x;

  __device__ void operator()(int64_t item) const {
    using Term = decltype(Row{} * Column{});
    constexpr int n = packet_items<Row>;
    const ThreadCoord coord(plan, item);
    const int64_t row_line = coord.line / x.width;
    const Line<Row> row(x.rows, row_line);
    const Line<Column> column(x.columns, row_line / x.height * x.width + coord.line % x.width);
    Total<Row> total = 0;
    coord.for_each_run<n>([&](int64_t first, int count) {
      const auto a = row.load(first, count);
      const auto b = column.template load<n>(first, count);
      Term sum = 0;
#pragma unroll
      for (int i = 0; i < n; ++i) {
        if (i < count) sum += static_cast<Term>(a[i]) * static_cast<Term>(b[i]);
      }
      total += static_cast<Total<Row>>(sum);
    });
    total = coord.sum(total).total;
    if (coord.leads()) Line<Total<Row>>(x.out, coord.line).set(coord.piece, total);
  }
};

constexpr int group_side = 16;
constexpr int thread_side = 4;
constexpr int square_side = group_side * thread_side;
constexpr int step_length = 16;

template <class T>
struct Squares {
  /// Padded, so that neither direction meets in one bank.
  using Panel = T[step_length][square_side + 1];

  MatmulOperands x;
  bool rows_across;
  bool columns_across;
  int64_t length;
  int64_t piece_length;

  /// Pads with zeros.
  __device__ static void fetch(const Operand& from, bool across, Span lines, Span positions,
                               Panel& panel) {
#pragma unroll 1
    for (int at = thread_index(); at < step_length * square_side; at += block_threads) {
      const int line = across ? at % square_side : at / step_length;
      const int position = across ? at / square_side : at % step_length;
      panel[position][line] =
          line < lines.count && position < positions.count
              ? Line<T>(from, lines.first + line).get(positions.first + position)
              : 0;
    }
  }

  /// The last digit of a number that counts parts of `size`, and the positions of that part.
  __device__ static Span take_part(int64_t& number, int64_t total, int64_t size) {
    const int64_t parts = ceil_div(total, size);
    const int64_t first = number % parts * size;
    number /= parts;
    return {first, std::min(size, total - first)};
  }

  __device__ void operator()(int64_t item) const {
    __shared__ Panel left;
    __shared__ Panel right;
    const Span columns = take_part(item, x.width, square_side);
    const Span rows = take_part(item, x.height, square_side);
    const Span piece = take_part(item, length, piece_length);
    const Span row_lines{item * x.height + rows.first, rows.count};
    const Span column_lines{item * x.width + columns.first, columns.count};
    const int top = thread_index() / group_side;
    const int start = thread_index() % group_side;

    T sums[thread_side][thread_side] = {};
    for (int64_t first = piece.first; first < piece.end(); first += step_length) {
      const Span rest{first, piece.end() - first};
      fetch(x.rows, rows_across, row_lines, rest, left);
      fetch(x.columns, columns_across, column_lines, rest, right);
      __syncthreads();
#pragma unroll 2
      for (int k = 0; k < step_length; ++k) {
#pragma unroll
        for (int at = 0; at < thread_side * thread_side; ++at) {
          const int i = at / thread_side;
          const int j = at % thread_side;
          sums[i][j] += left[k][top + i * group_side] * right[k][start + j * group_side];
        }
      }
      __syncthreads();
    }
#pragma unroll
    for (int at = 0; at < thread_side * thread_side; ++at) {
      const int row = top + at / thread_side * group_side;
      const int column = start + at % thread_side * group_side;
      if (row >= rows.count || column >= columns.count) continue;
      Line<T>(x.out, (row_lines.first + row) * x.width + columns.first + column)
          .set(piece.first / piece_length, sums[at / thread_side][at % thread_side]);
    }
  }
};

/// Calls `queue(operands)` for a kernel that leaves `pieces` sums for each element of the result.
template <class Queue>
void in_pieces(const Gpu& gpu, const MatrixProduct& product, DType rows_as, DType columns_as,
               int64_t pieces, const Queue& queue) {
  const auto operand = [&](const Factor& x, DType as) {
    return Operand(x.array, product.stack_axes + x.own_axes, x.inner_axes, as);
  };
  const DType totals = total_dtype(product.result.dtype());
  const Operand out(product.result,
                    product.stack_axes + product.rows.result_axes + product.columns.result_axes, {},
                    totals);
  MatmulOperands x{operand(product.rows, rows_as), operand(product.columns, columns_as), out,
                   product.rows.lines(), product.columns.lines()};
  if (pieces == 1) return queue(x);
  const int64_t lines = product.result.size();
  const DeviceBuffer<uint64_t> partials(gpu, lines * pieces);
  x.out = Operand::matrix(partials.data(), totals, pieces);
  queue(x);
  sum_pieces(gpu, Batch(lines).plan_with_pieces(pieces, pieces, item_bytes(totals)), Input(x.out),
             out);
}

template <class Row, class Column>
void multiply_lines(const Gpu& gpu, const MatrixProduct& product) {
  const Factor& columns = product.columns;
  // The columns lead the plan, though each is read once for every row.
  const Lines lead = Lines::along(columns.array, columns.inner_axes);
  const Plan plan = Batch(lead)
                        .first(product.result.size())
                        .plan_few_pieces(gpu, product.length(), bytes_of<Row>);
  in_pieces(gpu, product, dtype_of<Row>(), dtype_of<Column>(), plan.pieces,
            [&](const MatmulOperands& x) { launch(gpu, Dots<Row, Column>{plan, x}); });
}

/// Bytes have kernels of their own, since converting as it loads is slow for any other.
template <class Byte>
bool multiply_bytes(const Gpu& gpu, const MatrixProduct& product, DType terms) {
  if (product.columns.dtype() != dtype_of<Byte>()) return false;
  if (terms == DType::float32) {
    multiply_lines<float, Byte>(gpu, product);
  } else if (terms == DType::float64) {
    multiply_lines<double, Byte>(gpu, product);
  } else if (product.rows.dtype() == dtype_of<Byte>()) {
    multiply_lines<Byte, Byte>(gpu, product);
  } else {
    return false;
  }
  return true;
}

void multiply_thin(const Gpu& gpu, const MatrixProduct& product) {
  const DType terms = is_float(product.result.dtype()) ? product.float_terms() : DType::uint64;
  if (multiply_bytes<int8_t>(gpu, product, terms) || multiply_bytes<uint8_t>(gpu, product, terms))
    return;
  if (terms == DType::float32) return multiply_lines<float, float>(gpu, product);
  if (terms == DType::float64) return multiply_lines<double, double>(gpu, product);
  multiply_lines<uint64_t, uint64_t>(gpu, product);
}

template <class T>
void multiply_squares(const Gpu& gpu, const MatrixProduct& product) {
  constexpr int64_t enough_blocks = 1024;
  const Factor& rows = product.rows;
  const Factor& columns = product.columns;
  const int64_t squares = product.matrices() * ceil_div(rows.lines(), square_side) *
                          ceil_div(columns.lines(), square_side);
  const Partition pieces =
      Partition::at_most(ceil_div(enough_blocks, squares), product.length(),
                         std::max<int64_t>(gpu.limits().piece_bytes / 256, step_length));
  in_pieces(
      gpu, product, dtype_of<T>(), dtype_of<T>(), pieces.count(), [&](const MatmulOperands& x) {
        launch(gpu, squares * pieces.count(),
               Squares<T>{x, rows.lies_across(rows.own_axes), columns.lies_across(columns.own_axes),
                          pieces.total(), pieces.size()});
      });
}

}  // namespace

void CudaBackend::matmul(const Lines& rows, const Lines& columns, const Array& out) const {
  const MatrixProduct product(rows, columns, out, true);
  if (multiply_by_blas(gpu_, product) || multiply_by_blas(gpu_, {rows, columns, out, false}))
    return;
  if (std::min(product.rows.lines(), product.columns.lines()) < few_lines)
    return multiply_thin(gpu_, product.wide());
  (is_float(out.dtype()) ? multiply_squares<double> : multiply_squares<uint64_t>)(gpu_, product);
}

}  // namespace lx::cuda

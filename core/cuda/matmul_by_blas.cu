// Floats of one dtype go to cuBLAS where they lie. It adds narrow ones in float32, so a long inner
// axis is given to it as a stack of short runs, whose sums a kernel carries in float64.
#include "cuda/matmul_by_blas.h"

#include "cuda/blas.h"
#include "cuda/line.cuh"

namespace lx::cuda {
namespace {

using blas::Matrices;

/// A thread for each element of a tile of the result.
struct Carry {
  const float* sums;
  int64_t runs;
  double* totals;
  bool is_first;
  bool is_last;
  Span rows;
  Span columns;
  Operand out;

  __device__ void operator()(int64_t item) const {
    const int64_t size = rows.count * columns.count;
    const int64_t element = item * block_threads + thread_index();
    if (element >= size) return;
    double total = is_first ? 0 : totals[element];
    for (int64_t run = 0; run < runs; ++run) total += sums[run * size + element];
    totals[element] = total;
    if (!is_last) return;
    Line<double>(out, rows.first + element / columns.count)
        .set(columns.first + element % columns.count, total);
  }
};

int64_t run_length(const Gpu& gpu) { return gpu.limits().piece_bytes / 16; }

bool multiply_in_runs(const Gpu& gpu, const MatrixProduct& product, const Matrices& rows,
                      const Matrices& columns) {
  const int64_t run = run_length(gpu);
  const int64_t room = gpu.limits().batch_items / 4;
  const Partition bands(rows.lines, std::min(run / 2, room / 4));
  const Partition strips(columns.lines, room / 4 / bands.size());
  const int64_t tile_size = bands.size() * strips.size();
  const Partition stages(rows.length, room / tile_size * run);
  const DeviceBuffer<float> sums(gpu, ceil_div(stages.size(), run) * tile_size);
  const DeviceBuffer<double> totals(gpu, tile_size);
  const Operand out(product.result, product.stack_axes + product.rows.result_axes,
                    product.columns.result_axes, DType::float64);

  const auto add_stage = [&](int64_t matrix, Span band, Span strip, Span stage) {
    const int64_t size = band.count * strip.count;
    const auto multiply = [&](int64_t first_run, int64_t runs, int64_t length) {
      if (runs == 0 || length == 0) return true;
      const Span first{stage.first + first_run * run, length};
      auto* target = reinterpret_cast<std::byte*>(sums.data() + first_run * size);
      return blas::multiply(
          gpu, runs, rows.runs(matrix, band, first), columns.runs(matrix, strip, first),
          {target, DType::float32, band.count, strip.count, false, strip.count, size});
    };
    if (!multiply(0, stage.count / run, run) || !multiply(stage.count / run, 1, stage.count % run))
      return false;
    launch(gpu, ceil_div(size, block_threads),
           Carry{sums.data(), ceil_div(stage.count, run), totals.data(), stage.first == 0,
                 stage.end() == rows.length, band, strip, out.from_line(matrix * rows.lines)});
    gpu.poll();
    return true;
  };
  for (int64_t matrix = 0; matrix < product.matrices(); ++matrix) {
    for (const Span band : bands) {
      for (const Span strip : strips) {
        for (const Span stage : stages) {
          if (!add_stage(matrix, band, strip, stage)) return false;
        }
      }
    }
  }
  return true;
}

}  // namespace

bool multiply_by_blas(const Gpu& gpu, const MatrixProduct& product) {
  constexpr int64_t tiny_volume = 1024;
  const DType dtype = product.rows.dtype();
  const DType result = product.result.dtype();
  const int64_t thinnest = std::min(product.rows.lines(), product.columns.lines());
  if (!is_float(dtype) || product.columns.dtype() != dtype ||
      (result != dtype && result != unhalved(dtype)) || thinnest == 1 ||
      product.volume() <= tiny_volume || !blas::is_installed()) {
    return false;
  }
  const auto matrices_of = [&](const Factor& x) {
    return Matrices::of(x.array, product.stack_axes, x.own_axes, x.inner_axes);
  };
  const auto rows = matrices_of(product.rows);
  const auto columns = matrices_of(product.columns);
  if (!rows || !columns) return false;

  if (dtype != DType::float64 && product.length() > run_length(gpu)) {
    // Each matrix then takes launches of its own.
    const bool large = product.matrices() == 1 || product.volume() >= gpu.limits().batch_items;
    if (!large || thinnest < few_lines) return false;
    return multiply_in_runs(gpu, product, *rows, *columns);
  }
  const auto out = Matrices::of(product.result, product.stack_axes, product.rows.result_axes,
                                product.columns.result_axes);
  return out && blas::multiply(gpu, product.matrices(), out->across ? *columns : *rows,
                               out->across ? *rows : *columns, *out);
}

}  // namespace lx::cuda

// The boxes are those of the factor with chunks, or of the larger of two. Each meets what it pairs
// with in the other factor, and the products of a line's boxes are added up in 64 bits.
#include "backend/devices.h"
#include "cpu/chunkwise/backend.h"
#include "math/map_op.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

/// The sum of some products, while the boxes of their lines go by.
class RunningProduct {
 public:
  explicit RunningProduct(const Array& out)
      : part(allocate(out.shape(), unhalved(out.dtype()), Device{}, out.axis_order())),
        total_(allocate(out.shape(), is_float(out.dtype()) ? DType::float64 : DType::int64,
                        Device{}, out.axis_order(), Contents::zeros)) {}

  void add_part() const {
    const MapInput terms[] = {{total_, total_.dtype()}, {part, total_.dtype()}};
    backend().map(MapOp::add, terms, total_);
  }
  void finish(const Array& out) const { backend().copy(total_, out); }

  const Array part;

 private:
  Array total_;
};

/// Where both factors have chunks, as in x.T @ x, a box that has all the lines of one is met once
/// by the other.
ChunkWalk walk_for(const Lines& lead, const Lines& other) {
  constexpr int64_t most_chunks = 32;
  if (reads_chunks(other.array)) {
    ChunkWalk across({&lead.array}, {.whole = Dims::counting(0, lead.batch_rank())});
    if (across.box_bytes() <= most_chunks * settings().chunk_bytes) return across;
  }
  return ChunkWalk({&lead.array}, {.long_axes = lead.line_axes()});
}

/// Its axes are the `shared` ones, and then the own ones of each factor in turn.
Array with_factors_exchanged(const Array& out, int64_t shared, const Lines& rows) {
  return permuted(out, Dims::counting(0, shared) + Dims::counting(rows.batch_rank(), out.rank()) +
                           Dims::counting(shared, rows.batch_rank()));
}

/// `multiply` is for a box of `lead`, which gives the rows.
void multiply_by_boxes(const Lines& lead, const Lines& other, const Array& out,
                       FunctionRef<void(const Lines&, const Lines&, const Array&)> multiply) {
  const int64_t rank = lead.batch_rank();
  const int64_t shared = rank + other.batch_rank() - out.rank();
  if (const auto merged = MergedAxis::in(lead.array); merged && other.array.rank() < max_rank) {
    const MergedAxis inner{merged->axis - rank + other.batch_rank(), merged->inner};
    if (merged->is_line_axis(lead))
      return multiply_by_boxes(merged->split(lead), inner.split(other), out, multiply);
    if (out.rank() < max_rank) {
      return multiply_by_boxes(merged->split(lead),
                               merged->axis < shared ? merged->split(other) : other,
                               merged->split(out), multiply);
    }
  }
  const Dims line_shape = lead.array.shape().from(rank);
  const Box others = Box::whole(other.batch_shape().from(shared));
  std::optional<RunningProduct> running;
  walk_for(lead, other).run([&](const Box& box) {
    const Box part = box.from(rank);
    const Lines paired = (box.first(shared) + others + part).of(other);
    const Array results = (box.first(rank) + others).of(out);
    if (part.shape == line_shape) return multiply(box.of(lead), paired, results);
    if (!running) running.emplace(results);
    multiply(box.of(lead), paired, running->part);
    running->add_part();
    if (!part.ends(line_shape)) return;
    running->finish(results);
    running.reset();
  });
}

}  // namespace

void ChunkwiseBackend::matmul(const Lines& rows, const Lines& columns, const Array& out) const {
  const auto chunked_size = [](const Lines& x) {
    return reads_chunks(x.array) ? unrepeated(x.array).size() : 0;
  };
  if (chunked_size(rows) == 0 && chunked_size(columns) == 0)
    return CpuBackend::matmul(rows, columns, out);
  const auto exchanged = [](const Lines& a, const Lines& b, const Array& product) {
    return with_factors_exchanged(product, a.batch_rank() + b.batch_rank() - product.rank(), a);
  };
  if (chunked_size(rows) < chunked_size(columns))
    return matmul(columns, rows, exchanged(rows, columns, out));
  const auto in_tiles = [&](const Lines& a, const Lines& b, const Array& product) {
    CpuBackend::matmul(a, b, product);
  };
  multiply_by_boxes(rows, columns, out, [&](const Lines& a, const Lines& b, const Array& product) {
    if (!reads_chunks(b.array)) return in_tiles(a, b, product);
    multiply_by_boxes(b, a, exchanged(a, b, product), in_tiles);
  });
}

}  // namespace lx::cpu

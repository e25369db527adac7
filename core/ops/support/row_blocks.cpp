#include "ops/support/row_blocks.h"

#include "backend/devices.h"
#include "ops/operators.h"
#include "ops/support/slabs.h"
#include "runtime/settings.h"
#include "source/chunk_walk.h"
#include "source/deferred.h"

namespace lx::ops {

void check_is_matrix(const Array& x, const char* name) {
  if (x.rank() != 2)
    fail(Status::invalid_argument, name, " has shape ", x.shape(), ", but must be a matrix");
}

Array as_columns(const Array& x, const char* name) {
  if (x.rank() == 1) return expand_dims(x, {1});
  if (x.rank() != 2) {
    fail(Status::invalid_argument, name, " has shape ", x.shape(),
         ", but must be a matrix or a vector");
  }
  return x;
}

void check_same_height(const Array& a, const char* a_name, const Array& b, const char* b_name) {
  if (a.shape()[0] == b.shape()[0]) return;
  fail(Status::invalid_argument, a_name, " has ", a.shape()[0], " rows, but ", b_name, " has ",
       b.shape()[0]);
}

DType joint_statistic_dtype(DType a, DType b) {
  return is_float(a) || is_float(b) ? statistic_dtype(promote(a, b)) : DType::float64;
}

Partition row_steps(int64_t height, int64_t width, Device device, int64_t least_rows) {
  return {height, std::max(slab_elements(device) / std::max<int64_t>(width, 1), least_rows)};
}

int64_t rows_in_a_chunk(const Array& x) {
  if (!reads_chunks(x) || x.size() == 0 || !ChunkWalk::can_follow(x)) return 1;
  return ChunkWalk({&x}, {.single = {0, 1}}).box_shape()[0];
}

void make_pass(const Partition& steps, int64_t width, FunctionRef<void(Span rows)> visit) {
  expect_work(saturating_product(steps.total(), width));
  for (const Span rows : steps) {
    {
      const Preparation passes;  // however many a visit makes, it counts as one
      visit(rows);
    }
    checkpoint(saturating_product(rows.count, width));
  }
}

RowBlocks::RowBlocks(const Array& x, const Partition& steps) : x_(lazy(x)) {
  if (!x.is_deferred() || x.size() == 0) return;
  // A taller band saves less decoding than its rows take to work on.
  constexpr int64_t most_chunks = 128;
  const int64_t room = std::min(spare_bytes() / 4, most_chunks * settings().chunk_bytes);
  const int64_t step_bytes = steps.size() * x.shape()[1] * x.item_bytes();
  const int64_t count = std::min(ceil_div(rows_in_a_chunk(x), steps.size()), room / step_bytes);
  const int64_t height = std::min(std::max<int64_t>(count, 1) * steps.size(), x.shape()[0]);
  band_ = allocate({height, x.shape()[1]}, x.dtype(), x.device(), x.axis_order());
}

Array RowBlocks::operator[](Span rows) {
  if (!band_) return rows_of(x_, rows);
  if (rows.first < held_.first || rows.end() > held_.end()) {
    held_ = {rows.first, std::min(band_->shape()[0], x_.shape()[0] - rows.first)};
    backend(x_).copy(rows_of(x_, held_), sliced(*band_, 0, 0, held_.count));
  }
  return rows_of(*band_, {rows.first - held_.first, rows.count});
}

}  // namespace lx::ops

// How a composite goes through a matrix of any height, with memory for a few of its rows.
//
//   const Partition steps = row_steps(x);
//   RowBlocks blocks(x, steps);
//   make_pass(steps, x.shape()[1], [&](Span rows) { add(total, sum(blocks[rows], ...), total); });
#pragma once

#include <cstdint>
#include <optional>

#include "array/views.h"
#include "runtime/function_ref.h"
#include "runtime/partition.h"

namespace lx::ops {

void check_is_matrix(const Array& x, const char* name);
/// A matrix as it is, and a vector as one column. It refuses anything else.
Array as_columns(const Array& x, const char* name);
void check_same_height(const Array& a, const char* a_name, const Array& b, const char* b_name);

/// That of a statistic of both.
DType joint_statistic_dtype(DType a, DType b);

inline Array rows_of(const Array& x, Span rows) { return sliced(x, 0, rows.first, rows.end()); }

/// Rows of `width` elements in steps of a slab, but of no fewer than `least_rows`.
Partition row_steps(int64_t height, int64_t width, Device device, int64_t least_rows = 1);

/// How many rows of x lie in the same chunks: 1 if it reads none.
int64_t rows_in_a_chunk(const Array& x);

/// Visits each step in order. It announces, and counts, one pass over rows of `width` elements.
void make_pass(const Partition& steps, int64_t width, FunctionRef<void(Span rows)> visit);

/// Gives the steps of a matrix in memory, so that each is computed once however often it is read.
class RowBlocks {
 public:
  RowBlocks(const Array& x, const Partition& steps);

  /// Valid until the next, and not to be written to. Steps are quickest in order.
  Array operator[](Span rows);

 private:
  Array x_;
  /// For a deferred matrix: as many steps as lie in the same chunks, if there is room.
  std::optional<Array> band_;
  Span held_{0, 0};
};

}  // namespace lx::ops

// The indices of a gather or a scatter, as kernels see them.
#pragma once

#include "cuda/thread_coord.cuh"

namespace lx::cuda {

struct Indices {
  /// `given` is one line, or has the batch shape of x.
  Indices(const Batch& batch, const Lines& given, const Lines& x)
      : lists(given.batch_rank() == 0 ? Operand::flat(given.array, DType::int64)
                                      : batch.operand(given, DType::int64)),
        line_length(x.length()) {}

  /// Whether every line has the same ones.
  bool are_shared() const { return lists.batch_rank == 1 && lists.strides[0] == 0; }

  Operand lists;
  int64_t line_length;
};

/// The indices of one line, counted from its start.
class PositionList {
 public:
  __device__ PositionList(const Indices& indices, int64_t line)
      : list_(indices.lists, line), line_length_(indices.line_length) {}

  __device__ int64_t operator[](int64_t j) const {
    const int64_t index = list_.get(j);
    return index < 0 ? index + line_length_ : index;
  }

 private:
  Line<int64_t> list_;
  int64_t line_length_;
};

}  // namespace lx::cuda

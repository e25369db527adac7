#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "array/array.h"
#include "runtime/function_ref.h"
#include "runtime/partition.h"

namespace lx::cpu {

/// For a few scattered rows of a mapped file. A fault on one would make the kernel read a hundred
/// pages around it, so each row's own pages are asked for first, for as long as rows cause faults.
class PageRequests {
 public:
  /// `rows` of x will be visited, with `elements` in all.
  PageRequests(const Array& x, int64_t rows, int64_t elements);

  bool are_worthwhile() const { return are_worthwhile_; }

  /// Calls `visit` for all the offsets, some at a time. A row lies at `extent` from its offset.
  void for_each_batch(std::byte* base, std::span<const int64_t> offsets, Span extent,
                      FunctionRef<void(Span)> visit) const;

 private:
  bool are_worthwhile_;
  /// How many rows go next. It starts small, so that a file in memory costs few system calls.
  mutable std::atomic<int64_t> batch_size_ = 4;
  mutable std::atomic<bool> are_faulting_ = true;
};

}  // namespace lx::cpu

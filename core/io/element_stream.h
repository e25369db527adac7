#pragma once

#include <optional>
#include <span>

#include "array/array.h"
#include "io/atomic_file.h"
#include "runtime/scratch.h"

namespace lx::io {

/// An array's elements as a file holds them, a slab at a time, from any device or layout.
class ElementStream {
 public:
  ElementStream(const Array& x, Order order);

  /// Empty at the end. Valid until the next call.
  std::span<const std::byte> next();
  void append_to(AtomicFile& file);

 private:
  const Array& x_;
  Order order_;
  int64_t slab_size_;
  int64_t position_ = 0;
  std::optional<Buffer<std::byte>> staging_;
};

}  // namespace lx::io

#pragma once

#include <cstddef>
#include <cstdint>

#include "backend/backend.h"

namespace lx::cuda {

/// The widest load or store.
inline constexpr int packet_bytes = 16;

/// An array as a kernel is told of it: lines of elements, seen as dtype `as`.
struct Operand {
  /// One that is not there.
  Operand() = default;
  /// `x` is on the device, or is a host scalar, broadcast.
  Operand(const Array& x, const Dims& batch_axes, const Dims& line_axes, DType seen_as);
  /// Scratch memory, with one line after another.
  static Operand matrix(void* data, DType dtype, int64_t length);
  /// All of x as one line, in row-major order.
  static Operand flat(const Array& x, DType seen_as) {
    return {x, {}, Dims::counting(0, x.rank()), seen_as};
  }

  Operand seen_as(DType other) const;
  /// Missing elements read as `value`.
  Operand blanking(Missing missing, double value = 0) const;
  Operand from_line(int64_t line) const;
  /// Whether it is `plain`, with evenly spaced lines that are contiguous and aligned for packets.
  bool is_plain_matrix() const;

  std::byte* data = nullptr;  // null for a constant
  uint64_t constant = 0;      // as `as`
  int64_t first_line = 0;
  DType dtype = DType::boolean;
  DType as = DType::boolean;
  int32_t stored_bytes = 0;
  int32_t seen_bytes = 0;
  bool aligned = true;
  /// Whether a line is aligned elements of `as`, one step apart, to be taken as they are.
  bool plain = false;
  Match blank = Match::nothing();
  uint64_t stand_in = 0;  // as `as`, for elements that are blank

  /// Merged axes: those that tell lines apart, and then those of a line. Strides are in bytes.
  int32_t batch_rank = 0;
  int32_t rank = 0;
  int64_t step = 0;
  int64_t extents[max_rank + 2] = {};
  int64_t strides[max_rank + 2] = {};
};

}  // namespace lx::cuda

// The option --slice, and where the elements that it selects lie in their file.
#pragma once

#include <longaxis.hpp>
#include <string_view>
#include <vector>

namespace lx::cli {

/// Reads Python's subscripts, such as "-5:,3" or "...,::2".
std::vector<Subscript> parse_slice(std::string_view text);

class Selection {
 public:
  /// The slice is one that the library has accepted for this shape.
  Selection(const std::vector<Subscript>& slice, const Dims& shape);

  int64_t file_rank() const { return std::ssize(first_); }
  int64_t file_axis(int64_t axis) const { return file_axes_[axis]; }
  int64_t file_position(int64_t axis, int64_t position) const {
    return first_[file_axis(axis)] + position * steps_[axis];
  }
  /// It has a position for each axis of the file's array.
  Dims file_index(const Dims& index) const;

 private:
  Dims first_;
  // For each axis that the slice leaves:
  Dims file_axes_;
  Dims steps_;
};

}  // namespace lx::cli

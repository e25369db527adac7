// How a pass over an array is cut: into blocks of whole chunks, in the order in which they lie.
#pragma once

#include <functional>
#include <longaxis.hpp>

namespace lx::cli {

/// Those of x, from the one that is slowest in its file.
Dims axes_in_storage_order(const Array& x);

/// Enough elements to keep the threads busy, and few enough to stay in the cache.
int64_t usual_block_size(const Array& x);
/// The budget has room for some copies of so many elements, and for their positions.
int64_t largest_block_size(const Array& x);

class Blocks {
 public:
  enum class Cuts : uint8_t { between_chunks, anywhere };

  /// It cuts only `axes`. A block has about `size` elements, or more if it cannot be cut smaller.
  Blocks(Array x, const Dims& axes, int64_t size, Cuts cuts = Cuts::between_chunks);
  explicit Blocks(const Array& x) : Blocks(x, axes_in_storage_order(x), usual_block_size(x)) {}

  /// That of the largest block.
  const Dims& shape() const { return shape_; }

  /// Visits a view of each, with its range on every axis. An empty array has none.
  void for_each(const std::function<void(const Array&, const std::vector<Range>&)>& visit) const;

 private:
  int64_t end_of_block(int64_t axis, int64_t start) const;

  Array x_;
  bool follows_chunks_;
  Dims extents_;
  Dims fastest_first_;
  /// The least that is worth reading at once.
  Dims unit_;
  Dims shape_;
};

}  // namespace lx::cli

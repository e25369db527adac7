#include "io/element_stream.h"

#include "ops/support/elements.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "source/chunk_cache.h"
#include "source/in_order.h"

namespace lx::io {

namespace {

/// Whole rows of chunks, if there are chunks and room for them, so that none is decoded twice.
int64_t slab_size_for(const Array& x, Order order) {
  const int64_t usual = 4 * settings().chunk_bytes / x.item_bytes();
  const int64_t band = band_elements(order == Order::row_major ? x : transposed(x));
  return std::min(round_up(usual, band), std::max(usual, chunk_cache::room() / 2 / x.item_bytes()));
}

}  // namespace

ElementStream::ElementStream(const Array& x, Order order)
    : x_(x), order_(order), slab_size_(slab_size_for(x, order)) {
  // A copy of a bool is 0 or 1, which other readers rely on.
  if (x.device() != Device{} || x.is_deferred() || !x.is_contiguous(order) ||
      x.dtype() == DType::boolean)
    staging_.emplace(std::min(slab_size_, x.size()) * x.item_bytes());
}

std::span<const std::byte> ElementStream::next() {
  const int64_t count = std::min(slab_size_, x_.size() - position_);
  const int64_t first = std::exchange(position_, position_ + count);
  if (staging_) {
    ops::read(x_, order_, first, count, staging_->data());
  } else {
    checkpoint(count);
  }
  const std::byte* bytes = staging_ ? staging_->data() : x_.data() + first * x_.item_bytes();
  return {bytes, bytes + count * x_.item_bytes()};
}

void ElementStream::append_to(AtomicFile& file) {
  for (auto slab = next(); !slab.empty(); slab = next()) file.append(slab);
}

}  // namespace lx::io

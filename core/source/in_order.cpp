#include "source/in_order.h"

#include <algorithm>

#include "runtime/threads.h"
#include "source/chunk_cache.h"
#include "source/deferred.h"
#include "source/footprint.h"

namespace lx {
namespace {

/// The largest box that is in use at once while a view is read.
Box band_of(const Array& view, const Footprint& footprint) {
  Box band = Box::whole(view.shape());
  for (int64_t axis = 0; axis < view.rank(); ++axis) {
    band.shape[axis] = std::min(band.shape[axis], footprint.cuts(axis).period());
    if (band.shape[axis] > 1) break;
  }
  return band;
}

/// A box of the deferred storage that has all of a view of it.
Array hull_of(const Array& view) {
  const Array whole = Deferred::of(view).whole();
  const int64_t lowest = (view.place() - view.reach_below()) / view.item_bytes();
  const Dims first = unraveled(lowest, whole.shape());
  const Dims last = unraveled(lowest + view.reach() / view.item_bytes() - 1, whole.shape());
  Box hull = Box::whole(whole.shape());
  for (int64_t axis = 0; axis < whole.rank(); ++axis) {
    hull.start[axis] = first[axis];
    hull.shape[axis] = last[axis] - first[axis] + 1;
    if (hull.shape[axis] > 1) break;
  }
  return hull.of(whole);
}

int128 bytes_to_read_in_order(const Array& x) {
  if (const auto merged = MergedAxis::in(x)) return bytes_to_read_in_order(merged->split(x));
  int128 bytes = 0;
  for (const Array& leaf : leaves_with_chunks(x)) {
    if (const std::optional<Footprint> footprint = Footprint::of(leaf)) {
      const int128 bands =
          int128{footprint->most_chunks_in(band_of(leaf, *footprint))} * (thread_limit() + 1);
      bytes += std::min<int128>(bands, footprint->most_chunks_in(Box::whole(leaf.shape()))) *
               footprint->chunks().grid.chunk_bytes();
      continue;
    }
    // A thin view, such as a diagonal or a few rows, does not come back to a chunk often.
    constexpr int64_t few = 16;
    const Array hull = hull_of(leaf);
    const int64_t size = unrepeated(leaf).size();
    if (size >= hull.size() / few && size / few > hull.shape().back())
      bytes += bytes_to_read_in_order(hull);
  }
  return bytes;
}

}  // namespace

bool can_read_in_order(const Array& x) {
  const int128 bytes = bytes_to_read_in_order(x);
  return bytes == 0 || bytes <= chunk_cache::room() / 2;
}

void refuse_to_read_in_order(const Array& x) {
  fail(
      Status::out_of_memory,
      "the view cuts across the chunks of its stored array, and reading it needs ",
      static_cast<int64_t>(std::min<int128>(2 * bytes_to_read_in_order(x), INT64_MAX)),
      " bytes, more than the limit (LONGAXIS_MEMORY_LIMIT) has free; slice it before reshaping it");
}

Array readable_in_order(const Array& x) {
  if (!reads_chunks(x) || can_read_in_order(x)) return x;
  try {
    return copied_from_chunks(x);
  } catch (const Error& error) {
    if (error.status() != Status::out_of_memory) throw;
    fail(error.status(), "the stored array must be read in order, which its chunks do not suit, ",
         "and a copy of it ", error.what());
  }
}

int64_t band_elements(const Array& x) {
  if (const auto merged = MergedAxis::in(x)) return band_elements(merged->split(x));
  int64_t most = 1;
  for (const Array& leaf : leaves_with_chunks(x)) {
    if (const std::optional<Footprint> footprint = Footprint::of(leaf))
      most = std::max(most, band_of(leaf, *footprint).shape.product());
  }
  return most;
}

Array copied_from_chunks(const Array& x) {
  if (!reads_chunks(x) || x.size() == 0) return x;
  return broadcast(copy_in_memory(unrepeated(x)), x.shape(), "x");
}

}  // namespace lx

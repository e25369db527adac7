// Each round selects among the best so far, followed by the next band. The best come first, so ties
// still go to the lowest index.
#include "cpu/topk_by_bands.h"

#include <algorithm>

#include "backend/devices.h"
#include "cpu/iterator.h"
#include "runtime/memory.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

int64_t* numbers(const Array& x) { return reinterpret_cast<int64_t*>(x.data()); }

/// Turns places among a round's contenders into positions in x.
void trace_back(const Array& places, const Array& earlier, int64_t band_start) {
  const int64_t k = places.shape().back();
  for (const Span line : Partition(places.size(), k)) {
    for (int64_t& place : std::span(numbers(places) + line.first, k))
      place = place < k ? numbers(earlier)[line.first + place] : band_start + place - k;
    checkpoint(0);
  }
}

}  // namespace

int64_t band_length(const Lines& x, int64_t k) {
  constexpr int64_t most_chunks = 64;
  constexpr int64_t least_per_kept = 8;  // or else the best so far would be most of the work
  if (x.depth != 1 || !is_paged(x.array) || batch_axes(x).faster.empty()) return 0;
  const int64_t bytes = std::min(spare_bytes() / 8, most_chunks * settings().chunk_bytes);
  const int64_t length = bytes / x.count() / x.array.item_bytes();
  return length / least_per_kept >= k && length < x.length() - k ? length : 0;
}

void topk_by_bands(const Lines& x, int64_t band, const KeyCodec& codec, const Lines& values,
                   const Lines& indices) {
  const Backend& cpu = backend();
  const int64_t k = values.length();
  const int64_t axis = x.batch_rank();
  const auto lines_of = [&](int64_t length, DType dtype) {
    return allocate(x.batch_shape() + Dims{length}, dtype, Device{});
  };
  const Array contenders = lines_of(k + band, x.dtype());
  Array positions = lines_of(k, DType::int64);
  Array places = lines_of(k, DType::int64);

  const WorkEstimate estimate(x.array.size(), 2);
  cpu.copy(sliced(x.array, axis, 0, k), values.array);
  for (int64_t i = 0; i < positions.size(); ++i) numbers(positions)[i] = i % k;
  for (const Span part : Partition(Span{k, x.length() - k}, band)) {
    const Array round = sliced(contenders, axis, 0, k + part.count);
    cpu.copy(values.array, sliced(round, axis, 0, k));
    cpu.copy(sliced(x.array, axis, part.first, part.end()), sliced(round, axis, k, k + part.count));
    cpu.topk({round, 1}, codec, values, {places, 1});
    trace_back(places, positions, part.first);
    std::swap(positions, places);
  }
  cpu.copy(positions, indices.array);
}

}  // namespace lx::cpu

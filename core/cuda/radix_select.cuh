// Radix select, for many lines at once and with no word back to the host. A histogram of each 11
// bits narrows down the key at a rank, in one read. Several ranks of a line can share the reads.
#pragma once

#include "cuda/block_counts.cuh"
#include "cuda/thread_coord.cuh"
#include "runtime/partition.h"

namespace lx::cuda {

inline constexpr int digit_bits = 11;
inline constexpr int digit_bins = 1 << digit_bits;

/// The elements that are in the running: whole lines, or some groups from each.
struct Field {
  Operand x;
  KeyCodec codec;
  int64_t line_length;
  const int64_t* groups = nullptr;
  int64_t groups_each = 0;
  int group_shift = 0;
  /// Whether x has only those groups, one after another.
  bool is_gathered = false;

  int64_t length() const { return groups ? groups_each << group_shift : line_length; }

  /// On the whole line, of a place among the groups.
  __device__ int64_t position_of(int64_t line, int64_t place) const {
    const int64_t group = place >> group_shift;
    return place + (groups[line * groups_each + group] - group) * (int64_t{1} << group_shift);
  }
};

struct Cut {
  uint64_t key;       // the digits settled so far
  int64_t remaining;  // how many are wanted of those that have them
};

/// Calls `visit(position in x, keys, count)` in steps that the whole block takes together.
template <class K, bool floats, class Visitor>
__device__ void for_each_keys(const Field& field, const ThreadCoord& coord, const Visitor& visit) {
  const Line<K> line(field.x, coord.line);
  coord.for_each_step<packet_items<K>>([&](int64_t position, int count) {
    if (field.groups && count > 0) {
      const int64_t on_line = field.position_of(coord.line, position);
      count = static_cast<int>(std::clamp<int64_t>(field.line_length - on_line, 0, count));
      if (!field.is_gathered) position = on_line;
    }
    Packet<K> keys;
    if (count > 0) keys = line.load(position, count);
#pragma unroll
    for (int i = 0; i < packet_items<K>; ++i) keys.set(i, field.codec.key<floats>(keys[i]));
    visit(position, keys, count);
  });
}

/// The settled digits of a line's cuts. Those that agree share the histogram of the first of them.
template <int ways>
struct Prefixes {
  __device__ Prefixes(const Cut* cuts, uint64_t settled) {
#pragma unroll
    for (int way = 0; way < ways; ++way) digits[way] = cuts[way].key & settled;
  }

  /// It is `ways` if no cut has the prefix.
  __device__ int histogram_of(uint64_t prefix) const {
    int first = ways;
#pragma unroll
    for (int way = ways - 1; way >= 0; --way) first = digits[way] == prefix ? way : first;
    return first;
  }

  uint64_t digits[ways];
};

template <class K, bool floats, int ways>
struct CountDigits {
  Plan plan;
  Field field;
  int shift;
  uint64_t settled;  // the bits above this digit
  const Cut* cuts;
  Counter* counts;

  __device__ void operator()(int64_t item) const {
    constexpr int bins = ways * digit_bins;
    __shared__ unsigned local[bins];
    const ThreadCoord coord(plan, item);
    const Prefixes<ways> prefixes(cuts + coord.line * ways, settled);
    BlockCounts block(local, bins, counts + coord.line * bins);
    for_each_keys<K, floats>(field, coord, [&](int64_t, const Packet<K>& keys, int count) {
#pragma unroll
      for (int i = 0; i < packet_items<K>; ++i) {
        const int histogram = prefixes.histogram_of(keys[i] & settled);
        if (i < count && histogram < ways)
          block.add(histogram * digit_bins + ((keys[i] & ~settled) >> shift));
      }
    });
    block.finish();
  }
};

/// Settles a digit of each cut, and clears the counts for the next.
template <int ways>
struct PickDigit {
  Plan plan;
  Operand ranks;
  Span which;
  int shift;
  uint64_t settled;
  Cut* cuts;
  Counter* counts;

  __device__ void operator()(int64_t item) const {
    constexpr int per_thread = digit_bins / block_threads;
    const ThreadCoord coord(plan, item);
    const int first_bin = coord.slot * per_thread;
    Cut* line_partition = cuts + coord.line * ways;
    Counter* line_counts = counts + coord.line * ways * digit_bins + first_bin;
    const Prefixes<ways> prefixes(line_partition, settled);
#pragma unroll
    for (int way = 0; way < ways; ++way) {
      const uint64_t prefix = prefixes.digits[way];
      const Counter* own = line_counts + prefixes.histogram_of(prefix) * digit_bins;
      const int64_t place = std::min(which.first + way, which.end() - 1);
      const int64_t wanted = settled == 0 ? Line<int64_t>(ranks, coord.line).get(place) + 1
                                          : line_partition[way].remaining;
      int64_t sum = 0;
      for (int i = 0; i < per_thread; ++i) sum += own[i];
      int64_t remaining = wanted - coord.sum(sum).before;
      for (int i = 0; i < per_thread; ++i) {
        const auto count = static_cast<int64_t>(own[i]);
        if (remaining > 0 && remaining <= count)
          line_partition[way] = {prefix | static_cast<uint64_t>(first_bin + i) << shift, remaining};
        remaining -= count;
      }
    }
    for (int way = 0; way < ways; ++way) {
      for (int i = 0; i < per_thread; ++i) line_counts[way * digit_bins + i] = 0;
    }
  }
};

/// Finds cuts at up to `ways` ranks of each line, and keeps them on the device.
template <int ways>
class CutFinder {
 public:
  CutFinder(const Gpu& gpu, int64_t most_lines)
      : gpu_(gpu),
        cuts_(gpu, most_lines * ways, Contents::zeros),
        counts_(gpu, most_lines * ways * digit_bins, Contents::zeros) {}

  /// `ways` for each line, until the next call. The plan gives whole blocks to the field's lines,
  /// and `which` tells where on each line of `ranks` the ranks are.
  template <class K, bool floats>
  const Cut* find(const Plan& plan, const Field& field, const Operand& ranks, Span which) const {
    const Plan per_line = Batch(plan.lines).plan_whole_blocks(gpu_, 1, 1);
    uint64_t settled = 0;
    for (int unsettled = std::numeric_limits<K>::digits; unsettled > 0; unsettled -= digit_bits) {
      const int shift = std::max(unsettled - digit_bits, 0);
      launch(gpu_, CountDigits<K, floats, ways>{plan, field, shift, settled, cuts_.data(),
                                                counts_.data()});
      launch(gpu_,
             PickDigit<ways>{per_line, ranks, which, shift, settled, cuts_.data(), counts_.data()});
      settled = UINT64_MAX << shift;
    }
    return cuts_.data();
  }

 private:
  const Gpu& gpu_;
  DeviceBuffer<Cut> cuts_;
  DeviceBuffer<Counter> counts_;
};

}  // namespace lx::cuda

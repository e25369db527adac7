// Three reads and one write of memory, and the rest in the cache. Two reads find the range of the
// keys and their histogram, from which buckets of about equal size are made whatever the
// distribution. The third scatters the items, and each bucket is then sorted where it lies.
#include "cpu/radix_sort.h"

#include <array>
#include <numeric>

#include "cpu/iterator.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

constexpr int max_bin_bits = 16;
constexpr int splitting_passes = 3;  // the range, the histogram and the scatter
constexpr int max_digit_bits = 11;
constexpr int64_t usual_buckets = 1024;
/// Any two neighbours hold more than the usual size between them.
constexpr int64_t max_buckets = 2 * usual_buckets + 2;
constexpr int64_t insertion_limit = 24;

/// The most items that are sorted without a further split.
int64_t leaf_limit() { return std::max(settings().chunk_bytes / 16, 2 * insertion_limit); }
int64_t bucket_size(int64_t count) {
  return std::max(leaf_limit() / 2, ceil_div(count, usual_buckets));
}
int bin_bits(int64_t count) { return std::clamp(bit_width(count) - 8, 8, max_bin_bits); }
int digit_bits(int64_t count) { return std::min(bit_width(count), max_digit_bits); }

template <class K>
void insertion_sort(Items<K> items, int64_t count, K* keys) {
  for (int64_t i = 1; i < count; ++i) {
    const K key = keys[i];
    const K bits = items.bits[i];
    const int64_t index = items.indices ? items.indices[i] : 0;
    int64_t place = i;
    for (; place > 0 && keys[place - 1] > key; --place) {
      keys[place] = keys[place - 1];
      items.bits[place] = items.bits[place - 1];
      if (items.indices) items.indices[place] = items.indices[place - 1];
    }
    keys[place] = key;
    items.bits[place] = bits;
    if (items.indices) items.indices[place] = index;
  }
}

/// There are too many buckets for the hardware to see that each fills in order.
template <class T>
void append(T* place, T value) {
  *place = value;
  __builtin_prefetch(reinterpret_cast<std::byte*>(place) + cache_line_bytes, 1, 2);
}

/// Calls `put(i, place)` for each item, with the next place of its bucket. Where a load must wait
/// for the addresses of earlier stores, as in many virtual machines, going in batches halves the
/// time.
template <class Cursor, class BucketOf, class Put>
void distribute(int64_t count, Cursor* cursors, const BucketOf bucket_of, const Put put) {
  constexpr int64_t batch = 4;
  int64_t i = 0;
  for (; i + batch <= count; i += batch) {
    std::array<int64_t, batch> places;
    for (int64_t j = 0; j < batch; ++j) places[j] = bucket_of(i + j);
    for (int64_t& place : places) place = cursors[place]++;
    for (int64_t j = 0; j < batch; ++j) put(i + j, places[j]);
  }
  for (; i < count; ++i) put(i, cursors[bucket_of(i)]++);
}

/// Where a space keeps a bin's count and element. The bins of round floats are a power of two
/// apart, and would otherwise compete for one set of the cache. Each block of bins keeps its place.
constexpr uint64_t slot_block = 256;
uint64_t slot_of(uint64_t bin) { return bin ^ (bin / slot_block); }

/// For a tile whose keys are in the space.
template <class K>
void count_in_bins(SortSpace<K>& space, const KeyBins bins, const K* bits, int64_t count) {
  const K* keys = space.keys;
  int64_t* counts = space.bin_counts;
  const auto slot_at = [=](int64_t i) { return slot_of(bins.of(keys[i])); };
  if (!space.bins_are_uniform) return distribute(count, counts, slot_at, [](int64_t, int64_t) {});
  K* elements = space.bin_elements;
  K differences = 0;
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t slot = slot_at(i);
    if (counts[slot]++ == 0) elements[slot] = bits[i];
    differences |= elements[slot] ^ bits[i];
  }
  space.bins_are_uniform = differences == 0;
}

/// Some bits of a key's distance from the lowest key.
template <class K>
struct Digit {
  K lowest;
  int shift;
  uint32_t mask;
  uint32_t operator()(K key) const {
    return static_cast<uint32_t>(static_cast<K>(key - lowest) >> shift) & mask;
  }
};

template <class K>
void scatter_by_digit(Items<K> from, Items<K> to, int64_t count, const K* keys, Digit<K> digit,
                      uint32_t* counts) {
  std::exclusive_scan(counts, counts + digit.mask + 1, counts, 0U);
  const auto digit_of = [=](int64_t i) { return digit(keys[i]); };
  if (!from.indices)
    return distribute(count, counts, digit_of,
                      [=](int64_t i, int64_t place) { to.bits[place] = from.bits[i]; });
  distribute(count, counts, digit_of, [=](int64_t i, int64_t place) {
    to.bits[place] = from.bits[i];
    to.indices[place] = from.indices[i];
  });
}

}  // namespace

template <class K>
SortSpace<K>::SortSpace(Arena& arena, int64_t longest, bool with_indices) {
  const int64_t leaf = std::min(longest, leaf_limit());
  const int64_t bins = longest > leaf ? int64_t{1} << bin_bits(longest) : 0;
  keys = arena.take<K>(leaf);
  leaf_spare = Items<K>::take_from(arena, leaf, with_indices);
  const int64_t counted_keys = with_indices ? 0 : leaf;
  digit_counts = arena.take<uint32_t>(std::max<int64_t>(2 << digit_bits(leaf), counted_keys));
  bin_counts = arena.take<int64_t>(bins);
  bin_elements = arena.take<K>(with_indices ? 0 : bins);
  bin_totals = arena.take<int64_t>(bins);
  bucket_of_bin = arena.take<uint16_t>(bins);
  cursors = arena.take<int64_t>(std::min(bins, max_buckets));
}

template <class K>
int64_t RadixSort<K>::most_spare(int64_t count) {
  return sizeof(K) == 1 || count <= leaf_limit() ? 0 : count;
}

template <class K>
void RadixSort<K>::sort(const ItemSource<K>& source, Items<K> sorted, const Items<K>* spare) const {
  if (source.count <= leaf_limit()) {
    for (const Span tile : Partition(source.count, tile_elements(bytes_of<K>))) {
      std::copy_n(source.read(0, tile), tile.count, sorted.bits + tile.first);
    }
    if (source.indices) {
      std::copy_n(source.indices, source.count, sorted.indices);
    } else if (sorted.indices) {
      std::iota(sorted.indices, sorted.indices + source.count, int64_t{0});
    }
    sort_leaf(sorted, source.count, spaces_[0].keys);
    checkpoint(source.count * passes);
    return;
  }

  const Split split = plan_split(source, sorted.indices);
  if (write_from_histogram(split, sorted)) return;
  int64_t largest = 0;
  for (const Span bucket : split.unsorted) largest = std::max(largest, bucket.count);
  const int64_t for_everyone = team_.size() * std::min(largest, 2 * bucket_size(source.count));
  const int64_t capacity =
      largest <= leaf_limit() ? 0 : std::clamp(for_everyone, largest, source.count);
  const Scratch own_spare(1, [&](Arena& arena) {
    return Items<K>::take_from(arena, spare ? 0 : capacity, sorted.indices);
  });
  scatter(source, split, sorted);
  sort_buckets(split.unsorted, sorted, {spare ? *spare : own_spare[0], capacity});
}

/// Calls `visit(space, tile, bits, range)` with the tile's keys in the space of its piece.
template <class K>
template <class Visitor>
void RadixSort<K>::for_each_keyed_tile(const ItemSource<K>& source, const Partition& pieces,
                                       const Visitor& visit) const {
  team_.run(pieces.count(), [&](int64_t piece, int64_t /*worker*/) {
    SortSpace<K>& space = spaces_[piece];
    for (const Span tile :
         Partition(pieces[piece], std::min(tile_elements(bytes_of<K>), leaf_limit()))) {
      const K* bits = source.read(piece, tile);
      visit(space, tile, bits, kernels_.keys(codec_, bits, tile.count, space.keys));
      checkpoint(tile.count);
    }
  });
}

template <class K>
auto RadixSort<K>::plan_split(const ItemSource<K>& source, bool with_indices) const -> Split {
  const Partition pieces = Partition::at_most(team_.size(), source.count, 1);
  const auto spaces = spaces_.first(pieces.count());

  for (SortSpace<K>& space : spaces) space.range = {};
  for_each_keyed_tile(source, pieces, [](SortSpace<K>& space, Span, const K*, KeyRange range) {
    space.range.include(range);
  });
  KeyRange range;
  for (const SortSpace<K>& space : spaces) range.include(space.range);
  const KeyBins bins(range, bin_bits(source.count));
  Split split{pieces, bins, {}};

  for (SortSpace<K>& space : spaces) {
    std::fill_n(space.bin_counts, (bins.last / slot_block + 1) * slot_block, 0);
    space.bins_are_uniform = !with_indices && !bins_tell_elements(bins);
  }
  for_each_keyed_tile(source, pieces,
                      [bins](SortSpace<K>& space, Span tile, const K* bits, KeyRange) {
                        count_in_bins(space, bins, bits, tile.count);
                      });

  form_buckets(split, source.count);
  return split;
}

/// Joins neighbouring bins, and gives each piece a cursor into each bucket. What grows with the
/// number of threads is done by the threads.
template <class K>
void RadixSort<K>::form_buckets(Split& split, int64_t count) const {
  const auto spaces = spaces_.first(split.pieces.count());
  const auto bins = static_cast<int64_t>(split.bins.last + 1);
  int64_t* totals = spaces[0].bin_totals;
  const Partition shares = Partition::at_most(std::ssize(spaces), bins, cache_line_bytes);
  team_.run(shares.count(), [&](int64_t index, int64_t /*worker*/) {
    const Span share = shares[index];
    std::fill_n(totals + share.first, share.count, 0);
    for (const SortSpace<K>& space : spaces) {
      for (int64_t bin = share.first; bin < share.end(); ++bin)
        totals[bin] += space.bin_counts[slot_of(bin)];
    }
  });

  // If there is room for a bucket per key, this pass finishes the sort.
  const int64_t wanted_size = split.bins.shift == 0 && bins <= max_buckets ? 0 : bucket_size(count);
  uint16_t* bucket_of_bin = spaces[0].bucket_of_bin;
  int64_t buckets = 0;
  Span items{0, 0};
  int64_t bins_used = 0;
  const auto close_bucket = [&] {
    if (split.bins.shift > 0 || bins_used > 1) split.unsorted.push_back(items);
    items = {items.end(), 0};
    bins_used = 0;
    ++buckets;
  };
  for (int64_t bin = 0; bin < bins; ++bin) {
    const int64_t total = totals[bin];
    if (total > 0 && items.count > 0 && items.count + total > wanted_size) close_bucket();
    bucket_of_bin[bin] = narrow<uint16_t>(buckets);
    items.count += total;
    bins_used += total > 0;
  }
  close_bucket();

  team_.run(std::ssize(spaces), [&](int64_t piece, int64_t /*worker*/) {
    const SortSpace<K>& space = spaces[piece];
    std::fill_n(space.cursors, buckets, 0);
    for (int64_t bin = 0; bin < bins; ++bin)
      space.cursors[bucket_of_bin[bin]] += space.bin_counts[slot_of(bin)];
  });
  for (int64_t bucket = 0, cursor = 0; bucket < buckets; ++bucket) {
    for (SortSpace<K>& space : spaces) cursor += std::exchange(space.cursors[bucket], cursor);
  }
}

template <class K>
bool RadixSort<K>::bins_tell_elements(const KeyBins& bins) const {
  return bins.shift == 0 && !kernels_.shares_keys && !codec_.has_missing();
}

/// Brings the element of each bin to the first space. False if some bin has several.
template <class K>
bool RadixSort<K>::join_bin_elements(const Split& split) const {
  const auto spaces = spaces_.first(split.pieces.count());
  if (!std::ranges::all_of(spaces, &SortSpace<K>::bins_are_uniform)) return false;
  K* elements = spaces[0].bin_elements;
  for (const SortSpace<K>& other : spaces.subspan(1)) {
    for (uint64_t bin = 0; bin <= split.bins.last; ++bin) {
      const uint64_t slot = slot_of(bin);
      if (other.bin_counts[slot] == 0) continue;
      if (spaces[0].bin_counts[slot]++ > 0 && elements[slot] != other.bin_elements[slot])
        return false;
      elements[slot] = other.bin_elements[slot];
    }
  }
  return true;
}

/// Nothing need be moved where each bin stands for one element. False where one does not.
template <class K>
bool RadixSort<K>::write_from_histogram(const Split& split, Items<K> to) const {
  const bool decodes = bins_tell_elements(split.bins);
  if (to.indices || !(decodes || join_bin_elements(split))) return false;
  const auto element = [&](int64_t bin) {
    if (!decodes) return spaces_[0].bin_elements[slot_of(bin)];
    const auto key = static_cast<K>(split.bins.lowest + bin);
    K bits = 0;
    kernels_.elements(codec_, &key, 1, &bits);
    return bits;
  };

  const std::span totals(spaces_[0].bin_totals, split.bins.last + 1);
  const std::span ends = totals;
  std::inclusive_scan(totals.begin(), totals.end(), ends.begin());
  const Partition pieces(ends.back(), settings().chunk_bytes / bytes_of<K>);
  team_.run(pieces.count(), [&](int64_t index, int64_t /*worker*/) {
    const Span piece = pieces[index];
    int64_t bin = std::ranges::upper_bound(ends, piece.first) - ends.begin();
    for (int64_t at = piece.first; at < piece.end(); ++bin) {
      const int64_t end = std::min(ends[bin], piece.end());
      if (at < end) std::fill(to.bits + at, to.bits + end, element(bin));
      at = end;
    }
    checkpoint(piece.count * (passes - splitting_passes + 1));
  });
  return true;
}

template <class K>
void RadixSort<K>::scatter(const ItemSource<K>& source, const Split& split, Items<K> to) const {
  for_each_keyed_tile(
      source, split.pieces, [&](SortSpace<K>& space, Span tile, const K* bits, KeyRange) {
        const KeyBins bins = split.bins;
        const Items<K> target = to;
        const uint16_t* bucket_of_bin = spaces_[0].bucket_of_bin;
        const K* keys = space.keys;
        const int64_t* indices = source.indices;
        // A bound only for input that another thread changes.
        const int64_t last = source.count - 1;
        const auto bucket_of = [=](int64_t i) { return bucket_of_bin[bins.of(keys[i])]; };
        if (!target.indices) {
          return distribute(tile.count, space.cursors, bucket_of, [=](int64_t i, int64_t place) {
            append(target.bits + std::min(place, last), bits[i]);
          });
        }
        distribute(tile.count, space.cursors, bucket_of, [=](int64_t i, int64_t place) {
          append(target.bits + std::min(place, last), bits[i]);
          append(target.indices + std::min(place, last),
                 indices ? indices[tile.first + i] : tile.first + i);
        });
      });
}

/// A bucket goes to one thread if that thread's share of the spare will do, and otherwise to all.
template <class K>
void RadixSort<K>::sort_buckets(const std::vector<Span>& buckets, Items<K> items,
                                Spare spare) const {
  const int64_t share = spare.capacity / team_.size();
  const auto suits_one = [&](Span bucket) { return bucket.count <= std::max(share, leaf_limit()); };
  team_.run(std::ssize(buckets), [&](int64_t index, int64_t worker) {
    const Span bucket = buckets[index];
    if (!suits_one(bucket)) return;
    RadixSort(codec_, kernels_, Team::solo(), spaces_.subspan(worker, 1))
        .sort_in_place(items + bucket.first, bucket.count, {spare.items + worker * share, share});
  });
  for (const Span bucket : buckets) {
    if (!suits_one(bucket)) sort_in_place(items + bucket.first, bucket.count, spare);
  }
}

template <class K>
void RadixSort<K>::sort_in_place(Items<K> items, int64_t count, Spare spare) const {
  if (count <= leaf_limit()) {
    sort_leaf(items, count, spaces_[0].keys);
    checkpoint(count * (passes - splitting_passes));
    return;
  }
  const Partition pieces(count, leaf_limit());
  team_.run(pieces.count(), [&](int64_t piece, int64_t /*worker*/) {
    (items + pieces[piece].first).copy_to(spare.items + pieces[piece].first, pieces[piece].count);
    poll();
  });
  const auto read = [&](int64_t /*worker*/, Span tile) -> const K* {
    return spare.items.bits + tile.first;
  };
  const ItemSource<K> source{read, count, spare.items.indices};
  const Split split = plan_split(source, items.indices);
  if (write_from_histogram(split, items)) return;
  scatter(source, split, items);
  sort_buckets(split.unsorted, items, spare);
}

/// Keys that lie densely, as those of a long line must, need only be counted. False for others.
template <class K>
bool RadixSort<K>::sort_by_counting(K* bits, int64_t count, const K* keys, KeyRange range) const {
  const uint64_t last = range.highest - range.lowest;
  if (last >= static_cast<uint64_t>(count)) return false;
  uint32_t* counts = spaces_[0].digit_counts;
  std::fill_n(counts, last + 1, 0);
  for (int64_t i = 0; i < count; ++i) ++counts[keys[i] - range.lowest];
  return kernels_.repeat(codec_, range, counts, count, bits);
}

template <class K>
void RadixSort<K>::sort_by_one_digit(Items<K> items, int64_t count, const K* keys,
                                     KeyRange range) const {
  const Digit<K> digit{static_cast<K>(range.lowest), 0, (1U << range.bits()) - 1};
  uint32_t* counts = spaces_[0].digit_counts;
  std::fill_n(counts, digit.mask + 1, 0);
  for (int64_t i = 0; i < count; ++i) ++counts[digit(keys[i])];
  scatter_by_digit(items, spaces_[0].leaf_spare, count, keys, digit, counts);
  spaces_[0].leaf_spare.copy_to(items, count);
}

/// Two counting passes sort by the top two digits. That leaves only short runs undecided, unless
/// the keys cluster, and each such run is sorted in the same way.
template <class K>
void RadixSort<K>::sort_leaf(Items<K> items, int64_t count, K* keys) const {
  const KeyRange range = kernels_.keys(codec_, items.bits, count, keys);
  if (count <= insertion_limit) return insertion_sort(items, count, keys);
  if (range.bits() == 0) return;
  if (!items.indices && sort_by_counting(items.bits, count, keys, range)) return;

  if (range.bits() <= digit_bits(count)) return sort_by_one_digit(items, count, keys, range);

  const int sorted_bits = std::min(range.bits(), 2 * digit_bits(count));
  const int undecided_bits = range.bits() - sorted_bits;
  const int low_bits = sorted_bits / 2;
  const auto lowest = static_cast<K>(range.lowest);
  const Digit<K> low{lowest, undecided_bits, (1U << low_bits) - 1};
  const Digit<K> high{lowest, undecided_bits + low_bits, (1U << (sorted_bits - low_bits)) - 1};
  uint32_t* low_counts = spaces_[0].digit_counts;
  uint32_t* high_counts = low_counts + low.mask + 1;
  std::fill(low_counts, high_counts + high.mask + 1, 0);
  for (int64_t i = 0; i < count; ++i) {
    const K key = keys[i];
    ++low_counts[low(key)];
    ++high_counts[high(key)];
  }
  const Items<K> spare = spaces_[0].leaf_spare;
  scatter_by_digit(items, spare, count, keys, low, low_counts);
  kernels_.keys(codec_, spare.bits, count, keys);
  scatter_by_digit(spare, items, count, keys, high, high_counts);
  if (undecided_bits == 0) return;

  kernels_.keys(codec_, items.bits, count, keys);
  const Digit<K> both{lowest, undecided_bits, UINT32_MAX};
  for (int64_t i = 1; i < count; ++i) {
    if (keys[i] >= keys[i - 1]) continue;
    const uint32_t digits = both(keys[i]);
    int64_t first = i - 1;
    while (first > 0 && both(keys[first - 1]) == digits) --first;
    while (i + 1 < count && both(keys[i + 1]) == digits) ++i;
    if (const int64_t run = i + 1 - first; run <= insertion_limit) {
      insertion_sort(items + first, run, keys + first);
    } else {
      sort_leaf(items + first, run, keys + first);
    }
  }
}

template struct SortSpace<uint8_t>;
template struct SortSpace<uint16_t>;
template struct SortSpace<uint32_t>;
template struct SortSpace<uint64_t>;
template class RadixSort<uint8_t>;
template class RadixSort<uint16_t>;
template class RadixSort<uint32_t>;
template class RadixSort<uint64_t>;

}  // namespace lx::cpu

// One read of the line, whatever its order, and O(k) memory. The read (topk_filter.h) keeps the
// lowest key of each group of elements, and only the k best groups are read again.
//
// Both choices are made by radix select: histograms narrow down a cut, such that every key below
// it is chosen, and the first so many that equal it. For a large k that runs on the whole line.
#include "cpu/radix_select.h"

#include <limits>

#include "cpu/iterator.h"
#include "cpu/kernels/compress.h"
#include "runtime/progress.h"

namespace lx::cpu {
namespace {

int histogram_bits(int64_t count) { return std::clamp(bit_width(count), 4, 11); }

}  // namespace

template <class K>
SelectSpace<K>::SelectSpace(Arena& arena, int64_t length) {
  const int64_t tile = std::min(length, tile_elements(bytes_of<K>));
  keys = arena.take<K>(tile);
  inside = arena.take<Bool>(tile);
  places = arena.take<uint32_t>(tile);
  bin_counts = arena.take<int64_t>(int64_t{1} << histogram_bits(length));
}

template <class K>
int64_t RadixSelect<K>::select(const ItemSource<K>& source, int64_t k, int64_t capacity,
                               const TopkFilter<K>& filter, Emit emit) const {
  Field field{source};
  uint64_t bound = std::numeric_limits<K>::max();
  if (filter.groups.count() > 0) {
    const auto read = [&](int64_t /*worker*/, Span tile) -> const K* {
      return filter.lowest_keys + tile.first;
    };
    const ItemSource<K> leaders{read, filter.groups.count()};
    const KeyCodec as_they_are;
    const RankKernels kernels = rank_kernels(dtype_of<K>());
    const RadixSelect among_leaders(as_they_are, kernels, team_, spaces_);
    bound = among_leaders.find_cut({leaders}, k, bound);
    among_leaders.collect({leaders}, bound, k - among_leaders.tally({leaders}, bound),
                          [&](int64_t slot, int64_t group, K) {
                            filter.chosen[slot] = filter.contenders(group, bound);
                          });
    field.unit_size = filter.groups.of_row.size();
    field.chosen = {filter.chosen, filter.chosen + k};

    // Unless the best cluster, few but the leaders are below the bound.
    if (const int64_t below = tally(field, bound); below <= capacity) {
      return collect(field, bound, k - below, emit);
    }
  }
  const uint64_t cut = find_cut(field, k, bound);
  const int64_t below = tally(field, cut);
  // Only if another thread is writing to the input can there be too many.
  return below <= k ? collect(field, cut, k - below, emit) : 0;
}

template <class K>
Partition RadixSelect<K>::pieces_of(const Field& field) const {
  const Team worthwhile = Team::for_work(field.size(), 4 * bytes_of<K>);
  return Partition::at_most(std::min(team_.size(), worthwhile.size()), field.units(), 1);
}

/// Calls `visit(space, first position, bits, count)` for tiles, in order within each piece, with
/// the keys of the tile in the piece's space, and the `count` places of those in the range.
template <class K>
template <class Visitor>
void RadixSelect<K>::for_each_within(const Field& field, KeyRange range,
                                     const Visitor& visit) const {
  const Partition pieces = pieces_of(field);
  const int64_t tile_size = tile_elements(bytes_of<K>);
  team_.run(pieces.count(), [&](int64_t piece, int64_t /*worker*/) {
    SelectSpace<K>& space = spaces_[piece];
    const auto scan = [&](Span positions) {
      for (const Span tile : Partition(positions, tile_size)) {
        const K* bits = field.source.read(piece, tile);
        const KeyRange present = kernels_.keys(codec_, bits, tile.count, space.keys);
        checkpoint(tile.count);
        if (present.lowest > range.highest || present.highest < range.lowest) continue;
        kernels_.within(range, space.keys, tile.count, space.inside);
        visit(space, tile.first, bits, true_places(space.inside, tile.count, space.places));
      }
    };
    const Span units = pieces[piece];
    if (field.chosen.empty()) return scan(units);
    for (const Span part : field.chosen.subspan(units.first, units.count)) scan(part);
  });
}

/// At least k keys must be at or below `bound`.
template <class K>
uint64_t RadixSelect<K>::find_cut(const Field& field, int64_t k, uint64_t bound) const {
  const auto spaces = spaces_.first(pieces_of(field).count());
  const int bits = histogram_bits(std::min(field.source.count, field.size()));
  KeyRange range{0, bound};
  while (range.lowest < range.highest) {
    const KeyBins bins(range, bits);
    for (SelectSpace<K>& space : spaces) {
      std::fill_n(space.bin_counts, bins.last + 1, 0);
      space.range = {};
    }
    for_each_within(field, range, [bins](SelectSpace<K>& space, int64_t, const K*, int64_t count) {
      KeyRange seen = space.range;
      for (int64_t i = 0; i < count; ++i) {
        const K key = space.keys[space.places[i]];
        ++space.bin_counts[bins.of(key)];
        seen.include({key, key});
      }
      space.range = seen;
    });

    uint64_t bin = 0;
    int64_t in_bin = 0;
    for (;; ++bin, k -= in_bin) {
      in_bin = 0;
      for (const SelectSpace<K>& space : spaces) in_bin += space.bin_counts[bin];
      if (in_bin >= k || bin == bins.last) break;
    }
    KeyRange seen;
    for (const SelectSpace<K>& space : spaces) seen.include(space.range);
    const KeyRange keys = bins.keys_of(bin);
    range = {std::max(keys.lowest, seen.lowest), std::min(keys.highest, seen.highest)};
    if (in_bin == k) break;
  }
  return range.highest;
}

/// Counts the keys below the cut, and leaves each piece's counts for `collect`.
template <class K>
int64_t RadixSelect<K>::tally(const Field& field, uint64_t cut) const {
  for (SelectSpace<K>& space : spaces_) space.below = space.tied = 0;
  for_each_within(field, {0, cut}, [cut](SelectSpace<K>& space, int64_t, const K*, int64_t count) {
    int64_t tied = 0;
    for (int64_t i = 0; i < count; ++i) tied += space.keys[space.places[i]] == cut;
    space.tied += tied;
    space.below += count - tied;
  });
  int64_t below = 0;
  for (const SelectSpace<K>& space : spaces_) below += space.below;
  return below;
}

/// Emits the keys below the cut, and the first `ties` that equal it. Returns how many in all.
template <class K>
int64_t RadixSelect<K>::collect(const Field& field, uint64_t cut, int64_t ties, Emit emit) const {
  int64_t slots = 0;
  for (SelectSpace<K>& space : spaces_) {
    space.tied = std::clamp<int64_t>(ties, 0, space.tied);
    ties -= space.tied;
    space.slots = {slots, space.below + space.tied};
    slots = space.slots.end();
  }
  for_each_within(field, {0, cut},
                  [&](SelectSpace<K>& space, int64_t first, const K* bits, int64_t count) {
                    for (int64_t i = 0; i < count && space.slots.count > 0; ++i) {
                      const uint32_t place = space.places[i];
                      if (space.keys[place] == cut && --space.tied < 0) continue;
                      emit(space.slots.first, first + place, bits[place]);
                      space.slots = {space.slots.first + 1, space.slots.count - 1};
                    }
                  });
  return slots;
}

template struct SelectSpace<uint8_t>;
template struct SelectSpace<uint16_t>;
template struct SelectSpace<uint32_t>;
template struct SelectSpace<uint64_t>;
template class RadixSelect<uint8_t>;
template class RadixSelect<uint16_t>;
template class RadixSelect<uint32_t>;
template class RadixSelect<uint64_t>;

}  // namespace lx::cpu

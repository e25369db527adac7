// Radix select. Each round reads the line, makes a histogram of every interval of keys that holds a
// wanted rank, and narrows the interval to one bin. Once the keys in all intervals fit a buffer,
// later rounds read only that: a median takes one read of bytes, and two or three of floats.
#include "cpu/rank_select.h"

#include <limits>

#include "cpu/iterator.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

constexpr int least_bin_bits = 4;
/// More than this are searched for each key, which then beats halving them.
constexpr int64_t few_intervals = 16;

/// The intervals of a round share these, which stay in the L2 cache unless the ranks are very many.
int64_t counters_for(int64_t length, int64_t ranks) {
  const int64_t affordable = std::min(length / 2, settings().chunk_bytes / 32);
  return int64_t{1} << std::max(std::clamp(bit_width(affordable) - 1, 6, 16),
                                bit_width(ranks - 1) + least_bin_bits);
}

}  // namespace

template <class K>
int64_t RankSelect<K>::most_ranks() {
  return std::clamp(settings().chunk_bytes / 64, 2 * few_intervals, GuideTable::longest);
}

template <class K>
RankSelect<K>::Space::Space(Arena& arena, int64_t length, int64_t ranks)
    : tile(std::min(length, tile_elements(bytes_of<K>))),
      levels(arena.take<K>(tile * (bit_width(std::min(ranks, few_intervals)) + 2))),
      spare(arena.take<K>(tile)),
      inside(arena.take<Bool>(tile)),
      places(arena.take<int64_t>(ranks > few_intervals ? tile : 0)),
      counts(arena.take<int64_t>(counters_for(length, std::min(ranks, most_ranks())))),
      seen(arena.take<KeyRange>(std::min(ranks, most_ranks()))) {}

template <class K>
RankSelect<K>::Memory::Memory(Arena& arena, int64_t length, int64_t ranks)
    : wanted(arena.take<Wanted>(ranks)),
      open(arena.take<Interval>(std::min(ranks, most_ranks()))),
      narrowed(arena.take<Interval>(std::min(ranks, most_ranks()))),
      guide(arena, ranks > few_intervals ? std::min(ranks, most_ranks()) : 0),
      capacity(std::min(length, settings().chunk_bytes / bytes_of<K>)),
      kept(arena.take<K>(capacity)) {}

template <class K>
void RankSelect<K>::find(const ItemSource<K>& source, std::span<const int64_t> ranks, K* keys) {
  const int64_t rank_count = std::ssize(ranks);
  for (int64_t slot = 0; slot < rank_count; ++slot) line_.wanted[slot] = {ranks[slot], slot};
  std::ranges::sort(std::span(line_.wanted, rank_count), {}, &Wanted::rank);
  // Neighbouring ranks go together, so that most keys are ruled out at once.
  for (const Span wanted : Partition(rank_count, most_ranks())) find_together(source, wanted, keys);
}

template <class K>
void RankSelect<K>::find_together(const ItemSource<K>& source, Span wanted, K* keys) {
  line_.open[0] = {{0, std::numeric_limits<K>::max()}, source.count, wanted};
  open_count_ = 1;
  keeps_ = false;

  while (open_count_ > 0) {
    // The buffer is thinned out in place, which only one thread can do.
    const bool reads_kept = keeps_;
    const int64_t length = reads_kept ? std::min(kept_count_.load(), line_.capacity) : source.count;
    const Team team = reads_kept ? Team::solo() : team_;
    const std::span<const Space> spaces = spaces_.first(team.size());

    int64_t in_play = 0;
    for (const Interval& interval : std::span(line_.open, open_count_)) in_play += interval.count;
    keeps_ = reads_kept || in_play <= line_.capacity;
    kept_count_ = 0;
    const int64_t counters = counters_for(std::min(in_play, source.count), wanted.count);
    bin_bits_ = std::clamp(bit_width(counters / open_count_) - 1, least_bin_bits,
                           std::numeric_limits<K>::digits);
    if (open_count_ > few_intervals)
      line_.guide.build(open_count_, [&](int64_t i) { return line_.open[i].keys.lowest; });
    for (const Space& space : spaces) {
      std::fill_n(space.counts, open_count_ << bin_bits_, 0);
      std::fill_n(space.seen, open_count_, KeyRange{});
    }

    const Partition tiles(length, spaces[0].tile);
    team.for_each(tiles.count(), tiles.size() * bytes_of<K>, [&](int64_t index, int64_t worker) {
      const Span tile = tiles[index];
      const Space& space = spaces[worker];
      const KeyRange present =
          reads_kept ? key_kernels_.keys({}, line_.kept + tile.first, tile.count, space.levels)
                     : kernels_.keys(codec_, source.read(worker, tile), tile.count, space.levels);
      sift(space, {space.levels, tile.count, present}, {0, open_count_}, space.levels + space.tile);
      checkpoint(reads_kept ? 0 : tile.count);
    });
    narrow_down(spaces, keys);
  }
}

/// Hands each interval its keys, by halves, so that several intervals cost few vector passes.
template <class K>
void RankSelect<K>::sift(const Space& space, Keys keys, Span intervals, K* next_level) {
  const KeyRange hull{line_.open[intervals.first].keys.lowest,
                      line_.open[intervals.end() - 1].keys.highest};
  if (keys.present.lowest > hull.highest || keys.present.highest < hull.lowest) return;
  if (keys.present.lowest < hull.lowest || keys.present.highest > hull.highest) {
    kernels_.within(hull, keys.items, keys.count, space.inside);
    const int64_t inside = compress_(space.inside, keys.items, keys.count, space.spare);
    if (inside == 0) return;
    keys = {next_level, inside, key_kernels_.keys({}, space.spare, inside, next_level)};
  }
  if (intervals.count == 1) return count(space, keys, intervals.first);
  if (intervals.count > few_intervals) return count_among_many(space, keys);
  for (const Span half : Partition(intervals, ceil_div(intervals.count, 2)))
    sift(space, keys, half, next_level + space.tile);
}

template <class K>
void RankSelect<K>::count(const Space& space, const Keys& keys, int64_t interval) {
  const KeyBins bins(line_.open[interval].keys, bin_bits_);
  int64_t* counts = space.counts + (interval << bin_bits_);
  space.seen[interval].include(keys.present);
  if (const uint64_t bin = bins.of(keys.present.lowest); bin == bins.of(keys.present.highest)) {
    counts[bin] += keys.count;
  } else {
    for (const K key : std::span(keys.items, keys.count))
      ++counts[(key - bins.lowest) >> bins.shift];
  }
  keep(std::span(keys.items, keys.count));
}

/// No key is below the first interval.
template <class K>
void RankSelect<K>::count_among_many(const Space& space, const Keys& keys) {
  const Interval* open = line_.open;
  int64_t* places = space.places;
  line_.guide.search(std::span(keys.items, keys.count), true, places);
  int64_t inside = 0;
  for (int64_t i = 0; i < keys.count; ++i) {
    const K key = keys.items[i];
    const int64_t interval = places[i] - 1;
    space.spare[inside] = key;
    places[inside] = interval;
    inside += key <= open[interval].keys.highest;
  }
  const int bits = bin_bits_;
  for (int64_t i = 0; i < inside; ++i) {
    const K key = space.spare[i];
    const int64_t interval = places[i];
    ++space.counts[(interval << bits) + KeyBins(open[interval].keys, bits).of(key)];
    space.seen[interval].include({key, key});
  }
  keep(std::span<const K>(space.spare, inside));
}

template <class K>
void RankSelect<K>::keep(std::span<const K> keys) {
  if (!keeps_) return;
  // Only if another thread is writing to the input can there be too many.
  const int64_t first = std::min(kept_count_.fetch_add(std::ssize(keys)), line_.capacity);
  std::copy_n(keys.data(), std::min(std::ssize(keys), line_.capacity - first), line_.kept + first);
}

/// Gives a key to each rank that has only one left, and opens the bins of the others.
template <class K>
void RankSelect<K>::narrow_down(std::span<const Space> spaces, K* keys) {
  int64_t opened = 0;
  int64_t still_wanted = 0;
  for (int64_t i = 0; i < open_count_; ++i) {
    const Interval& interval = line_.open[i];
    const KeyBins bins(interval.keys, bin_bits_);
    int64_t* counts = spaces[0].counts + (i << bin_bits_);
    KeyRange seen = spaces[0].seen[i];
    for (const Space& other : spaces.subspan(1)) {
      seen.include(other.seen[i]);
      for (uint64_t bin = 0; bin <= bins.last; ++bin)
        counts[bin] += other.counts[(i << bin_bits_) + bin];
    }

    uint64_t bin = 0;
    int64_t below = 0;
    for (const Wanted wanted :
         std::span(line_.wanted + interval.wanted.first, interval.wanted.count)) {
      if (wanted.rank <= 0 || wanted.rank >= interval.count - 1) {
        keys[wanted.slot] = static_cast<K>(wanted.rank <= 0 ? seen.lowest : seen.highest);
        continue;
      }
      while (bin < bins.last && below + counts[bin] <= wanted.rank) below += counts[bin++];
      const KeyRange range{std::max(bins.keys_of(bin).lowest, seen.lowest),
                           std::min(bins.keys_of(bin).highest, seen.highest)};
      if (range.lowest >= range.highest) {
        keys[wanted.slot] = static_cast<K>(range.lowest);
        continue;
      }
      if (opened == 0 || line_.narrowed[opened - 1].keys.lowest != range.lowest)
        line_.narrowed[opened++] = {range, counts[bin], {still_wanted, 0}};
      ++line_.narrowed[opened - 1].wanted.count;
      line_.wanted[still_wanted++] = {wanted.rank - below, wanted.slot};
    }
  }
  std::swap(line_.open, line_.narrowed);
  open_count_ = opened;
}

template class RankSelect<uint8_t>;
template class RankSelect<uint16_t>;
template class RankSelect<uint32_t>;
template class RankSelect<uint64_t>;

}  // namespace lx::cpu

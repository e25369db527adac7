#include "cpu/topk_filter.h"

#include <limits>

#include "cpu/iterator.h"
#include "math/topk_groups.h"
#include "runtime/progress.h"

namespace lx::cpu {
namespace {

/// Rows must be many enough to fill vectors, and long enough to make few more groups.
std::optional<Grid> side_by_side(const Grid& lines, int64_t k) {
  constexpr int64_t least_rows = 16;
  const std::optional<Grid> folded = lines.folded();
  if (!folded || folded->rows().size() < least_rows) return std::nullopt;
  const int64_t group = topk_group_size(lines.columns().size(), k);
  if (group == 0 || group > UINT32_MAX || folded->columns().size() < group / 8) return std::nullopt;
  return folded->transposed();
}

Groups groups_for(int64_t length, int64_t k, int64_t rows) {
  const int64_t size = topk_group_size(length, k);
  return size == 0 ? Groups{} : Groups{rows, Partition(length / rows, size)};
}

/// Wide tiles read fastest, but each worker needs a few tasks.
int64_t lanes_for(const Groups& groups, int64_t workers, int64_t key_bytes) {
  // The best two, with their 32-bit rows, must stay in the cache beside a tile.
  const int64_t widest = tile_elements(2 * std::max(key_bytes, bytes_of<uint32_t>));
  return std::clamp(groups.count() / (4 * workers), widest / 16, widest);
}

}  // namespace

template <class K>
LeaderSearch<K>::LeaderSearch(const Grid& lines, const KeyCodec& codec, int64_t k, int64_t workers)
    : codec_(codec),
      kernels_(rank_kernels(ranked_as(lines.dtype()))),
      side_by_side_(side_by_side(lines, k)),
      groups_(groups_for(lines.columns().size(), k,
                         side_by_side_ ? side_by_side_->columns().size() : 1)),
      lanes_(groups_.rows, lanes_for(groups_, workers, bytes_of<K>)),
      tile_length_(4 * tile_elements(bytes_of<K>) / lanes_.size()),
      workers_(side_by_side_ ? workers : 0, [&](Arena& arena) {
        const Grid& grid = side_by_side_ ? *side_by_side_ : lines;
        return Worker{Reader(arena, grid, ranked_as(lines.dtype()), lanes_.size() * tile_length_),
                      arena.take<K>(lanes_.size())};
      }) {}

template <class K>
void LeaderSearch<K>::run(int64_t line, const ItemSource<K>& source, Team team, int64_t first,
                          const TopkFilter<K>& into) const {
  if (side_by_side_) return across(line, team, first, into);
  if (groups_.count() > 0) along(source, team, into.lowest_keys);
}

template <class K>
void LeaderSearch<K>::along(const ItemSource<K>& source, Team team, K* lowest) const {
  const int64_t group = groups_.of_row.size();
  const int64_t tile_size = tile_elements(bytes_of<K>);
  const Partition parts(source.count, std::max(group, tile_size));  // both are powers of two
  team.for_each(parts.count(), parts.size() * bytes_of<K>, [&](int64_t part, int64_t worker) {
    K* own = lowest + parts[part].first / group;
    for (const Span tile : Partition(parts[part], tile_size)) {
      const K earlier = tile.first % group == 0 ? std::numeric_limits<K>::max() : *own;
      kernels_.lowest_keys(codec_, source.read(worker, tile), tile.count, group, own);
      *own = std::min(*own, earlier);
      checkpoint(tile.count);
    }
  });
}

template <class K>
void LeaderSearch<K>::across(int64_t line, Team team, int64_t first,
                             const TopkFilter<K>& into) const {
  const Partition& parts = groups_.of_row;
  const int64_t task_bytes = parts.size() * lanes_.size() * bytes_of<K>;
  team.for_each(parts.count() * lanes_.count(), task_bytes, [&](int64_t task, int64_t w) {
    Worker& worker = workers_[first + w];
    const int64_t part = task / lanes_.count();
    const Span rows = lanes_[task % lanes_.count()];
    const int64_t at = part * groups_.rows + rows.first;
    std::fill_n(worker.lowest, rows.count, std::numeric_limits<K>::max());
    std::fill_n(into.runners_up + at, rows.count, std::numeric_limits<K>::max());
    std::fill_n(into.leading_places + at, rows.count, 0);
    for (const Span positions : Partition(parts[part], tile_length_)) {
      kernels_.compete(codec_, worker.reader.read({line, positions, rows}),
                       narrow<uint32_t>(positions.first - parts[part].first),
                       {worker.lowest, into.runners_up + at, into.leading_places + at});
      checkpoint(positions.count * rows.count);
    }
    for (int64_t r = 0; r < rows.count; ++r)
      into.lowest_keys[(rows.first + r) * parts.count() + part] = worker.lowest[r];
  });
}

template class LeaderSearch<uint8_t>;
template class LeaderSearch<uint16_t>;
template class LeaderSearch<uint32_t>;
template class LeaderSearch<uint64_t>;

}  // namespace lx::cpu

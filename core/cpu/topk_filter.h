// The one read of a top-k, which keeps the lowest key of each group of elements.
#pragma once

#include <cstdint>
#include <optional>

#include "cpu/items.h"
#include "cpu/kernels/rank.h"
#include "cpu/tile_io.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// A line cut into rows, and each row into groups, which are numbered in the line's order.
struct Groups {
  int64_t rows = 0;
  Partition of_row;

  /// Whether the rows lie side by side, so that each element of a group has a cache line to itself.
  bool are_scattered() const { return rows > 1; }
  int64_t count() const { return rows * of_row.count(); }
  Span operator[](int64_t group) const {
    const Span part = of_row[group % of_row.count()];
    return {group / of_row.count() * of_row.total() + part.first, part.count};
  }
};

/// A line's memory for ruling out most of it.
template <class K>
struct TopkFilter {
  TopkFilter(Arena& arena, const Groups& all, int64_t k)
      : groups(all),
        lowest_keys(arena.take<K>(all.count())),
        runners_up(arena.take<K>(all.are_scattered() ? all.count() : 0)),
        leading_places(arena.take<uint32_t>(all.are_scattered() ? all.count() : 0)),
        chosen(arena.take<Span>(all.count() > 0 ? k : 0)) {}

  /// What must be read again to find a group's keys up to `bound`: often its leader alone.
  Span contenders(int64_t group, uint64_t bound) const {
    const Span members = groups[group];
    if (!groups.are_scattered()) return members;
    const int64_t parts = groups.of_row.count();
    const int64_t at = group % parts * groups.rows + group / parts;
    return runners_up[at] <= bound ? members : Span{members.first + leading_places[at], 1};
  }

  Groups groups;
  K* lowest_keys;
  // Of scattered groups, in the order of memory:
  K* runners_up;
  uint32_t* leading_places;
  Span* chosen;
};

/// Reads lines in the order of memory. A line that runs against it is taken as rows that lie side
/// by side, and any other as one row.
template <class K>
class LeaderSearch {
 public:
  LeaderSearch(const Grid& lines, const KeyCodec& codec, int64_t k, int64_t workers);

  /// None, if little could be ruled out.
  const Groups& groups() const { return groups_; }

  /// `source` reads the same line. The team's workers are those from `first` on.
  void run(int64_t line, const ItemSource<K>& source, Team team, int64_t first,
           const TopkFilter<K>& into) const;

 private:
  struct Worker {
    Reader reader;
    K* lowest;
  };

  void along(const ItemSource<K>& source, Team team, K* lowest) const;
  void across(int64_t line, Team team, int64_t first, const TopkFilter<K>& into) const;

  const KeyCodec& codec_;
  RankKernels kernels_;
  /// With a column for each row of the groups.
  std::optional<Grid> side_by_side_;
  Groups groups_;
  Partition lanes_;
  int64_t tile_length_;
  Scratch<Worker> workers_;
};

}  // namespace lx::cpu

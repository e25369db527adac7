// The states of a reduction by key or by segment: for each lane group a table, laid out as its tile
// of the result is.
//
//   GroupTables tables(reducer, lines, groups, all_at_once);
//   tables.start({0, tables.capacity()});
//   tables.add_by_keys(lines, keys);  // for each part of the lines
//   tables.finish(out);
#pragma once

#include <cstdint>
#include <span>

#include "cpu/iterator.h"
#include "cpu/kernels/groups.h"
#include "cpu/tile_io.h"

namespace lx::cpu {

class GroupTables {
 public:
  /// `model` is as large as any lines that are added. Unless `all_at_once`, there may be room for
  /// only some of its lane groups.
  GroupTables(const GroupReducer& reducer, const Lines& model, int64_t groups, bool all_at_once);

  int64_t lane_groups() const { return tiling_.lane_groups(); }
  int64_t capacity() const { return capacity_; }

  /// Empties the tables, which are from now on those of these lane groups.
  void start(Span lane_groups);
  void add_by_keys(const Lines& x, const Array& keys) const;
  /// The lines start at `origin`, as the offsets count.
  void add_segments(const Lines& x, std::span<const int64_t> offsets, int64_t origin) const;
  void finish(const Lines& out) const;

 private:
  bool is_along() const { return tiling_.direction() == LineTiling::Direction::along; }
  std::byte* state(std::byte* states, int64_t index) const {
    return states + index * reducer_.state_bytes;
  }
  /// That of a lane group, among `tables` that lie as ours do.
  std::byte* table(std::byte* tables, int64_t lane_group) const {
    return state(tables, (lane_group - held_.first) * table_states_);
  }
  int64_t table_bytes() const { return saturating_product(table_states_, reducer_.state_bytes); }
  int64_t held_elements(const Lines& x) const {
    return held_.count * tiling_.tile_lanes() * x.length();
  }

  Partition pieces_of(const Lines& x, int64_t most) const;
  Reader reader(Arena& arena, const Grid& source) const;
  /// Calls `visit(Span)` on all cores, for parts of the states that are held.
  void for_each_strip(FunctionRef<void(Span)> visit) const;
  /// The table has a state for each lane and each of the segments that have these ends.
  void add_segment_tile(const Block& elements, Span positions, std::span<const int64_t> ends,
                        int64_t* keys, std::byte* states) const;

  const GroupReducer& reducer_;
  int64_t groups_;
  int64_t item_bytes_;
  LineTiling tiling_;
  /// How many lane groups advance together.
  int64_t abreast_;
  int64_t table_states_;
  int64_t capacity_;
  Buffer<std::byte> states_;
  Span held_{};
};

}  // namespace lx::cpu

// What sorting and selecting share: both take one line at a time, and give items in order.
#pragma once

#include <cstdint>
#include <optional>

#include "cpu/items.h"
#include "cpu/iterator.h"
#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// Gives each line to one thread when there are enough, and otherwise to all threads in turn.
class LineSchedule {
 public:
  LineSchedule(const Lines& x, int64_t bytes_each)
      : team_(Team::for_work(x.array.size(), bytes_each)),
        lines_(x.count()),
        line_bytes_(saturating_product(x.length(), bytes_each)),
        one_at_a_time_(lines_ < 4 * team_.size() &&
                       Team::for_work(x.length(), bytes_each).size() > 1) {}

  int64_t workers() const { return team_.size(); }
  int64_t lines_at_once() const { return one_at_a_time_ ? 1 : team_.size(); }

  /// Calls `body(line, team, first)`. The line's team is the workers from `first` on, and `first`
  /// also numbers the lines that are in work at once.
  template <class Body>
  void run(const Body& body) const {
    const Team inner = one_at_a_time_ ? team_ : Team::solo();
    team_.at_most(lines_at_once()).for_each(lines_, line_bytes_, [&](int64_t line, int64_t first) {
      body(line, inner, first);
    });
  }

 private:
  Team team_;
  int64_t lines_;
  int64_t line_bytes_;
  bool one_at_a_time_;
};

/// Where one result of T goes for a line: straight into the array if that can hold all `capacity`
/// items side by side, and otherwise into scratch, from which the array's share is copied.
template <class T>
class ResultLine {
 public:
  /// With no grid, the result is only scratch.
  ResultLine(Arena& arena, const std::optional<Grid>& grid, int64_t capacity)
      : grid_(grid ? &*grid : nullptr),
        direct_(grid && grid->columns().size() == capacity &&
                grid->in_place(Grid::line_tile(0, {0, capacity}))),
        scratch_(arena.take<T>(direct_ ? 0 : capacity)) {}

  T* open(int64_t line) const {
    return direct_ ? reinterpret_cast<T*>(grid_->matrix(line)) : scratch_;
  }

  void close(int64_t line) const {
    if (direct_ || !grid_) return;
    for (const Span part : Partition(grid_->columns().size(), tile_elements(bytes_of<T>))) {
      const Tile tile = Grid::line_tile(line, part);
      store(Block::packed(scratch_ + part.first, tile), *grid_, tile);
      checkpoint(part.count);
    }
  }

 private:
  const Grid* grid_;
  bool direct_;
  T* scratch_;
};

inline std::optional<Grid> grid_of(const Lines* lines) {
  return lines ? std::optional(Grid::of_lines(*lines)) : std::nullopt;
}

}  // namespace lx::cpu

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
/// items side by side, and otherwise into scratch, from which the array's share is copied. Lines
/// that interleave in the array wait there for each other, so as to write whole cache lines.
template <class T>
class ResultLine {
 public:
  /// With no grid, the result is only scratch.
  ResultLine(Arena& arena, const std::optional<Grid>& grid, int64_t capacity)
      : grid_(grid ? &*grid : nullptr),
        capacity_(capacity),
        direct_(grid && grid->columns().size() == capacity &&
                grid->in_place({0, {0, 1}, {0, capacity}})),
        most_waiting_(grid && !direct_ && grid->runs_down_columns() ? lines_abreast(*grid, capacity)
                                                                    : 1),
        scratch_(arena.take<T>(direct_ ? 0 : most_waiting_ * capacity)) {}

  T* open(int64_t line) {
    if (direct_) return reinterpret_cast<T*>(grid_->data() + grid_->rows().offset(line));
    if (line != waiting_.end()) flush();
    if (waiting_.count == 0) waiting_.first = line;
    return scratch_ + waiting_.count * capacity_;
  }

  void close() {
    if (direct_ || !grid_) return;
    if (++waiting_.count == most_waiting_) flush();
  }

  /// Must follow the last line.
  void flush() {
    if (waiting_.count == 0) return;
    for (const Span part : Partition(grid_->columns().size(), tile_elements(bytes_of<T>))) {
      auto* first = reinterpret_cast<std::byte*>(scratch_ + part.first);
      store({first, waiting_.count, part.count, capacity_}, *grid_, {0, waiting_, part});
      checkpoint(waiting_.count * part.count);
    }
    waiting_.count = 0;
  }

 private:
  static int64_t lines_abreast(const Grid& grid, int64_t capacity) {
    const int64_t affordable = 16 * tile_elements(bytes_of<T>) / capacity;
    return std::clamp<int64_t>(affordable, 1,
                               std::min(grid.rows().size(), cache_line_bytes / bytes_of<T>));
  }

  const Grid* grid_;
  int64_t capacity_;
  bool direct_;
  int64_t most_waiting_;
  T* scratch_;
  Span waiting_{0, 0};
};

/// With a row for each line.
inline std::optional<Grid> grid_of(const Lines* lines) {
  if (!lines) return std::nullopt;
  return Grid(lines->array, {}, Dims::counting(0, lines->batch_rank()), lines->line_axes());
}

}  // namespace lx::cpu

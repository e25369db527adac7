#pragma once

#include <cstdint>

#include "backend/backend.h"
#include "runtime/partition.h"

namespace lx {

/// Positions that never fall: position j of a splice, plus j times `push`.
///
/// An insertion's positions are on the shorter array, so a push of 1 gives the holes that they make
/// in the longer. A removal's are holes already, and a push of -1 takes them to the shorter.
class SpliceOffsets {
 public:
  SpliceOffsets(const SortedPositions& positions, int64_t push)
      : list_(positions.list ? reinterpret_cast<const int64_t*>(positions.list->data()) : nullptr),
        progression_(positions.progression),
        count_(positions.count()),
        push_(push) {}

  constexpr int64_t operator[](int64_t j) const {
    return (list_ ? list_[j] : progression_.start + j * progression_.step) + j * push_;
  }

  constexpr Span all() const { return {0, count_}; }

  /// The first of `among` that is at `position` or later.
  constexpr int64_t first_from(int64_t position, Span among) const {
    int64_t low = among.first;
    for (int64_t high = among.end(); low < high;) {
      const int64_t middle = low + (high - low) / 2;
      if ((*this)[middle] < position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Which lie in the span, if no two are equal.
  constexpr Span within(Span positions) const {
    const int64_t first = first_from(positions.first, all());
    const Span possible{first, std::min(count_ - first, positions.count)};
    return {first, first_from(positions.end(), possible) - first};
  }

  /// If each is the end of a run, those that cover the span, of which there is at least one.
  constexpr Span runs_over(Span positions) const {
    const int64_t first = first_from(positions.first + 1, {0, count_ - 1});
    return {first, first_from(positions.end(), {first, count_ - 1 - first}) + 1 - first};
  }

 private:
  const int64_t* list_;
  Progression progression_;
  int64_t count_;
  int64_t push_;
};

}  // namespace lx

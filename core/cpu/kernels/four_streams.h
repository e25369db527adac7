#pragma once

#include <cstdint>

namespace lx::cpu {

/// How to read the bulk of a row four vectors at a time, for work that may take them in any order.
/// A core draws more from memory in four streams than in one, if each has a page to itself. So the
/// four come from the quarters of a long row. In a short one they are neighbours.
///
///   for (int64_t i = 0; i < streams.end; i += streams.step) use(i, i + streams.gap, ...);
struct FourStreams {
  constexpr FourStreams(int64_t count, int64_t width, int64_t item_bytes)
      : bulk(count - count % (4 * width)),
        are_apart(bulk * item_bytes >= 4 * page_bytes),
        gap(are_apart ? bulk / 4 : width),
        step(are_apart ? width : 4 * width),
        end(are_apart ? gap : bulk) {}

  static constexpr int64_t page_bytes = 4096;

  int64_t bulk;
  bool are_apart;
  int64_t gap;
  int64_t step;
  int64_t end;
};

}  // namespace lx::cpu

#pragma once

#include <algorithm>
#include <cstdint>

#include "array/dtype.h"
#include "backend/grid.h"
#include "math/key_codec.h"

namespace lx::cpu {

/// Keys from `lowest` to `highest`, both included. It starts empty.
struct KeyRange {
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;

  void include(KeyRange other) {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }
  int bits() const { return static_cast<int>(std::bit_width(highest - lowest)); }
};

/// A range cut into at most 2^`bits` bins of one width.
struct KeyBins {
  KeyBins(KeyRange range, int bits)
      : lowest(range.lowest),
        shift(std::max(0, range.bits() - bits)),
        last((range.highest - range.lowest) >> shift) {}

  /// A key can be outside the range only if another thread has written to the input.
  uint64_t of(uint64_t key) const { return std::min((key - lowest) >> shift, last); }

  KeyRange keys_of(uint64_t bin) const {
    const uint64_t first = lowest + (bin << shift);
    return {first, first + std::min((uint64_t{1} << shift) - 1, ~first)};
  }

  uint64_t lowest;
  int shift;
  uint64_t last;
};

/// For each of some columns: its two lowest keys so far, and the row of the lowest.
struct Top2 {
  void* lowest;
  void* runners_up;
  uint32_t* rows;
};

/// Whether some key is above the one before it, and whether some is below.
struct Trend {
  bool rises;
  bool falls;
  bool is_mixed() const { return rises && falls; }
};

/// Keys have the width of the elements.
struct RankKernels {
  KeyRange (*keys)(const KeyCodec& codec, const void* elements, int64_t count, void* keys);
  /// The other way, as `element_with_key` goes.
  void (*elements)(const KeyCodec& codec, const void* keys, int64_t count, void* elements);
  Trend (*trend)(const KeyCodec& codec, const void* elements, int64_t count);
  /// The lowest key in each group of `group` elements.
  void (*lowest_keys)(const KeyCodec& codec, const void* elements, int64_t count, int64_t group,
                      void* lowest);
  /// Lets further rows, numbered from `first_row`, compete for the best two.
  void (*compete)(const KeyCodec& codec, const Block& elements, uint32_t first_row, Top2 top2);
  /// Tells which keys lie in a range.
  void (*within)(KeyRange range, const void* keys, int64_t count, Bool* inside);
  /// Writes the element of each key in a range as many times as `counts` says, `total` in all.
  /// False, with nothing written, if a key that occurs stands for several elements.
  bool (*repeat)(const KeyCodec& codec, KeyRange range, const uint32_t* counts, int64_t total,
                 void* elements);
  /// Whether some elements share a key, as the zeros of floats do.
  bool shares_keys;
};

RankKernels rank_kernels(DType dtype);

}  // namespace lx::cpu

#pragma once

#include <cstdint>
#include <span>

#include "backend/grid.h"
#include "math/group_folds.h"
#include "runtime/function_ref.h"

namespace lx::cpu {

/// The key of each position of a tile. Another process may be writing to them, so each is checked
/// where it is used.
struct TileKeys {
  std::span<const int64_t> keys;
  int64_t groups;
  /// The groups that this thread may change.
  Span owned;
};

/// A fold of math/group_folds.h, on tables that have a state for each group.
class GroupReducer {
 public:
  virtual void start(void* states, int64_t count) const = 0;
  virtual void merge(void* states, const void* later, int64_t count) const = 0;
  virtual void finish(const void* states, int64_t count, void* results) const = 0;

  /// For one line, whose table stays in the cache and is all owned.
  virtual void add_line(const void* elements, const TileKeys& keys, void* states) const = 0;
  /// For one line with any table. Each group gets its elements in order.
  virtual void add_line_sifted(const void* elements, const TileKeys& keys, void* states) const = 0;
  /// For lines that are columns. The table has a row as wide for each group.
  virtual void add_rows(const Block& elements, const TileKeys& keys, void* states) const = 0;
  /// For `positions` of one line. `ends` and `states` start with the segment of the first.
  virtual void add_segments(const void* elements, Span positions, const int64_t* ends,
                            void* states) const = 0;

  const folds::FoldDTypes dtypes;
  const int64_t state_bytes;

 protected:
  GroupReducer(const folds::FoldDTypes& given, int64_t bytes) : dtypes(given), state_bytes(bytes) {}
  ~GroupReducer() = default;
};

void with_group_reducer(const Reduction& reduction, DType input, Missing missing,
                        FunctionRef<void(const GroupReducer&)> use);

}  // namespace lx::cpu

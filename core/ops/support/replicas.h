// What tile, repeat and pad share with each other and with their gradients.
#pragma once

#include <cstdint>

#include "array/array.h"
#include "ops/operators.h"
#include "runtime/function_ref.h"
#include "runtime/partition.h"

namespace lx::ops {

/// What is repeated along an axis: all of it (a b a b), or each element (a a b b).
enum class Repeated : uint8_t { whole, each };

/// Fills `target`, each of whose extents is a multiple of that of x, in one pass. The two may
/// interleave, but share no element.
void replicate(const Array& x, Repeated repeated, const Array& target);

/// The runs that some positions of a line make, from `first` on.
struct Runs {
  int64_t first;
  /// In the result. There is at least one.
  Span positions;
  /// An int64 vector: where each run ends, counted from the first of those positions.
  Array ends;
};

/// Walks the result of repeating position i of a line counts[i] times, and gives its length, which
/// must be at most `room`.
int64_t for_each_slab_of_runs(const Array& counts, int64_t room,
                              FunctionRef<void(const Runs&)> visit);

/// The same, where `visit` gets positions of the result, and an int64 vector with the source of
/// each: a slab, or for a long run a broadcast.
int64_t for_each_repeated(const Array& counts, int64_t room,
                          FunctionRef<void(Span, const Array&)> visit);

/// How padding continues a line: with `mirrored` backwards, then with `cycled`, and so on in turn.
struct Continuation {
  Span mirrored;
  Span cycled;
  int64_t period() const { return mirrored.count + cycled.count; }
};

/// For a line that has elements, and a mode that takes them from it.
Continuation continuation(PadMode mode, int64_t length);

/// One count for each of `axes` axes, from that many or from one.
Dims one_per_axis(const Dims& counts, const char* name, int64_t axes);

}  // namespace lx::ops

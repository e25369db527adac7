// The primitives that every operator is made of, which each back end defines.
//
//   const Lines rows = Lines::along(x, {1});
//   const Array sums = allocate(rows.batch_shape(), DType::float64, x.device());
//   backend(x).reduce({ReduceOp::sum}, rows, std::nullopt, sums);
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "array/foreign.h"
#include "array/views.h"
#include "math/key_codec.h"
#include "math/map_input.h"
#include "math/reduction.h"
#include "runtime/function_ref.h"
#include "runtime/memory.h"

namespace lx {

// Each has a header of its name, so that a new operation rebuilds only what it concerns.
enum class MapOp : uint8_t;
struct Bins;
struct Generator;

enum class ScatterOp : uint8_t { assign, add, saturating_add };

inline constexpr int64_t short_range = 256;

struct DeviceFacts {
  const char* name;
  int64_t total_bytes;
  int64_t free_bytes;
};

/// Rising positions along a line, each 0 or more: an int64 vector, or else a progression.
struct SortedPositions {
  std::optional<Array> list;
  Progression progression;
  int64_t count() const { return list ? list->size() : progression.count; }
};

using LinesFor = FunctionRef<Lines(int64_t count)>;

/// The operator has checked everything: shapes agree, indices are in range, and what is written
/// has elements, is writable, and overlaps no input, except that `map`, `scan` and `softmax` may
/// work in place. Lines passed together have the same batch shape. Values are converted to the
/// dtype of the array they go into. Every array is on the back end's device, but for host scalars,
/// which may be broadcast. A primitive may return before its work is done.
class Backend {
 public:
  struct Memory {
    std::shared_ptr<Storage> storage;
    std::byte* data;
  };

  /// False for an address that is known to be another device's.
  virtual bool reaches(const void* data) const = 0;
  virtual DeviceFacts describe() const = 0;
  /// Waits for all work that has been asked for.
  virtual void synchronize() const = 0;
  /// Also waits for the work of the host program's streams. False if it cannot.
  virtual bool try_synchronize_all_streams() const noexcept = 0;
  /// The queue that this device's work is ordered on, as its own API knows it. The CPU has none.
  virtual void* stream() const = 0;
  /// Makes what is queued on another stream from now on wait for all work that has been asked for.
  virtual void precede(void* other_stream) const = 0;
  virtual Memory allocate(int64_t bytes, Contents contents) const = 0;
  /// Between row-major arrays of one shape and dtype, of which one is on the host.
  virtual void transfer(const Array& x, const Array& out) const = 0;

  virtual void generate(const Generator& generator, const Array& out) const = 0;
  virtual void copy(const Array& x, const Array& out) const = 0;
  virtual void map(MapOp op, std::span<const MapInput> inputs, const Array& out) const = 0;

  /// One result per line. Lines are not empty.
  virtual void reduce(const Reduction& reduction, const Lines& x, Missing missing,
                      const Array& out) const = 0;
  /// Running sums or products.
  virtual void scan(ScanOp op, const Lines& x, Missing missing, const Lines& out) const = 0;
  /// out[j] reduces the `window` elements from j on, or with none those up to j, which it may do in
  /// place. It serves sums, means, counts, variances and extremes, and among floats their places.
  virtual void rolling(const Reduction& reduction, const Lines& x, Missing missing,
                       std::optional<int64_t> window, const Lines& out) const = 0;
  /// The softmax of each line, or its logarithm.
  virtual void softmax(const Lines& x, bool logarithm, const Lines& out) const = 0;
  /// out[s..., i..., j...] is the inner product of lines rows[s..., i...] and columns[s..., j...].
  virtual void matmul(const Lines& rows, const Lines& columns, const Array& out) const = 0;

  /// The first elements of each line by `codec`, as many as the results have room for.
  virtual void topk(const Lines& x, const KeyCodec& codec, const Lines& values,
                    const Lines& indices) const = 0;
  /// Tells which elements of each line are among its first k, which is 1 or more.
  virtual void topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                         const Lines& mask) const = 0;
  /// Stable. Either result may be null.
  virtual void sort(const Lines& x, const KeyCodec& codec, const Lines* values,
                    const Lines* indices) const = 0;
  /// out[j] is the element that a sort of its line would put at ranks[j], with +0 for either zero
  /// and any NaN for a NaN. It is unspecified where that element is missing.
  virtual void nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                   const Lines& out) const = 0;
  /// Where on its line of `sorted` each value belongs, once converted to that dtype. Those lines
  /// have one axis, are not empty, and are not bool.
  virtual void search(const Lines& sorted, const Lines& values, bool after_equals,
                      const Lines& out) const = 0;
  /// Adds to each bin of `out` the number of elements that fall in it, or their weights. `out` is a
  /// contiguous, aligned vector of int64 or float64, and is not empty.
  virtual void histogram(const Array& x, const Bins& bins, const Array* weights,
                         const Array& out) const = 0;

  /// out[g] is the sum, count, mean, variance, min or max of a line's elements whose key is g.
  /// Lines have one axis, and are not empty. The CPU checks the keys itself, before it writes.
  virtual void reduce_by(const Reduction& reduction, const Lines& x, const Array& keys,
                         Missing missing, const Lines& out) const = 0;
  /// The same of consecutive segments. The offsets are contiguous int64 in our own memory, never
  /// fall, and count from their first, so that they span the lines.
  virtual void reduce_segments(const Reduction& reduction, const Lines& x, const Array& offsets,
                               Missing missing, const Lines& out) const = 0;
  /// Adds values[j] to a vector from starts[j] to before ends[j], in an order that depends on those
  /// alone. Each range is empty, or lies in x and is no longer than `short_range`.
  virtual void add_short_ranges(ScatterOp op, const Array& starts, const Array& ends,
                                const Array& values, const Array& x) const = 0;

  /// out[j] = x[indices[j]] on each line. Negative indices count from the end.
  virtual void gather(const Lines& x, const Array& indices, const Lines& out) const = 0;
  /// Writes or adds values[j] to x[indices[j]] on each line, in the order of j.
  virtual void scatter(ScatterOp op, const Lines& values, const Array& indices,
                       const Lines& x) const = 0;
  /// The same two, where each line has indices of its own.
  virtual void gather_each(const Lines& x, const Lines& indices, const Lines& out) const = 0;
  virtual void scatter_each(ScatterOp op, const Lines& values, const Lines& indices,
                            const Lines& x) const = 0;

  /// These count the true elements of `mask`, and get their other array, which may be empty, for
  /// that count. First the positions of each line at which it is true, side by side; and back.
  virtual void compact(const Lines& x, const Array& mask, LinesFor out) const = 0;
  virtual void expand(LinesFor values, const Array& mask, const Lines& x) const = 0;
  /// The index of each nonzero element, as a column of `out`.
  virtual void locate(const Array& x, LinesFor out) const = 0;

  /// Each line with values[j] put before position j of `before`.
  virtual void insert(const Lines& x, const SortedPositions& before, const Lines& values,
                      const Lines& out) const = 0;
  /// Each line without the given positions, which are distinct.
  virtual void remove(const Lines& x, const SortedPositions& positions, const Lines& out) const = 0;
  /// Fills each line from ends[j - 1], or 0, to before ends[j] with x[first + j]. The ends are
  /// contiguous int64 in our own memory, never fall, and finish at the length of `out`.
  virtual void repeat(const Lines& x, int64_t first, const Array& ends, const Lines& out) const = 0;

  void clear(const Array& out) const {
    uint64_t zero = 0;
    copy(broadcast(borrow(&zero, out.dtype(), {}), out.shape(), "zero"), out);
  }

 protected:
  ~Backend() = default;
};

}  // namespace lx

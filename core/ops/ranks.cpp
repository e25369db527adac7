// Ranks come from a stable sort of each line, or for a long line of narrow integers from counting.
#include <cmath>
#include <limits>

#include "math/bins.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

class Ranker {
 public:
  Ranker(RankMethod method, bool descending, Missing missing)
      : method_(method), descending_(descending), missing_(missing) {}

  /// The result's lines have one axis. Each element may lie in the place of its rank.
  void rank_lines(const Lines& x, const Lines& result) const {
    const int64_t slab = slab_elements(x.array.device());
    const bool counts =
        is_narrow_whole(x.dtype()) && x.length() > slab && method_ != RankMethod::ordinal;
    // Sorting has several temporaries.
    const int64_t at_a_time = std::max<int64_t>(slab / 4 / x.length(), 1);
    for_each_flat_slab(x.batch_shape(), at_a_time, [&](const Box& batch) {
      if (counts) return by_counting(batch.lines_of(x).array, batch.lines_of(result).array);
      by_sorting(batch.lines_of(x), batch.lines_of(result));
    });
  }

 private:
  /// The sorted order of some lines.
  struct Ordering {
    Array indices;
    /// Before each element, and after the last: whether its two sides differ.
    Array boundaries;
    /// Which elements have a rank, unless all do. The others come last.
    std::optional<Array> ranked;
  };

  static Scalar nan() { return Scalar(std::numeric_limits<double>::quiet_NaN()); }

  /// From functions that give the lowest and the highest rank in each tie.
  Array resolved(const auto& lowest, const auto& highest) const {
    if (method_ == RankMethod::min) return lowest();
    if (method_ == RankMethod::max) return highest();
    const Array twice = lowest();
    return multiply(add(twice, highest(), twice), Scalar(0.5), {});
  }

  static Array only_ranked(const Array& ranked, const Array& ranks, DType result) {
    return where(ranked, ranks, is_float(result) ? nan() : Scalar(false), {});
  }

  Ordering ordering_of(Lines x) const {
    const DType dtype = x.dtype();
    std::optional<Scalar> marker;
    if (missing_) marker = Scalar::of_bits(*missing_, dtype);
    if (is_float(dtype)) {
      if (marker && !std::isnan(marker->real()))
        x.array = where(equal(x.array, *marker, {}), nan(), x.array, {});
      marker = nan();
    }
    const KeyCodec codec(dtype, descending_ ? Preference::largest : Preference::smallest,
                         missing_in(dtype, marker));
    const Device device = x.array.device();
    const int64_t axis = x.batch_rank();
    const int64_t length = x.length();
    const Lines sorted{allocate(x.batch_shape() + Dims{length}, dtype, device), 1};
    const Lines indices{allocate(sorted.array.shape(), DType::int64, device), 1};
    backend(device).sort(x, codec, &sorted, &indices);

    const Array& values = sorted.array;
    const Array boundaries =
        ones(x.batch_shape() + Dims{length + 1}, DType::boolean, Order::row_major, device, {});
    not_equal(sliced(values, axis, 1, length), sliced(values, axis, 0, length - 1),
              sliced(boundaries, axis, 1, length));
    if (!marker) return {indices.array, boundaries, std::nullopt};
    return {indices.array, boundaries,
            is_float(dtype) ? equal(values, values, {}) : not_equal(values, *marker, {})};
  }

  Array sorted_ranks(const Ordering& order) const {
    const Dims& shape = order.indices.shape();
    const int64_t axis = shape.size() - 1;
    const int64_t length = shape[axis];
    const auto ordinals = [&] { return counting(1, length, order.indices.device()); };
    const Array starts = sliced(order.boundaries, axis, 0, length);
    const Array ends = sliced(order.boundaries, axis, 1, length + 1);
    if (method_ == RankMethod::ordinal) return broadcast_to(ordinals(), shape);
    if (method_ == RankMethod::dense) return cumsum(starts, axis, {}, false, {}, false, {});
    return resolved(
        [&] {
          const Array marks = where(starts, ordinals(), Scalar(false), {});
          return cummax(marks, axis, {}, false, {}, false, marks);
        },
        [&] {
          const Array marks = where(ends, ordinals(), Scalar(length), {});
          return cummin(marks, axis, {}, true, {}, false, marks);
        });
  }

  void by_sorting(const Lines& x, const Lines& result) const {
    constexpr int usual_passes = 16;
    const WorkEstimate estimate(x.array.size(), usual_passes);
    const Ordering order = ordering_of(x);
    Array ranks = sorted_ranks(order);
    if (order.ranked) ranks = only_ranked(*order.ranked, ranks, result.dtype());
    // It checks the indices, which may be anything if a mapped x has changed under the sort.
    scatter_along_axis(result.array, order.indices, ranks, -1);
  }

  /// For one line. A table has the rank of every value, where a negative one counts from the end.
  void by_counting(const Array& x, const Array& result) const {
    const WorkEstimate estimate(x.size(), 2);
    const IntegerLimits limits = integer_limits(ranked_as(x.dtype()));
    const auto first = static_cast<int64_t>(limits.lowest);
    const Array counts = zeros({static_cast<int64_t>(limits.highest) - first + 1}, DType::int64,
                               Order::row_major, x.device(), {});
    backend(x).histogram(permuted(x, x.axis_order()), {.lowest = first}, nullptr, counts);
    if (missing_) {
      const auto marker = static_cast<int64_t>(convert_bits(*missing_, x.dtype(), DType::int64));
      fill(picked(counts, 0, marker - first), Scalar(false));
    }
    const Array occurs = astype(counts, DType::boolean, {});
    const auto total = [&](const Array& terms) {
      return cumsum(terms, 0, {}, descending_, {}, false, {});
    };
    const Array ranks =
        method_ == RankMethod::dense
            ? total(occurs)
            : resolved([&] { return add(subtract(total(counts), counts, {}), Scalar(true), {}); },
                       [&] { return total(counts); });
    const Array table = roll(astype(only_ranked(occurs, ranks, result.dtype()), result.dtype(), {}),
                             {first}, {}, {});

    const Array places = reshape(result, x.shape(), Order::row_major, false);
    for_each_slab(x, [&](const Slab& slab) {
      backend(x).gather({table, 1}, astype(slab.of(x), ranked_as(x.dtype()), {}),
                        {slab.of(places), x.rank()});
    });
  }

  RankMethod method_;
  bool descending_;
  Missing missing_;
};

/// A copy of x with each element in the place of its rank. Lines may run across the chunks of a
/// stored array, which this decodes only once.
Array staged_in(const Array& result, const Array& x) {
  Dims strides = result.strides();
  for (int64_t& stride : strides) stride *= result.item_bytes() / x.item_bytes();
  Array staged = result.reinterpreted(0, x.dtype(), x.shape(), strides);
  const Preparation decoding;
  backend(x).copy(x, staged);
  return staged;
}

void check_holds_ranks(DType dtype, RankMethod method, const Array& x, const Axis& along) {
  if (is_float(dtype)) return;
  if (method == RankMethod::average)
    fail(Status::invalid_argument, "dtype is ", dtype, ", but average ranks need a float");
  if (dtype == DType::boolean)
    fail(Status::invalid_argument, "dtype is bool, but ranks need a number");
  const int128 distinct = int128{1} << (x.dtype() == DType::boolean ? 1 : 8 * x.item_bytes());
  const int128 length = along.length();
  if (!integer_limits(dtype).hold(method == RankMethod::dense ? std::min(length, distinct)
                                                              : length))
    fail(Status::overflow, "dtype is ", dtype, ", which cannot hold every rank: ", along);
}

}  // namespace

Array rank(const Array& x, std::optional<int64_t> axis, RankMethod method, bool descending,
           const std::optional<Scalar>& skip, std::optional<DType> dtype,
           const std::optional<Array>& out) {
  const Axis along(x, axis);
  const Ranker ranker(method, descending, missing_in(x.dtype(), skip));
  ResultSpec spec = resized(x, axis, along.length());
  spec.dtype =
      result_dtype(dtype, out, method == RankMethod::average ? DType::float64 : DType::int64);
  check_holds_ranks(spec.dtype, method, x, along);
  return produce(out, spec, {&x}, [&](const Array& result) {
    const Lines lines = along.lines_of(x);
    // The scratch of a long line may be refused, and `out` must then be as it was.
    const bool may_write = !out || lines.length() <= slab_elements(x.device());
    const bool stages =
        reads_chunks(x) && lines.count() > 1 && may_write && x.item_bytes() <= result.item_bytes();
    ranker.rank_lines(stages ? along.lines_of(staged_in(result, x)) : lines,
                      along.lines_of(result));
  });
}

}  // namespace lx::ops

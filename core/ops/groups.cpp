// Statistics by key and by segment.
#include <cmath>

#include "math/group_folds.h"
#include "math/layout.h"
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/progress.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// The arguments that both operators share, checked.
class GroupCall {
 public:
  GroupCall(const Array& x, Statistic op, int64_t axis, const std::optional<Scalar>& skip,
            const Scalar& correction)
      : along(x, axis),
        reduction{reduce_op(op), correction.real()},
        missing(missing_in(x.dtype(), skip)),
        x_(x) {
    if (std::isnan(correction.real()))
      fail(Status::invalid_argument, "correction is ", correction, ", but must be a number");
  }

  ResultSpec result(int64_t groups) const {
    ResultSpec spec = resized(x_, along.first(), groups);
    if (reduction.op == ReduceOp::sum) spec.dtype = sum_dtype(x_.dtype(), {}, {});
    if (reduction.op == ReduceOp::count) spec.dtype = DType::int64;
    if (is_moment()) spec.dtype = statistic_dtype(x_.dtype());
    return spec;
  }

  /// Whether the result follows from the sizes of the groups alone.
  bool counts_all() const { return reduction.op == ReduceOp::count && !missing; }

  Scalar of_empty_group() const {
    if (is_moment()) return Scalar(folds::not_a_number);
    if (reduction.op == ReduceOp::sum || reduction.op == ReduceOp::count) return Scalar(false);
    return Scalar::of_bits(folds::extreme_of_empty_group(reduction.op, x_.dtype(), missing),
                           x_.dtype());
  }

  /// Gives every line of the result the same counts.
  void spread(const Array& counts, const Array& out) const {
    const Array lines = along.lines_of(out).array;
    backend(out).copy(broadcast(counts, lines.shape(), "counts"), lines);
  }

  const Axis along;
  const Reduction reduction;
  const Missing missing;

 private:
  static ReduceOp reduce_op(Statistic op) {
    if (op == Statistic::sum) return ReduceOp::sum;
    if (op == Statistic::count) return ReduceOp::count;
    if (op == Statistic::mean) return ReduceOp::mean;
    if (op == Statistic::var) return ReduceOp::variance;
    return op == Statistic::min ? ReduceOp::min : ReduceOp::max;
  }

  bool is_moment() const { return reduction.op == ReduceOp::mean || reduction.is_spread(); }

  const Array& x_;
};

int64_t groups_named_by(const Array& keys) {
  if (keys.size() == 0) return 0;
  const Scalar highest = highest_of(keys);
  const int128 needed = highest.whole().value_or(0) + 1;
  if (needed <= 0) folds::refuse_key(highest, 0);
  if (needed > INT64_MAX)
    fail(Status::overflow, "keys holds ", highest, ", which no group can have");
  return static_cast<int64_t>(needed);
}

void check_keys(const Array& keys, int64_t groups) {
  if (keys.size() == 0) return;
  for (const auto& bound_of : {highest_of, lowest_of}) {
    const Scalar key = bound_of(keys);
    if (!IntegerLimits{0, groups - 1}.hold(key.whole().value_or(0))) folds::refuse_key(key, groups);
  }
}

/// `bounds` is a copy of the offsets from `first` on.
void check_offsets(const Array& bounds, const Array& offsets, int64_t first, const Axis& along) {
  const Preparation preparation;
  const int64_t last = bounds.size() - 1;
  const auto check_within = [&](int64_t place) {
    const int64_t offset = integer_at(bounds, {place});
    if (offset < 0 || offset > along.length())
      fail(Status::out_of_range, "offsets holds ", get(offsets, {first + place}), ", but ", along);
  };
  const Array falls = less(sliced(bounds, 0, 1, last + 1), sliced(bounds, 0, 0, last), {});
  if (nonzeros_in(falls) == 0) {
    check_within(0);
    return check_within(last);
  }
  const int64_t fall = integer_at(argmax(falls, {}, false, {}, {}));
  check_within(fall);
  check_within(fall + 1);
  fail(Status::invalid_argument, "offsets holds ", integer_at(bounds, {fall + 1}), " after ",
       integer_at(bounds, {fall}), ", but must never fall");
}

/// Calls `visit(segments, their offsets)` for a few at a time. It gets a checked int64 copy, which
/// nothing else can change.
void for_each_offsets(const Array& offsets, const Axis& along,
                      FunctionRef<void(Span, const Array&)> visit) {
  const int64_t most = ceil_div(slab_elements(offsets.device()), bytes_of<int64_t>);
  const Array buffer =
      allocate({std::min(most + 1, offsets.size())}, DType::int64, offsets.device());
  int64_t carried = 0;
  for_each_slab(offsets, [&](const Slab& slab) {
    for (const Span part : Partition({slab.start[0], slab.shape[0]}, most)) {
      // Each part but the first starts with the last offset of the one before.
      const Array bounds = sliced(buffer, 0, 0, carried + part.count);
      {
        const Preparation preparation;
        backend(buffer).copy(sliced(offsets, 0, part.first, part.end()),
                             sliced(bounds, 0, carried, bounds.size()));
      }
      const Span segments{part.first - carried, bounds.size() - 1};
      check_offsets(bounds, offsets, segments.first, along);
      if (segments.count > 0) visit(segments, bounds);
      fill(picked(buffer, 0, 0), get(bounds, {-1}));
      carried = 1;
    }
  });
}

/// Lines that advance together have a state for each of these. A stored array is not cut further,
/// since each cut may decode a row of its chunks again.
int64_t segments_at_a_time(const Lines& x) {
  if (reads_chunks(x.array)) return INT64_MAX;
  constexpr int64_t few_lines = 64;
  const int64_t side_by_side = x.array.shape().pick(batch_axes(x).faster).product();
  return slab_elements(x.array.device()) / 2 /
         std::max(side_by_side, std::min(x.count(), few_lines));
}

}  // namespace

Array reduce_by(const Array& x, const Array& keys, Statistic op, std::optional<int64_t> groups,
                int64_t axis, const std::optional<Scalar>& skip, const Scalar& correction,
                const std::optional<Array>& out) {
  const GroupCall call(x, op, axis, skip, correction);
  check_holds_integers(keys, "keys");
  if (keys.shape() != Dims{call.along.length()})
    fail(Status::invalid_argument, "keys has shape ", keys.shape(), ", but ", call.along);
  if (groups) check_count(*groups, "groups");
  const int64_t count = groups ? *groups : groups_named_by(keys);
  const Output output(out, call.result(count), std::array{&x, &keys});
  const Array& result = output.array();
  // The CPU checks keys as it uses them, which spares a pass. It reads them as int64.
  if (x.device() != Device{} || keys.dtype() == DType::uint64 || result.size() == 0)
    check_keys(keys, count);
  if (result.size() == 0) return output.finish();

  if (x.size() == 0) {
    fill(result, call.of_empty_group());
  } else if (call.counts_all()) {
    const Array counts = x.rank() == 1 ? result : allocate({count}, DType::int64, x.device());
    const Array anything = broadcast(as_array(Scalar(0.0), DType::float32, "x"), keys.shape(), "x");
    backend(x).reduce_by(call.reduction, {anything, 1}, keys, std::nullopt, {counts, 1});
    if (x.rank() > 1) call.spread(counts, result);
  } else {
    backend(x).reduce_by(call.reduction, call.along.lines_of(x), keys, call.missing,
                         call.along.lines_of(result));
  }
  return output.finish();
}

Array reduce_segments(const Array& x, const Array& offsets, Statistic op, int64_t axis,
                      const std::optional<Scalar>& skip, const Scalar& correction,
                      const std::optional<Array>& out) {
  const GroupCall call(x, op, axis, skip, correction);
  check_is_vector(offsets, "offsets");
  if (offsets.size() == 0)
    fail(Status::invalid_argument, "offsets is empty, but must hold one more than the segments");
  check_holds_integers(offsets, "offsets");
  const Output output(out, call.result(offsets.size() - 1), std::array{&x, &offsets});
  if (out) {
    const Preparation preparation;
    for_each_offsets(offsets, call.along, [](Span, const Array&) {});
  }
  // Many slabs count their own progress.
  const WorkEstimate estimate(offsets.size() > slab_elements(x.device()) ? offsets.size()
                                                                         : x.size());
  const int64_t along = call.along.first();
  const auto reduce = [&](const Array& bounds, const Array& results) {
    if (call.counts_all()) return call.spread(diff(bounds, 1, 0, {}, {}, {}), results);
    const Array part = sliced(x, along, integer_at(bounds, {0}), integer_at(bounds, {-1}));
    if (part.size() == 0) return fill(results, call.of_empty_group());
    backend(x).reduce_segments(call.reduction, call.along.lines_of(part), bounds, call.missing,
                               call.along.lines_of(results));
  };
  for_each_offsets(offsets, call.along, [&](Span segments, const Array& bounds) {
    if (output.array().size() == 0) return;
    const Array results = sliced(output.array(), along, segments.first, segments.end());
    for (const Span some : Partition(segments.count, segments_at_a_time(call.along.lines_of(x)))) {
      reduce(sliced(bounds, 0, some.first, some.end() + 1),
             sliced(results, along, some.first, some.end()));
    }
  });
  return output.finish();
}

}  // namespace lx::ops

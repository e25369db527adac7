// A short range is added as it is. A long one is added at its ends, and for the whole stripes in
// between it becomes a range of a coarser level, which has one total for each stripe. At the end
// each level is added to the one below it. Nothing is ever taken away again, so a huge or missing
// value stays within its range, and sums of one sign saturate in any order.
#include <bit>
#include <vector>

#include "ops/operators.h"
#include "ops/picking.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/elements.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/progress.h"
#include "source/chunk_walk.h"

namespace lx::ops {
namespace {

/// Vectors of one length.
struct ValuedRanges {
  Array starts;
  Array ends;
  Array values;
};

/// Few enough that their int64 temporaries stay in the cache.
int64_t ranges_at_a_time(Device device) {
  return ceil_div(slab_elements(device), bytes_of<int64_t>);
}

void for_each_slab_of_ranges(const ValuedRanges& all, Device device,
                             FunctionRef<void(const ValuedRanges&)> visit) {
  ChunkWalk({&all.starts, &all.ends, &all.values}).run([&](const Box& box) {
    for_each_flat_slab(box.shape, ranges_at_a_time(device), [&](Slab slab) {
      slab.start[0] += box.start[0];
      visit({slab.of(all.starts), slab.of(all.ends), slab.of(all.values)});
    });
  });
}

/// As int64 in the memory of a device, where x may be a host scalar.
Array positions_on(Device device, const Array& x) {
  if (x.dtype() == DType::int64 && x.device() == device && !x.is_deferred()) return x;
  Array copy = allocate(x.shape(), DType::int64, device);
  backend(device).copy(x, copy);
  return copy;
}

/// Gives the length of the longest.
int64_t check_ranges(const ValuedRanges& all, const Array& x) {
  const Preparation preparation;
  int64_t longest = 0;
  const auto check = [&](const ValuedRanges& some) {
    const auto checked = [&](const Array& given, const char* holds) {
      Array positions = positions_on(x.device(), given);
      const bool is_negative = lowest_of(positions).real() < 0;
      if (!is_negative && highest_of(positions).whole() <= x.size()) return positions;
      const Array place = (is_negative ? argmin : argmax)(positions, {}, false, {}, {});
      fail(Status::out_of_range, holds, get(given, {integer_at(place)}), ", but ", Axis(x, 0));
    };
    const Array starts = checked(some.starts, "starts names position ");
    const Array ends = checked(some.ends, "ends holds ");
    const Array lengths = subtract(ends, starts, {});
    if (lowest_of(lengths).real() < 0) {
      const int64_t place = integer_at(argmin(lengths, {}, false, {}, {}));
      fail(Status::invalid_argument, "ends holds ", get(ends, {place}),
           " where starts names position ", get(starts, {place}),
           ", but no range may end before it starts");
    }
    longest = std::max(longest, std::get<int64_t>(highest_of(lengths).value()));
  };
  for_each_slab_of_ranges({all.starts, all.ends, all.starts}, x.device(), check);
  return std::min(longest, x.size());
}

/// Whether saturating sums fall. With both signs, their result would depend on their order.
bool are_subtracted(const Array& values) {
  if (kind_of(values.dtype()) != Kind::signed_integer) return false;
  const Array distinct = unrepeated(values);
  const Scalar lowest = lowest_of(distinct);
  if (lowest.real() >= 0) return false;
  if (const Scalar highest = highest_of(distinct); highest.real() > 0) {
    fail(Status::invalid_argument, "values holds ", lowest, " and ", highest,
         ", but to saturate, they may not differ in sign");
  }
  return true;
}

class RangeLevels {
 public:
  RangeLevels(const Array& x, ScatterOp op, bool subtracts, int64_t longest)
      : op_(op), subtracts_(subtracts), levels_{x} {
    // A saturating total is a magnitude, which unsigned can span all of the dtype of x.
    const DType dtype = is_float(x.dtype()) ? DType::float64 : bits_dtype(x.dtype());
    for (; longest > short_range; longest /= short_range) {
      levels_.push_back(
          zeros({levels_.back().size() / short_range}, dtype, Order::row_major, x.device(), {}));
    }
  }

  /// How many elements `finish` looks at.
  int64_t totals() const { return levels_.size() > 1 ? levels_[1].size() : 0; }

  void add_ranges(const ValuedRanges& ranges, size_t level = 0) const {
    if (level + 1 == levels_.size()) return add_short(ranges, level);
    const Device device = levels_[0].device();
    const Array starts = positions_on(device, ranges.starts);
    const Array ends = positions_on(device, ranges.ends);
    const Array first_stripes = stripes_before(add(starts, Scalar(short_range - 1), {}));
    const Array end_stripes = stripes_before(ends);
    const Array head_ends = minimum(start_of(first_stripes), ends, {});
    add_short({starts, head_ends, ranges.values}, level);
    add_short({maximum(start_of(end_stripes), head_ends, {}), ends, ranges.values}, level);

    const Array has_stripes = less(first_stripes, end_stripes, {});
    const Array firsts = mask_select(first_stripes, has_stripes, {});
    if (firsts.size() == 0) return;
    const Array values = allocate(starts.shape(), levels_[level].dtype(), device);
    backend(device).copy(ranges.values, values);
    if (level == 0 && subtracts_) negative(values, values);
    add_ranges(
        {firsts, mask_select(end_stripes, has_stripes, {}), mask_select(values, has_stripes, {})},
        level + 1);
  }

  void finish() const {
    for (size_t level = levels_.size() - 1; level > 0; --level) {
      const Array& all = levels_[level];
      for_each_flat_slab(all.shape(), ranges_at_a_time(all.device()), [&](const Slab& slab) {
        const Array stripes = picked(nonzero(slab.of(all), {}), 0, 0);
        if (stripes.size() == 0) return;
        const Array starts = start_of(add(stripes, Scalar(slab.first), {}));
        add_totals(
            {starts, add(starts, Scalar(short_range), {}), take(slab.of(all), stripes, 0, {})},
            level - 1);
      });
    }
  }

 private:
  static constexpr int64_t stripe_bits = std::countr_zero(uint64_t{short_range});

  static Array stripes_before(const Array& positions) {
    return bitwise_right_shift(positions, Scalar(stripe_bits), {});
  }
  static Array start_of(const Array& stripes) {
    return bitwise_left_shift(stripes, Scalar(stripe_bits), {});
  }

  void add_short(const ValuedRanges& ranges, size_t level) const {
    const Array& target = levels_[level];
    backend(target).add_short_ranges(op_, ranges.starts, ranges.ends, ranges.values, target);
  }

  void add_totals(const ValuedRanges& totals, size_t level) const {
    const DType dtype = levels_[level].dtype();
    if (op_ == ScatterOp::add || kind_of(dtype) != Kind::signed_integer)
      return add_short(totals, level);
    // A signed dtype holds only half of a magnitude.
    const Array half = bitwise_right_shift(totals.values, Scalar(true), {});
    for (const Array& part : {half, half, bitwise_and(totals.values, Scalar(true), {})}) {
      const Array values = astype(part, dtype, {});
      add_short({totals.starts, totals.ends, subtracts_ ? negative(values, {}) : values}, level);
    }
  }

  ScatterOp op_;
  bool subtracts_;
  /// From x up.
  std::vector<Array> levels_;
};

}  // namespace

void add_ranges(const Array& x, const Array& starts, const Operand& ends, const Operand& values,
                bool saturate) {
  check_is_vector(x, "x");
  if (starts.rank() > 0) check_is_vector(starts, "starts");
  check_holds_integers(starts, "starts");
  const Dims shape{starts.size()};
  const ScatterOp op = saturate ? ScatterOp::saturating_add : ScatterOp::add;
  const Array addends = values_to_scatter(op, x, values, shape);
  const Array given_ends = as_array(ends, DType::int64, "ends");
  check_holds_integers(given_ends, "ends");
  const ValuedRanges ranges{broadcast(apart_from(x, starts), shape, "starts"),
                            broadcast(apart_from(x, given_ends), shape, "ends"), addends};
  if (starts.size() == 0) return;

  const int64_t longest = check_ranges(ranges, x);
  const bool subtracts = saturate && are_subtracted(addends);
  if (longest == 0) return;
  const RangeLevels levels(x, op, subtracts, longest);
  const WorkEstimate estimate(starts.size() + levels.totals());
  for_each_slab_of_ranges(ranges, x.device(),
                          [&](const ValuedRanges& some) { levels.add_ranges(some); });
  levels.finish();
}

}  // namespace lx::ops

#include <limits>

#include "ops/operators.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "ops/support/tally.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// Calls `compute(elements, results)`, which treats each element alone: on x, or else on every
/// pattern of its dtype, for a table in which x is then looked up.
void map_elements(const Array& x, const Array& result,
                  FunctionRef<void(const Array&, const Array&)> compute) {
  if (!repeats_patterns(x) || reads_chunks(x)) return compute(x, result);
  const DType bits = bits_dtype(x.dtype());
  const Array patterns = arange(Scalar(int64_t{1} << 8 * x.item_bytes()), {}, Scalar(int64_t{1}),
                                bits, x.device(), {});
  const Array table = allocate(patterns.shape(), result.dtype(), x.device());
  compute(reinterpreted(patterns, x.dtype()), table);
  backend(x).gather({table, 1}, reinterpreted(x, bits), {result, result.rank()});
}

/// Its size is known, so it can be refused before x is read.
Output reserve_inverse(const Array& x, const std::optional<Array>& out) {
  return {out,
          {.shape = x.shape(),
           .dtype = DType::int64,
           .device = x.device(),
           .out_name = "out_inverse_indices"},
          std::array{&x}};
}

/// The results of the unique operators. All are checked and allocated before any is written.
class Uniques {
 public:
  Uniques(const Array& x, bool with_counts, std::vector<Array> reserved = {})
      : x_(x), tally_(tally(x, with_counts)), reserved_(std::move(reserved)) {}

  Output reserve(const std::optional<Array>& out, const char* name, DType dtype) {
    std::vector<const Array*> others{&x_};
    for (const Array& earlier : reserved_) others.push_back(&earlier);
    const Dims shape{numbers() + tally_.nans};
    Output output(out, {.shape = shape, .dtype = dtype, .device = x_.device(), .out_name = name},
                  others);
    reserved_.push_back(output.array());
    return output;
  }

  void write_values(const Output& values) const {
    write(tally_.values, Scalar(std::numeric_limits<double>::quiet_NaN()), values.array());
  }
  void write_counts(const Output& counts) const {
    write(tally_.counts, Scalar(int64_t{1}), counts.array());
  }

  void write_inverse(const Output& inverse) const {
    map_elements(x_, inverse.array(), [&](const Array& elements, const Array& places) {
      searchsorted(tally_.values, elements, SearchSide::left, {}, places);
    });
    if (tally_.nans == 0) return;
    // Every NaN now has the place of the first, and must move on by the number before it.
    Array earlier = zeros({}, DType::int64, Order::row_major, x_.device(), {});
    in_flat_order([&](const Slab& slab) {
      const Array is_nan = isnan(slab.of(x_), {});
      const Array seen = add(cumsum(is_nan, {}, {}, false, {}, false, {}), earlier, {});
      earlier = picked(seen, 0, seen.size() - 1);
      const Array before = subtract(*reshaped(seen, slab.shape), Scalar(int64_t{1}), {});
      const Array places = slab.of(inverse.array());
      add(places, multiply(before, is_nan, {}), places);
    });
  }

  void write_first_positions(const Output& inverse, const Output& indices) const {
    const Array& firsts = indices.array();
    const Scalar unknown(int64_t{-1});
    fill(firsts, unknown);
    bool all_known = false;
    in_flat_order([&](const Slab& slab) {
      if (all_known) return;
      // Of several positions that go to one place, the last stays, so they go backwards.
      const Array places = flipped(slab.of(inverse.array()), Dims::counting(0, x_.rank()));
      const Array known = *reshaped(take(firsts, places, 0, {}), {places.size()});
      const Array own = arange(Scalar(slab.first + places.size() - 1), Scalar(slab.first - 1),
                               Scalar(int64_t{-1}), DType::int64, x_.device(), {});
      where(equal(known, unknown, {}), own, known, own);
      backend(x_).scatter(ScatterOp::assign, {own, 1}, places, {firsts, 1});
      all_known = firsts.size() <= places.size() && lowest_of(firsts).real() >= 0;
    });
  }

 private:
  int64_t numbers() const { return tally_.values.size(); }

  void write(const Array& of_numbers, const Scalar& of_nan, const Array& result) const {
    if (numbers() > 0) backend(x_).copy(of_numbers, sliced(result, 0, 0, numbers()));
    fill(sliced(result, 0, numbers(), result.size()), of_nan);
  }

  void in_flat_order(FunctionRef<void(const Slab&)> visit) const {
    for_each_flat_slab(x_.shape(), slab_elements(x_.device()), visit);
  }

  const Array& x_;
  Tally tally_;
  std::vector<Array> reserved_;
};

void mark_by_comparing(const Array& x, const Array& members, const Array& marks) {
  const Array found = equal(x, picked(members, 0, 0), {});  // in the layout of x
  for (int64_t i = 1; i < members.size(); ++i)
    logical_or(found, equal(x, picked(members, 0, i), {}), found);
  backend(marks).copy(found, marks);
}

void mark_by_searching(const Array& x, const Array& members, const Array& marks) {
  // Without the last, every place is that of a member.
  const Array places = allocate(x.shape(), DType::int64, marks.device());
  searchsorted(sliced(members, 0, 0, members.size() - 1), x, SearchSide::left, {}, places);
  equal(take(members, places, 0, {}), x, marks);
}

/// `members` is sorted, and not empty.
void mark_members(const Array& x, const Array& members, bool invert, const Array& result) {
  constexpr int64_t few_members = 12;
  for_each_slab(reads_chunks(x) ? x : result, [&](const Slab& slab) {
    const Array marks = slab.of(result);
    (members.size() <= few_members ? mark_by_comparing : mark_by_searching)(slab.of(x), members,
                                                                            marks);
    if (invert) logical_not(marks, marks);
  });
}

/// The distinct candidates in rising order, though perhaps only those that occur in x. Where x is
/// far the smaller, looking each candidate up in it beats sorting them.
Array members_for(const Array& x, const Array& candidates) {
  constexpr int64_t far = 64;
  if (x.dtype() != candidates.dtype() || x.device() != candidates.device() || x.item_bytes() <= 2 ||
      x.size() > std::min(candidates.size(), slab_elements(x.device())) / far)
    return tally(candidates, false).values;
  Array wanted = tally(x, false).values;
  if (wanted.size() == 0) return wanted;
  const Array occurs = zeros(wanted.shape(), DType::boolean, Order::row_major, x.device(), {});
  for_each_slab(candidates, [&](const Slab& slab) {
    const Array some = slab.of(candidates);
    const Array marks = allocate(slab.shape, DType::boolean, x.device());
    mark_members(some, wanted, false, marks);
    scatter(occurs, searchsorted(wanted, mask_select(some, marks, {}), SearchSide::left, {}, {}),
            Scalar(true), 0);
  });
  return mask_select(wanted, occurs, {});
}

}  // namespace

Array isin(const Operand& x, const Operand& values, bool invert, const std::optional<Array>& out) {
  const auto* candidates = std::get_if<Array>(&values);
  if (out && out->dtype() != DType::boolean)
    fail(Status::invalid_argument, "out has dtype ", out->dtype(),
         ", but the result has dtype bool");
  if (!candidates) return (invert ? not_equal : equal)(x, values, out);

  const Array elements = comparable_with(candidates->dtype(), x, "x");
  return produce(out, {elements.shape(), DType::boolean, candidates->device()}, {&elements},
                 [&](const Array& result) {
                   const Array members = members_for(elements, *candidates);
                   if (members.size() == 0) return fill(result, Scalar(invert));
                   map_elements(elements, result, [&](const Array& some, const Array& marks) {
                     mark_members(some, members, invert, marks);
                   });
                 });
}

Array unique_values(const Array& x, const std::optional<Array>& out) {
  Uniques uniques(x, false);
  const Output values = uniques.reserve(out, "out", x.dtype());
  uniques.write_values(values);
  return values.finish();
}

std::array<Array, 2> unique_counts(const Array& x, const std::optional<Array>& out_values,
                                   const std::optional<Array>& out_counts) {
  Uniques uniques(x, true);
  const Output values = uniques.reserve(out_values, "out_values", x.dtype());
  const Output counts = uniques.reserve(out_counts, "out_counts", DType::int64);
  uniques.write_values(values);
  uniques.write_counts(counts);
  return {values.finish(), counts.finish()};
}

std::array<Array, 2> unique_inverse(const Array& x, const std::optional<Array>& out_values,
                                    const std::optional<Array>& out_inverse_indices) {
  const Output inverse = reserve_inverse(x, out_inverse_indices);
  Uniques uniques(x, false, {inverse.array()});
  const Output values = uniques.reserve(out_values, "out_values", x.dtype());
  uniques.write_inverse(inverse);
  uniques.write_values(values);
  return {values.finish(), inverse.finish()};
}

std::array<Array, 4> unique_all(const Array& x, const std::optional<Array>& out_values,
                                const std::optional<Array>& out_indices,
                                const std::optional<Array>& out_inverse_indices,
                                const std::optional<Array>& out_counts) {
  const Output inverse = reserve_inverse(x, out_inverse_indices);
  Uniques uniques(x, true, {inverse.array()});
  const Output values = uniques.reserve(out_values, "out_values", x.dtype());
  const Output indices = uniques.reserve(out_indices, "out_indices", DType::int64);
  const Output counts = uniques.reserve(out_counts, "out_counts", DType::int64);
  uniques.write_inverse(inverse);
  uniques.write_first_positions(inverse, indices);
  uniques.write_values(values);
  uniques.write_counts(counts);
  return {values.finish(), indices.finish(), inverse.finish(), counts.finish()};
}

}  // namespace lx::ops

// Products of the centred columns are added up, and so are the columns, which makes up for a centre
// that is not quite the mean. With missing data, each of those sums is a product with the other
// side's mask.
#include "ops/analysis/cross_moments.h"

#include <cmath>

#include "ops/operators.h"
#include "ops/support/apply.h"
#include "ops/support/inspection.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

using Pass = FunctionRef<void(int64_t elements, Variables::Visitor)>;

/// Which columns meet, and which sums that leaves to be taken.
struct Pairing {
  const Variables& variables;
  /// How many pairs a pass gives side by side. With none, each column of x meets each of y.
  std::optional<int64_t> listed;

  bool is_symmetric() const { return variables.is_symmetric && !listed; }
  DType terms() const { return variables.has_missing() ? DType::float64 : variables.dtype; }
  Array products(const Array& x, const Array& y, DType dtype) const {
    return listed ? vecdot(x, y, 0, dtype, {}) : matmul(transposed(x), y, dtype, {});
  }
  Array exchanged(const Array& sums) const { return listed ? sums : transposed(sums); }
};

struct Centrings {
  Centring x;
  Centring y;

  bool scale() const { return x.scales || y.scales; }
};

Centrings surveyed(Pass pass, const Pairing& pairing) {
  const auto survey_of = [&](const Array& x) {
    return ColumnSurvey(x, pairing.listed.value_or(x.shape()[1]), pairing.terms());
  };
  ColumnSurvey of_x = survey_of(pairing.variables.x);
  ColumnSurvey of_y = survey_of(pairing.variables.y);
  pass(slab_elements(pairing.variables.x.device()),
       [&](Span, const Observations& x, const Observations& y) {
         of_x.add(x);
         if (!pairing.is_symmetric()) of_y.add(y);
       });
  const Centring x = of_x.finish();
  return {x, pairing.is_symmetric() ? x : of_y.finish()};
}

/// The sums of one side. They have that side's columns along its first axis.
class MarginSums {
 public:
  void add(const Pairing& pairing, const Array& centred, const Observations& other) {
    if (other.present) {
      sums_.add(pairing.products(centred, *other.present, DType::float64));
      squares_.add(pairing.products(square(centred, {}), *other.present, DType::float64));
      return;
    }
    sums_.add(expand_dims(sum(centred, Dims{0}, DType::float64, false, {}, {}), {1}));
    if (!pairing.is_symmetric())
      squares_.add(expand_dims(vecdot(centred, centred, 0, {}, {}), {1}));
  }

  const Array& sums() const { return *sums_; }
  const Array& squares() const { return *squares_; }

 private:
  RunningSum sums_;
  RunningSum squares_;
};

CrossMoments cross_moments(Pass pass, const Pairing& pairing, const Centrings& centrings) {
  const Device device = pairing.variables.x.device();
  const int64_t height = pairing.variables.x.shape()[0];
  const bool has_missing = pairing.variables.has_missing();
  RunningSum pairs_present;
  RunningSum raw_products;
  MarginSums x_sums;
  MarginSums y_sums;
  // Enough for a product to keep many threads busy.
  const int64_t step = std::max(slab_elements(device), 4 * slab_elements(Device{}));
  pass(step, [&](Span, const Observations& x, const Observations& y) {
    const Array a = centrings.x(x);
    const Array b = pairing.is_symmetric() ? a : centrings.y(y);
    raw_products.add(pairing.products(a, b, pairing.terms()));
    x_sums.add(pairing, a, y);
    if (!pairing.is_symmetric()) y_sums.add(pairing, b, x);
    if (x.present && y.present)
      pairs_present.add(pairing.products(*x.present, *y.present, DType::int64));
  });

  const Array& products = *raw_products;
  const Array counts = has_missing
                           ? *pairs_present
                           : full({}, Scalar(height), DType::float64, Order::row_major, device, {});
  const Array& x_total = x_sums.sums();
  const Array y_total = pairing.exchanged(pairing.is_symmetric() ? x_total : y_sums.sums());
  // A column's squares are its products with itself, to the bit, so that it correlates as 1.
  const auto own_squares = [&] {
    const Array own = diagonal(products, 0, 0, 1);
    if (!has_missing) return expand_dims(astype(own, DType::float64, {}), {1});
    assign(diagonal(x_sums.squares(), 0, 0, 1), {}, own);
    return x_sums.squares();
  };
  const Array x_squares = pairing.is_symmetric() ? own_squares() : x_sums.squares();
  const Array y_squares = pairing.exchanged(pairing.is_symmetric() ? x_squares : y_sums.squares());
  const auto centred = [&](const Array& raw, const Array& a, const Array& b, const Out& out) {
    const Deferring deferring(true);
    return subtract(raw, where(isfinite(a * b, {}), a * b / counts, Term(NAN), {}), out);
  };
  return {counts,
          centred(products, x_total, y_total, products),
          {centrings.x, x_total / counts, evaluate(centred(x_squares, x_total, x_total, {}))},
          {centrings.y, y_total / counts, evaluate(centred(y_squares, y_total, y_total, {}))}};
}

/// Whether some centre is so far from its mean that it has cost more than two bits.
bool is_off_centre(const CrossMoments& moments) {
  const auto is_off = [&](const Margin& side) {
    return nonzeros_in(greater(moments.counts * square(side.means, {}), 4 * side.squares, {})) > 0;
  };
  return is_off(moments.x) || is_off(moments.y);
}

/// False also for a column that is constant or not finite, which looks the same.
bool is_surely_in_range(const CrossMoments& moments) {
  const auto is_in_range = [&](const Margin& side) {
    const Array variances = side.squares / moments.counts;
    return is_all_nonzero(
        logical_and(greater(variances, Term(0x1p-90), {}), less(variances, Term(0x1p400), {}), {}));
  };
  return is_in_range(moments.x) && is_in_range(moments.y);
}

}  // namespace

Array Margin::has_cancelled(const Array& counts) const {
  constexpr double most_lost = 0x1p10;
  return logical_not(less(counts * square(means, {}), squares * most_lost, {}), {});
}

Array CrossMoments::divisors(double correction) const {
  const Array left = counts - correction;
  return where(greater(left, Term(0.0), {}), left, Term(NAN), {});
}

Array CrossMoments::unscaled(const Array& values) const {
  const std::optional<Array>& of_x = x.centring.scales;
  const std::optional<Array>& of_y = y.centring.scales;
  if (!of_x && !of_y) return values;
  // By the root of both scales, twice, since their product may leave the range.
  const auto root = [](const Array& scales) {
    return sqrt(astype(scales, DType::float64, {}), {});
  };
  const Term rows = !of_x                  ? Term(1.0)
                    : products.rank() == 1 ? root(*of_x)
                                           : expand_dims(root(*of_x), {1});
  const Array both = rows * (of_y ? root(*of_y) : Term(1.0));
  return values / both / both;
}

Array CrossMoments::correlations() const {
  const Array spreads = x.squares * y.squares;
  const Array ratios = clip(products / sqrt(spreads, {}), Term(-1.0), Term(1.0), {});
  return where(greater(spreads, Term(0.0), {}), ratios, Term(NAN), {});
}

Variables::Variables(const Array& x_given, const std::optional<Array>& y_given,
                     const std::optional<Scalar>& skip)
    : x(as_columns(x_given, "x")),
      y(as_columns(y_given.value_or(x_given), "y")),
      is_symmetric(!y_given),
      shape(x_given.shape().from(1) + y_given.value_or(x_given).shape().from(1)),
      dtype(joint_statistic_dtype(x.dtype(), y.dtype())),
      x_presence_(presence_in(x, y, skip)),
      y_presence_(presence_in(y, x, skip)) {
  check_same_height(x, "x", y, "y");
}

void Variables::for_each_step(int64_t elements, Visitor visit) const {
  const int64_t width = x.shape()[1] + (is_symmetric ? 0 : y.shape()[1]);
  // Fewer rows would take less time to multiply than their products to add.
  const int64_t least_rows = std::min({x.shape()[1], y.shape()[1], elements >> 13});
  const Partition steps(x.shape()[0], std::max(elements / width, least_rows));
  RowBlocks x_blocks(x, steps);
  std::optional<RowBlocks> y_blocks;
  if (!is_symmetric) y_blocks.emplace(y, steps);
  const auto observed = [&](const Array& values, const std::optional<Presence>& presence) {
    if (!has_missing()) return Observations{values, {}};
    return Observations{values,
                        presence ? (*presence)(values) : logical_or(values, Scalar(true), {})};
  };
  make_pass(steps, width, [&](Span rows) {
    const Deferring deferring(true);
    const Observations of_x = observed(x_blocks[rows], x_presence_);
    visit(rows, of_x, y_blocks ? observed((*y_blocks)[rows], y_presence_) : of_x);
  });
}

/// The first rows usually show where the columns lie, which saves a pass.
CrossMoments Variables::of_all_pairs() const {
  const auto pass = [&](int64_t elements, Visitor visit) { for_each_step(elements, visit); };
  const Pairing pairing{*this, {}};
  constexpr int64_t enough_rows = 256;
  const Span head{0,
                  std::min(enough_rows, slab_elements(x.device()) / (x.shape()[1] + y.shape()[1]))};
  if (has_missing() || head.count < 1 || head.count >= x.shape()[0]) {
    const WorkEstimate passes(x.size() + (is_symmetric ? 0 : y.size()), 2);
    return cross_moments(pass, pairing, surveyed(pass, pairing));
  }
  const Centrings guess = [&] {
    const Preparation guessing;
    const Variables first(rows_of(x, head), is_symmetric ? Out() : rows_of(y, head), {});
    return surveyed([&](int64_t elements, Visitor visit) { first.for_each_step(elements, visit); },
                    {first, {}});
  }();
  std::optional moments = cross_moments(pass, pairing, guess);
  const bool is_off = is_off_centre(*moments);
  if (!is_off && is_surely_in_range(*moments)) return *moments;
  const Centrings known = surveyed(pass, pairing);
  if (!is_off && !guess.scale() && !known.scale()) return *moments;
  moments.reset();
  return cross_moments(pass, pairing, known);
}

CrossMoments Variables::of_pairs(const Array& i, const Array& j) const {
  const auto pass = [&](int64_t elements, Visitor visit) {
    for_each_step(
        slab_elements(x.device()), [&](Span, const Observations& a, const Observations& b) {
          for (const Span rows : Partition(a.values.shape()[0], elements / (4 * i.size()))) {
            const auto columns = [&](const Array& of, const Array& indices) {
              return take(rows_of(of, rows), indices, 1, {});
            };
            // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only missing data calls for this
            const Array both = logical_and(columns(*a.present, i), columns(*b.present, j), {});
            visit(rows, {columns(a.values, i), both}, {columns(b.values, j), both});
          }
        });
  };
  const Pairing pairing{*this, i.size()};
  return cross_moments(pass, pairing, surveyed(pass, pairing));
}

}  // namespace lx::ops

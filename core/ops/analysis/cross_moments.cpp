// The corrected two-pass method. The first pass finds each column's mean and size. The second adds
// up products of the centred columns, and their sums, which make up for the rounding of the mean.
// With missing data, each of those sums is a product with the other side's mask.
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

/// A sum in float64 of parts of any dtype.
class RunningSum {
 public:
  void add(const Array& part) {
    if (!total_) total_ = zeros(part.shape(), DType::float64, Order::row_major, part.device(), {});
    ops::add(*total_, part, total_);
  }
  bool is_empty() const { return !total_; }
  const Array& operator*() const { return total_.value(); }  // NOLINT(*-unchecked-optional-access)

 private:
  std::optional<Array> total_;
};

/// The lowest and the highest value of a dtype.
std::pair<Scalar, Scalar> ends_of(DType dtype) {
  if (is_float(dtype)) return {Scalar(-HUGE_VAL), Scalar(HUGE_VAL)};
  if (dtype == DType::boolean) return {Scalar(false), Scalar(true)};
  const auto [lowest, highest] = integer_limits(dtype);
  return {Scalar::of_bits(static_cast<uint64_t>(lowest), dtype),
          Scalar::of_bits(static_cast<uint64_t>(highest), dtype)};
}

/// The first pass, for the columns of one side. The centre of equal values must be exact, and that
/// of integers have all their bits. A float64 mean gives that for float32, and otherwise the
/// bounds.
class ColumnSurvey {
 public:
  ColumnSurvey(const Array& x, int64_t width, DType terms)
      : height_(static_cast<double>(x.shape()[0])),
        terms_(terms),
        ends_(ends_of(x.dtype())),
        lowest_(full({width}, ends_.second, x.dtype(), Order::row_major, x.device(), {})),
        highest_(full_like(lowest_, ends_.first, {}, {}, {})) {}

  void add(const Observations& rows) {
    const Dims down{0};
    const auto filled = [&](const Scalar& filler) {
      return rows.present ? where(*rows.present, rows.values, filler, {}) : rows.values;
    };
    // Shares of the whole, since a sum could overflow.
    const auto share_of = [&](const Array& x) {
      return mean(x, down, DType::float64, false, {}, {}) *
             (static_cast<double>(x.shape()[0]) / height_);
    };
    const Array values = filled(Scalar(false));
    means_.add(share_of(values));
    if (is_float(values.dtype())) sizes_.add(share_of(abs(values, {})));
    if (rows.present) presence_.add(share_of(*rows.present));
    if (terms_ == DType::float32) return;
    minimum(lowest_, min(filled(ends_.second), down, false, {}, {}), lowest_);
    maximum(highest_, max(filled(ends_.first), down, false, {}, {}), highest_);
  }

  Centring finish() const {
    const DType dtype = lowest_.dtype();
    const Array means = presence_.is_empty() ? *means_ : *means_ / *presence_;
    Array centres =
        is_float(dtype) ? astype(means, terms_, {}) : astype(round(means, {}), dtype, {});
    if (terms_ == DType::float64) centres = minimum(maximum(centres, lowest_, {}), highest_, {});
    return {finite_or_zero(centres), is_float(dtype) ? scales() : std::nullopt, terms_};
  }

 private:
  std::optional<Array> scales() const {
    constexpr double harmless = 20;
    const Array exponents = finite_or_zero(round(log2(*sizes_, {}), {}));
    if (highest_of(abs(exponents, {})).real() <= harmless) return std::nullopt;
    const double most = terms_ == DType::float32 ? 126 : 1022;
    return astype(pow(Term(2.0), -clip(exponents, Term(-most), Term(most), {}), {}), terms_, {});
  }

  double height_;
  DType terms_;
  std::pair<Scalar, Scalar> ends_;
  Array lowest_;
  Array highest_;
  RunningSum means_;
  RunningSum sizes_;
  RunningSum presence_;
};

/// Which columns meet, and which sums that leaves to be taken.
struct Pairing {
  /// Each of x meets each of y, and not only that of its own index.
  bool is_crossed;
  bool is_symmetric;
  bool has_missing;

  Array products(const Array& x, const Array& y, DType dtype) const {
    return is_crossed ? matmul(transposed(x), y, dtype, {}) : vecdot(x, y, 0, dtype, {});
  }
  Array exchanged(const Array& sums) const { return is_crossed ? transposed(sums) : sums; }
};

/// The second pass, for one side. It has that side's columns along its first axis.
class MarginSums {
 public:
  void add(const Pairing& pairing, const Array& centred, const Observations& other) {
    if (other.present) {
      sums_.add(pairing.products(centred, *other.present, DType::float64));
      squares_.add(pairing.products(square(centred, {}), *other.present, DType::float64));
      return;
    }
    sums_.add(expand_dims(sum(centred, Dims{0}, DType::float64, false, {}, {}), {1}));
    if (!pairing.is_symmetric) squares_.add(expand_dims(vecdot(centred, centred, 0, {}, {}), {1}));
  }

  const Array& sums() const { return *sums_; }
  const Array& squares() const { return *squares_; }

 private:
  RunningSum sums_;
  RunningSum squares_;
};

/// Of all pairs of the variables, or of as many as are `listed` by the pass.
CrossMoments cross_moments(Pass pass, const Variables& variables, std::optional<int64_t> listed) {
  const Pairing pairing{!listed, variables.is_symmetric && !listed, variables.has_missing()};
  const DType terms = pairing.has_missing ? DType::float64 : variables.dtype;
  const Device device = variables.x.device();
  const int64_t height = variables.x.shape()[0];
  ColumnSurvey x_survey(variables.x, listed.value_or(variables.x.shape()[1]), terms);
  ColumnSurvey y_survey(variables.y, listed.value_or(variables.y.shape()[1]), terms);
  pass(slab_elements(device), [&](Span, const Observations& x, const Observations& y) {
    x_survey.add(x);
    if (!pairing.is_symmetric) y_survey.add(y);
  });
  const Centring x_centring = x_survey.finish();
  const Centring y_centring = pairing.is_symmetric ? x_centring : y_survey.finish();

  RunningSum pairs_present;
  RunningSum raw_products;
  MarginSums x_sums;
  MarginSums y_sums;
  // Enough for a product to keep many threads busy.
  const int64_t step = std::max(slab_elements(device), 4 * slab_elements(Device{}));
  pass(step, [&](Span, const Observations& x, const Observations& y) {
    const Array a = x_centring(x);
    const Array b = pairing.is_symmetric ? a : y_centring(y);
    raw_products.add(pairing.products(a, b, terms));
    x_sums.add(pairing, a, y);
    if (!pairing.is_symmetric) y_sums.add(pairing, b, x);
    if (x.present && y.present)
      pairs_present.add(pairing.products(*x.present, *y.present, DType::int64));
  });

  const Array& products = *raw_products;
  const Array counts = pairing.has_missing
                           ? *pairs_present
                           : full({}, Scalar(height), DType::float64, Order::row_major, device, {});
  const Array& x_total = x_sums.sums();
  const Array y_total = pairing.exchanged(pairing.is_symmetric ? x_total : y_sums.sums());
  // A column's squares are its products with itself, to the bit, so that it correlates as 1.
  const auto own_squares = [&] {
    const Array own = diagonal(products, 0, 0, 1);
    if (!pairing.has_missing) return expand_dims(astype(own, DType::float64, {}), {1});
    assign(diagonal(x_sums.squares(), 0, 0, 1), {}, own);
    return x_sums.squares();
  };
  const Deferring stored(false);
  const Array x_squares = pairing.is_symmetric ? own_squares() : x_sums.squares();
  const Array y_squares = pairing.exchanged(pairing.is_symmetric ? x_squares : y_sums.squares());
  const auto centred = [&](const Array& raw, const Array& a, const Array& b, const Out& out) {
    const Deferring deferring(true);
    return subtract(raw, where(isfinite(a * b, {}), a * b / counts, Term(NAN), {}), out);
  };
  return {counts,
          centred(products, x_total, y_total, products),
          {x_centring, x_total / counts, evaluate(centred(x_squares, x_total, x_total, {}))},
          {y_centring, y_total / counts, evaluate(centred(y_squares, y_total, y_total, {}))}};
}

}  // namespace

Array Centring::operator()(const Observations& rows) const {
  const Array centred =
      scales ? rows.values * *scales - centres * *scales : difference(rows.values, centres, terms);
  return rows.present ? only_where(*rows.present, centred) : centred;
}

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
      x_presence_(presence_in(x, skip)),
      y_presence_(presence_in(y, skip)) {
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
    return Observations{values, presence ? (*presence)(values) : equal(values, values, {})};
  };
  make_pass(steps, width, [&](Span rows) {
    const Deferring deferring(true);
    const Observations of_x = observed(x_blocks[rows], x_presence_);
    visit(rows, of_x, y_blocks ? observed((*y_blocks)[rows], y_presence_) : of_x);
  });
}

CrossMoments Variables::of_all_pairs() const {
  return cross_moments([&](int64_t elements, Visitor visit) { for_each_step(elements, visit); },
                       *this, {});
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
  return cross_moments(pass, *this, i.size());
}

}  // namespace lx::ops

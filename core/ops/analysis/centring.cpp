// The centre of equal values must be exact, and that of integers have all their bits. For float32 a
// float64 mean gives that, and otherwise it is held within the column's bounds.
#include "ops/analysis/centring.h"

#include <cmath>

#include "ops/support/inspection.h"
#include "ops/support/terms.h"

namespace lx::ops {
namespace {

/// The lowest and the highest value of a dtype.
std::pair<Scalar, Scalar> ends_of(DType dtype) {
  if (is_float(dtype)) return {Scalar(-HUGE_VAL), Scalar(HUGE_VAL)};
  if (dtype == DType::boolean) return {Scalar(false), Scalar(true)};
  const auto [lowest, highest] = integer_limits(dtype);
  return {Scalar::of_bits(static_cast<uint64_t>(lowest), dtype),
          Scalar::of_bits(static_cast<uint64_t>(highest), dtype)};
}

}  // namespace

Array Centring::operator()(const Observations& rows) const {
  const Array centred =
      scales ? rows.values * *scales - centres * *scales : difference(rows.values, centres, terms);
  return rows.present ? only_where(*rows.present, centred) : centred;
}

ColumnSurvey::ColumnSurvey(const Array& x, int64_t width, DType terms)
    : height_(static_cast<double>(x.shape()[0])),
      terms_(terms),
      ends_(ends_of(x.dtype())),
      lowest_(full({width}, ends_.second, x.dtype(), Order::row_major, x.device(), {})),
      highest_(full_like(lowest_, ends_.first, {}, {}, {})) {}

void ColumnSurvey::add(const Observations& rows) {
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

Centring ColumnSurvey::finish() const {
  const DType dtype = lowest_.dtype();
  const Array means = presence_.is_empty() ? *means_ : *means_ / *presence_;
  Array centres = is_float(dtype) ? astype(means, terms_, {}) : astype(round(means, {}), dtype, {});
  if (terms_ == DType::float64) centres = minimum(maximum(centres, lowest_, {}), highest_, {});
  return {finite_or_zero(centres), is_float(dtype) ? scales() : std::nullopt, terms_};
}

std::optional<Array> ColumnSurvey::scales() const {
  constexpr double harmless = 20;
  const Array exponents = finite_or_zero(round(log2(*sizes_, {}), {}));
  if (highest_of(abs(exponents, {})).real() <= harmless) return std::nullopt;
  const double most = terms_ == DType::float32 ? 126 : 1022;
  return astype(pow(Term(2.0), -clip(exponents, Term(-most), Term(most), {}), {}), terms_, {});
}

}  // namespace lx::ops

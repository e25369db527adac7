#include "backend/devices.h"
#include "grad/formulas.h"
#include "grad/rules.h"
#include "ops/analysis/cross_moments.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::grad {

using namespace ops;

namespace {

/// How a sum over the pairs of columns changes with their moments.
struct MomentSlopes {
  Array products;
  /// Twice the slopes in the squares of each side, if they matter.
  std::optional<Array> x_squares = {};
  std::optional<Array> y_squares = {};
};

/// The gradient of one side's rows. Each matrix has that side's columns along its first axis.
class SideGradient {
 public:
  SideGradient(const Centring& own, const Centring& other, const Array& products,
               const std::optional<Array>& squares, const Array& own_means,
               const Array& other_means)
      : own_(own),
        other_(other),
        by_value_(transposed(products)),
        by_presence_(transposed(weighted(products, other_means))) {
    if (!squares) return;
    by_own_value_ = transposed(*squares);
    by_presence_ = by_presence_ + transposed(weighted(*squares, own_means));
  }

  Array operator()(const Observations& own, const Observations& other) const {
    const auto over_present = [&](const Array& slopes) {
      return other.present ? matmul(*other.present, slopes, {}, {})
                           : sum(slopes, Dims{0}, {}, false, {}, {});
    };
    Array gradient =
        matmul(finite_or_zero(other_(other)), by_value_, {}, {}) - over_present(by_presence_);
    if (by_own_value_)
      gradient = gradient + finite_or_zero(own_(own)) * over_present(*by_own_value_);
    if (own_.scales) gradient = gradient * *own_.scales;
    return own.present ? only_where(*own.present, gradient) : gradient;
  }

 private:
  static Array weighted(const Array& slopes, const Array& means) {
    return only_where(isfinite(means, {}), slopes * means);
  }

  const Centring& own_;
  const Centring& other_;
  Array by_value_;
  Array by_presence_;
  std::optional<Array> by_own_value_;
};

/// `slopes_of(moments, g)` is for the statistic. A pair that has none adds nothing.
template <class Call, class SlopesOf>
void wrt_variables(Step& step, const Call& call, const SlopesOf& slopes_of) {
  const auto pullback = [slopes_of, x = step.keep(call.x), y = step.keep(call.y), skip = call.skip](
                            bool is_of_y, const Array& g) {
    const Variables variables(*x, *y, skip);
    const Array& input = is_of_y ? y->value() : *x;
    if (g.size() == 0 || input.size() == 0) return zeros_for(ArrayMeta(input));
    const CrossMoments moments = variables.of_all_pairs();
    const MomentSlopes slopes = slopes_of(
        moments,
        reshape(converted(g, DType::float64), moments.products.shape(), Order::row_major, {}));
    const SideGradient of_x(moments.x.centring, moments.y.centring, slopes.products,
                            slopes.x_squares, moments.x.means, moments.y.means);
    const SideGradient of_y(
        moments.y.centring, moments.x.centring, transposed(slopes.products),
        slopes.y_squares ? std::optional(transposed(*slopes.y_squares)) : std::nullopt,
        transposed(moments.y.means), transposed(moments.x.means));
    Array gradient = allocate(input.shape(), input.dtype(), input.device());
    variables.for_each_step(slab_elements(input.device()),
                            [&](Span rows, const Observations& a, const Observations& b) {
                              assign(rows_of(as_columns(gradient, "x"), rows), {},
                                     variables.is_symmetric ? of_x(a, b) + of_y(b, a)
                                     : is_of_y              ? of_y(b, a)
                                                            : of_x(a, b));
                            });
    return gradient;
  };
  step.wrt(call.x, [pullback](const Array& g) { return pullback(false, g); });
  step.wrt(call.y, [pullback](const Array& g) { return pullback(true, g); });
}

}  // namespace

void rule(Step& step, const calls::Cov& call) {
  wrt_variables(
      step, call,
      [correction = call.correction.real()](const CrossMoments& moments, const Array& g) {
        return MomentSlopes{finite_or_zero(moments.unscaled(g / moments.divisors(correction)))};
      });
}

void rule(Step& step, const calls::Corrcoef& call) {
  wrt_variables(step, call, [](const CrossMoments& moments, const Array& g) {
    const Array r = moments.correlations();
    const auto if_defined = [&](const Array& slopes) {
      return only_where(logical_and(isfinite(r, {}), greater(moments.counts, Term(1.0), {}), {}),
                        slopes);
    };
    return MomentSlopes{if_defined(g / sqrt(moments.x.squares * moments.y.squares, {})),
                        if_defined(-g * r / moments.x.squares),
                        if_defined(-g * r / moments.y.squares)};
  });
}

}  // namespace lx::grad

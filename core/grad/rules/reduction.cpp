#include "grad/reduced.h"
#include "grad/rules.h"
#include "ops/support/axes.h"

namespace lx::grad {

using namespace ops;

namespace {

/// Each element gets its line's gradient, or with `averages` a share of it.
template <class Call>
void spread(Step& step, const Call& call, bool averages) {
  if (!call.skip) {
    const double share =
        static_cast<double>(call.result.size()) / static_cast<double>(call.x.size());
    return step.wrt(
        call.x, [shape = call.x.shape(), axis = call.axis, averages, share](const Array& g) {
          return unreduced(averages ? scaled(converted(g, unhalved(g.dtype())), share) : g, shape,
                           axis);
        });
  }
  wrt_reduced(step, call, [averages](const Reduced& input, const Array& g) {
    return input.each([](const Array& /*x*/, const Array& share) { return share; },
                      averages ? g / input.count() : g);
  });
}

/// Zeros, but for each line's gradient at its position, unless that is -1.
Array placed(const Array& x, const Dims& reduced, const Array& positions, const Array& g) {
  const auto flat = [](const Array& array) { return ravel(array, Order::row_major); };
  const Lines lines = Lines::along(x, reduced);
  const Array gradient = zeros_for(ArrayMeta(lines.array));
  const Array starts =
      arange(Scalar(false), Scalar(x.size()), Scalar(lines.length()), DType::int64, x.device(), {});
  const Array found = greater_equal(flat(positions), Scalar(false), {});
  scatter_add(gradient, starts + flat(positions) * found, only_where(found, flat(g)), {}, false);

  return unpermuted(gradient, other_axes(reduced, x.rank()) + reduced);
}

/// The element that `find` reports gets all of its line's gradient.
template <class Call>
void to_the_extreme(Step& step, const Call& call, decltype(argmax)& find) {
  wrt_reduced(step, call, [&find](const Reduced& input, const Array& g) {
    const auto& [x, axis, skip] = input;
    return placed(x, reduced_axes(axis, x.shape()), find(x, axis, false, skip, {}), g);
  });
}

}  // namespace

void rule(Step& step, const calls::Sum& call) { spread(step, call, false); }
void rule(Step& step, const calls::Mean& call) { spread(step, call, true); }
void rule(Step& step, const calls::Min& call) { to_the_extreme(step, call, argmin); }
void rule(Step& step, const calls::Max& call) { to_the_extreme(step, call, argmax); }

}  // namespace lx::grad

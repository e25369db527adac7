#include "grad/formulas.h"
#include "grad/rules.h"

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
  const Presence present(call.x.dtype(), *call.skip);
  step.wrt(call.x, [x = step.keep(call.x), axis = call.axis, averages, present](const Array& g) {
    Array each = unreduced(g, x->shape(), axis);
    if (averages) {
      Outline counts(each);
      counts.dtype = DType::float64;
      each = each / evaluate(counts, present, *x);
    }
    return evaluate(
        Outline(*x),
        [&](const Array& values, const Array& shares) {
          return only_where(present(values), shares);
        },
        *x, each);
  });
}

/// The element that `find` reports gets all of its line's gradient.
template <class Call>
void to_the_extreme(Step& step, const Call& call, decltype(argmax)& find) {
  step.wrt(call.x,
           [x = step.keep(call.x), axis = call.axis, skip = call.skip, &find](const Array& g) {
             const Dims reduced = reduced_axes(axis, x->shape());
             const Lines lines = Lines::along(*x, reduced);
             const Array gradient = zeros_for(Outline(lines.array));
             const auto flat = [](const Array& array) {
               return reshape(array, {array.size()}, Order::row_major, {});
             };
             const Array positions = flat(find(*x, axis, false, skip, {}));
             const Array starts = arange(Scalar(false), Scalar(x->size()), Scalar(lines.length()),
                                         DType::int64, x->device(), {});
             const Array found = greater_equal(positions, Scalar(false), {});
             scatter_add(gradient, add(starts, multiply(positions, found, {}), starts),
                         only_where(found, flat(g)), {}, false);

             Dims order;
             for (int64_t kept = 0; kept < x->rank(); ++kept) {
               if (!reduced.contains(kept)) order.push_back(kept);
             }
             return unpermuted(gradient, order + reduced);
           });
}

}  // namespace

void rule(Step& step, const calls::Sum& call) { spread(step, call, false); }
void rule(Step& step, const calls::Mean& call) { spread(step, call, true); }
void rule(Step& step, const calls::Min& call) { to_the_extreme(step, call, argmin); }
void rule(Step& step, const calls::Max& call) { to_the_extreme(step, call, argmax); }

}  // namespace lx::grad

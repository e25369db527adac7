#include "ops/matrix_products.h"

#include "grad/formulas.h"
#include "grad/rules.h"
#include "grad/summed_matmul.h"

namespace lx::grad {

using namespace ops;

void rule(Step& step, const calls::Matmul& call) {
  const bool a_is_row = call.a.rank() == 1;
  const bool b_is_column = call.b.rank() == 1;
  const auto as_matrices = [=](Array g) {
    if (b_is_column) g = expand_dims(g, {-1});
    return a_is_row ? expand_dims(g, {-2}) : g;
  };
  step.wrt(call.a, [=, a = ArrayMeta(call.a), b = step.keep(call.b)](const Array& g) {
    return summed_matmul(as_matrices(g), b_is_column ? expand_dims(*b, {0}) : matrix_transpose(*b),
                         a);
  });
  step.wrt(call.b, [=, a = step.keep(call.a), b = ArrayMeta(call.b)](const Array& g) {
    return summed_matmul(a_is_row ? expand_dims(*a, {1}) : matrix_transpose(*a), as_matrices(g), b);
  });
}

void rule(Step& step, const calls::Tensordot& call) {
  const auto [of_a, of_b] =
      paired_axes(call.a.shape(), call.b.shape(), call.axes, call.a_axes, call.b_axes);
  // The axes that `other` gave the result start at `first`.
  const auto differentiate = [&](const Array& x, const Dims& paired, const Array& other,
                                 const Dims& other_paired, int64_t first) {
    step.wrt(x, [=, meta = ArrayMeta(x), kept = step.keep(other)](const Array& g) {
      const int64_t count = kept->rank() - paired.size();
      const Array gradient =
          tensordot(g, Lines::along(*kept, other_paired).array, 0,
                    Dims::counting(first, first + count), Dims::counting(0, count), meta.dtype, {});
      return moveaxis(gradient, Dims::counting(-paired.size(), 0), paired);
    });
  };
  differentiate(call.a, of_a, call.b, of_b, call.a.rank() - of_a.size());
  differentiate(call.b, of_b, call.a, of_a, 0);
}

void rule(Step& step, const calls::Vecdot& call) {
  const Dims axis{call.axis};
  const Dims last{-1};
  const auto differentiate = [&](const Array& x, const Array& other) {
    step.wrt(
        x, [=, meta = ArrayMeta(moveaxis(x, axis, last)), kept = step.keep(other)](const Array& g) {
          const auto times = [](const Array& weight, const Array& line) { return weight * line; };
          const Array lines = moveaxis(*kept, axis, last);
          return moveaxis(evaluate(meta, times, expand_dims(g, last), lines), last, axis);
        });
  };
  differentiate(call.a, call.b);
  differentiate(call.b, call.a);
}

void rule(Step& step, const calls::Outer& call) {
  step.wrt(call.a, [dtype = call.a.dtype(), b = step.keep(call.b)](const Array& g) {
    return matmul(g, *b, dtype, {});
  });
  step.wrt(call.b, [dtype = call.b.dtype(), a = step.keep(call.a)](const Array& g) {
    return matmul(*a, g, dtype, {});
  });
}

}  // namespace lx::grad

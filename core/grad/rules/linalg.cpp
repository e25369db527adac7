// The gradients of decompositions and solutions. Each is worked out in float64, a slab of matrices
// at a time. Where none exists, as at a singular matrix, it is NaN or infinite, and not an error.
#include "grad/formulas.h"
#include "grad/rules.h"
#include "grad/summed_matmul.h"
#include "ops/linalg/factors.h"
#include "ops/linalg/stacks.h"
#include "ops/support/inspection.h"

namespace lx::grad {

using namespace ops;

namespace {
namespace matrices {

/// `formula(operands...)` for each slab of the stack of x, which all operands share.
template <class Function, class... Operands>
Array by_slabs(const ArrayMeta& x, const Function& formula, const Operands&... operands) {
  Array gradient = allocate(x.shape, x.dtype, x.device);
  if (gradient.size() == 0) return gradient;
  const Dims stack = MatrixStack::of(gradient).stack;
  const int64_t elements = std::max({gradient.size(), operands.size()...}) / stack.product();
  // A formula has several temporaries, which should stay in the cache.
  for_each_slab_of_matrices(stack, saturating_product(elements, 4), x.device, [&](const Box& box) {
    const Array part = formula(converted(matrices_in(box, operands), DType::float64)...);
    backend(gradient).copy(part, matrices_in(box, gradient));
  });
  return gradient;
}

Array t(const Array& x) { return matrix_transpose(x); }
Array times(const Array& a, const Array& b) { return matmul(a, b, {}, {}); }
Array times(const Array& a, const Array& b, const Array& c) { return times(times(a, b), c); }
Array as_rows(const Array& vectors) { return expand_dims(vectors, {-2}); }
int64_t rows_of(const Array& x) { return x.shape()[x.rank() - 2]; }
int64_t columns_of(const Array& x) { return x.shape().back(); }

Array columns(const Array& x, int64_t start, int64_t stop) {
  return sliced(x, x.rank() - 1, start, stop);
}
Array first_rows(const Array& x, int64_t count) { return sliced(x, x.rank() - 2, 0, count); }

Array identity_like(const Array& x) {
  return eye(columns_of(x), {}, 0, DType::float64, Order::row_major, x.device(), {});
}

/// The lower triangle, with half of the diagonal.
Array half_lower(const Array& x) {
  const Array ones = constant(1, ArrayMeta(identity_like(x)));
  return x * (tril(ones, 0, {}) - 0.5 * identity_like(x));
}

/// The gradient of a lower triangle, from that of the symmetric matrix that it stands for.
Array folded(const Array& g) { return half_lower(g + t(g)); }

Array skew(const Array& x) { return x - t(x); }

/// A vector that has no gradient contributes nothing, even where its value is repeated or zero.
Array quotient_or_zero(const Array& a, const Array& b) {
  return only_where(not_equal(a, Scalar(0.0), {}), a / b);
}

/// The gradient of the first `count` columns of an orthogonal matrix. The others follow them, by
/// the least rotation that keeps them orthogonal.
Array of_first_columns(const Array& q, const Array& g, int64_t count) {
  const int64_t all = columns_of(q);
  if (count == all) return g;
  const Array overlap = times(t(columns(g, count, all)), columns(q, 0, count));
  return columns(g, 0, count) - times(columns(q, count, all), overlap);
}

Array of_cholesky(const Array& l, const Array& g) {
  const Array half_solved = solution_or_nan(t(l), half_lower(times(t(l), g)));
  return folded(solution_or_nan(t(l), t(half_solved)));
}

/// For a square r.
Array of_qr(const Array& q, const Array& r, const Array& q_gradient, const Array& r_gradient) {
  const Array lower = half_lower(times(r, t(r_gradient)) - times(t(q_gradient), q));
  return t(solution_or_nan(r, t(q_gradient + times(q, lower + t(lower)))));
}

Array of_any_qr(const Array& q, const Array& r, const Array& q_gradient, const Array& r_gradient) {
  const int64_t width = columns_of(r);
  const int64_t side = std::min(rows_of(q), width);
  if (side == width) {
    return of_qr(columns(q, 0, side), first_rows(r, side), of_first_columns(q, q_gradient, side),
                 first_rows(r_gradient, side));
  }
  // The columns past the square are q times the rest of r.
  const Array of_rest = columns(r_gradient, side, width);
  const Array through_rest = times(q, times(columns(r, side, width), t(of_rest)));
  const Array of_square =
      of_qr(q, columns(r, 0, side), q_gradient + through_rest, columns(r_gradient, 0, side));
  return concat({of_square, times(q, of_rest)}, -1, {});
}

Array of_eigh(const Array& values, const Array& vectors, const Array& values_gradient,
              const Array& vectors_gradient) {
  const Array gaps = as_rows(values) - as_columns(values);
  const Array rotation = quotient_or_zero(0.5 * skew(times(t(vectors), vectors_gradient)), gaps);
  const Array inner = rotation + identity_like(vectors) * as_rows(values_gradient);
  return folded(times(vectors, inner, t(vectors)));
}

/// For the vectors that go with s, as the columns of u and v.
Array of_svd(const Array& u, const Array& s, const Array& v, const Array& u_gradient,
             const Array& s_gradient, const Array& v_gradient) {
  const Array across = as_rows(s);
  const Array down = as_columns(s);
  const Array within_u = times(t(u), u_gradient);
  const Array within_v = times(t(v), v_gradient);
  const Array turns = skew(within_u) * across + down * skew(within_v);
  const Array inner = quotient_or_zero(quotient_or_zero(turns, across + down), across - down) +
                      identity_like(u) * as_rows(s_gradient);
  const auto outside = [&](const Array& vectors, const Array& g, const Array& within) {
    return quotient_or_zero(g - times(vectors, within), across);
  };
  if (rows_of(u) > rows_of(v))
    return times(times(u, inner) + outside(u, u_gradient, within_u), t(v));
  if (rows_of(u) < rows_of(v))
    return times(u, t(times(v, t(inner)) + outside(v, v_gradient, within_v)));
  return times(u, inner, t(v));
}

Array of_singular_values(const Array& x, const Array& g) {
  const auto [u, s, vt] = svd(x, false);
  return times(u * as_rows(g), vt);
}

Array of_inverse(const Array& inverse, const Array& g) { return -times(t(inverse), g, t(inverse)); }

/// For a tall x, in an order that makes no square of its longer side.
Array of_pseudo_inverse(const Array& x, const Array& inverse, const Array& g) {
  const Array beside_range = times(t(g), times(inverse, t(inverse)));
  const Array beside_rows = times(t(inverse), times(inverse, t(g)));
  return beside_range - times(x, times(inverse, beside_range)) + beside_rows -
         times(beside_rows, times(inverse, x)) - times(t(inverse), times(g, t(inverse)));
}

/// The cofactors of a singular matrix have, for each singular value, the product of the others.
Array cofactors(const Array& x) {
  Array usual = as_matrices(det(x)) * t(inverse_or_nan(x));
  const Array is_known = isfinite(usual, {});
  if (is_all_nonzero(is_known)) return usual;
  const auto [u, s, vt] = svd(x, false);
  const int64_t order = columns_of(s);
  const Array before = columns(cumprod(s, -1, {}, false, {}, true, {}), 0, order);
  const Array after = columns(cumprod(flip(s, Dims{-1}), -1, {}, false, {}, true, {}), 0, order);
  const Array others = as_rows(before * flip(after, Dims{-1}));
  return where(is_known, usual, as_matrices(det(u) * det(vt)) * times(u * others, vt), {});
}

/// The derivative of the power of x's transpose in the direction g, by the product rule.
Array of_power(const Array& x, uint64_t exponent, const Array& g) {
  struct Dual {
    Array value;
    Array slope;
  };
  const auto product = [](const Dual& a, const Dual& b) {
    return Dual{times(a.value, b.value), times(a.value, b.slope) + times(a.slope, b.value)};
  };
  return by_squaring(Dual{t(x), g}, exponent, product).slope;
}

/// 1 for the largest or the smallest of each vector, shared equally between ties.
Array share_of_extreme(const Array& vectors, bool largest) {
  const Array extreme = (largest ? max : min)(vectors, Dims{-1}, true, {}, {});
  const Array ties = converted(equal(vectors, extreme, {}), DType::float64);
  return ties / sum(ties, Dims{-1}, {}, true, {}, {});
}

Array slope_of_norm(const Array& x, MatrixNormOrder order) {
  using enum MatrixNormOrder;
  if (order == fro) return quotient_or_zero(x, matrix_norm(x, true, fro));
  const bool largest = order == one || order == two || order == inf;
  if (order == nuc || order == two || order == minus_two) {
    const auto [u, s, vt] = svd(x, false);
    return times(order == nuc ? u : u * as_rows(share_of_extreme(s, largest)), vt);
  }
  const Dims summed{order == one || order == minus_one ? -2 : -1};
  const Array sums = vector_norm(x, summed, false, Scalar(1.0), {}, {});
  return sign(x, {}) * expand_dims(share_of_extreme(sums, largest), summed);
}

}  // namespace matrices
}  // namespace

void rule(Step& step, const calls::Cholesky& call) {
  using namespace matrices;
  step.wrt(call.x, [x = ArrayMeta(call.x), upper = call.upper,
                    factor = step.keep(call.result)](const Array& g) {
    return upper ? t(by_slabs(x, of_cholesky, t(*factor), t(g)))
                 : by_slabs(x, of_cholesky, *factor, g);
  });
}

void rule(Step& step, const calls::Qr& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), q = step.keep(call.q),
                    r = step.keep(call.r)](std::span<const Array> g) {
    return matrices::by_slabs(x, matrices::of_any_qr, *q, *r, g[0], g[1]);
  });
}

void rule(Step& step, const calls::Eigh& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), values = step.keep(call.eigenvalues),
                    vectors = step.keep(call.eigenvectors)](std::span<const Array> g) {
    return matrices::by_slabs(x, matrices::of_eigh, *values, *vectors, g[0], g[1]);
  });
}

void rule(Step& step, const calls::Eigvalsh& call) {
  using namespace matrices;
  const auto formula = [](const Array& x, const Array& g) {
    const Array vectors = eigh(x)[1];
    return folded(times(vectors * as_rows(g), t(vectors)));
  };
  step.wrt(call.x, [=, x = step.keep(call.x)](const Array& g) {
    return by_slabs(ArrayMeta(*x), formula, *x, g);
  });
}

void rule(Step& step, const calls::Svd& call) {
  using namespace matrices;
  const auto formula = [](const Array& u, const Array& s, const Array& vt, const Array& u_gradient,
                          const Array& s_gradient, const Array& vt_gradient) {
    const int64_t count = columns_of(s);
    return of_svd(columns(u, 0, count), s, columns(t(vt), 0, count),
                  of_first_columns(u, u_gradient, count), s_gradient,
                  of_first_columns(t(vt), t(vt_gradient), count));
  };
  step.wrt(call.x, [=, x = ArrayMeta(call.x), u = step.keep(call.u), s = step.keep(call.s),
                    vt = step.keep(call.vt)](std::span<const Array> g) {
    return by_slabs(x, formula, *u, *s, *vt, g[0], g[1], g[2]);
  });
}

void rule(Step& step, const calls::Svdvals& call) {
  step.wrt(call.x, [x = step.keep(call.x)](const Array& g) {
    return matrices::by_slabs(ArrayMeta(*x), matrices::of_singular_values, *x, g);
  });
}

void rule(Step& step, const calls::Solve& call) {
  const bool is_vector = call.b.rank() == 1;
  const auto as_sides = [=](const Array& y) { return is_vector ? as_columns(y) : y; };
  const auto of_sides = [=, a = step.keep(call.a)](const Array& g) {
    return solution_or_nan(matrix_transpose(*a), as_sides(g));
  };
  step.wrt(call.a, [=, a = ArrayMeta(call.a), result = step.keep(call.result)](const Array& g) {
    const Array sides = of_sides(g);
    return summed_matmul(negative(sides, sides), matrix_transpose(as_sides(*result)), a);
  });
  step.wrt(call.b, [=](const Array& g) {
    return is_vector ? squeeze(of_sides(g), Dims{-1}) : of_sides(g);
  });
}

void rule(Step& step, const calls::Inv& call) {
  step.wrt(call.x, [x = ArrayMeta(call.x), inverse = step.keep(call.result)](const Array& g) {
    return matrices::by_slabs(x, matrices::of_inverse, *inverse, g);
  });
}

void rule(Step& step, const calls::Pinv& call) {
  using namespace matrices;
  const auto formula = [](const Array& x, const Array& inverse, const Array& g) {
    return rows_of(x) >= columns_of(x) ? of_pseudo_inverse(x, inverse, g)
                                       : t(of_pseudo_inverse(t(x), t(inverse), t(g)));
  };
  step.wrt(call.x, [=, x = step.keep(call.x), inverse = step.keep(call.result)](const Array& g) {
    return by_slabs(ArrayMeta(*x), formula, *x, *inverse, g);
  });
}

void rule(Step& step, const calls::Det& call) {
  const auto formula = [](const Array& x, const Array& g) {
    return as_matrices(g) * matrices::cofactors(x);
  };
  step.wrt(call.x, [=, x = step.keep(call.x)](const Array& g) {
    return matrices::by_slabs(ArrayMeta(*x), formula, *x, g);
  });
}

void rule(Step& step, const calls::Slogdet& call) {
  const auto formula = [](const Array& x, const Array& g) {
    return as_matrices(g) * matrix_transpose(inverse_or_nan(x));
  };
  step.wrt(call.x, [=, x = step.keep(call.x)](std::span<const Array> g) {
    return matrices::by_slabs(ArrayMeta(*x), formula, *x, g[1]);
  });
}

void rule(Step& step, const calls::MatrixPower& call) {
  using namespace matrices;
  const auto formula = [n = call.n](const Array& x, const Array& g) {
    if (n == 0) return constant(0, ArrayMeta(x));
    if (n > 0) return of_power(x, n, g);
    const Array inverse = inverse_or_nan(x);
    return of_inverse(inverse, of_power(inverse, magnitude_of(n), g));
  };
  step.wrt(call.x, [=, x = step.keep(call.x)](const Array& g) {
    return by_slabs(ArrayMeta(*x), formula, *x, g);
  });
}

void rule(Step& step, const calls::MatrixNorm& call) {
  const auto formula = [order = call.ord](const Array& x, const Array& g) {
    return g * matrices::slope_of_norm(x, order);
  };
  step.wrt(call.x, [=, keepdims = call.keepdims, x = step.keep(call.x)](const Array& g) {
    return matrices::by_slabs(ArrayMeta(*x), formula, *x, keepdims ? g : as_matrices(g));
  });
}

void rule(Step& step, const calls::Cross& call) {
  const Dims axis{call.axis};
  const Dims last{-1};
  const auto differentiate = [&](const Array& x, const Array& other, bool is_first) {
    step.wrt(x, [=, meta = ArrayMeta(moveaxis(x, axis, last)),
                 kept = step.keep(other)](const Array& g) {
      const Array u = moveaxis(*kept, axis, last);
      const Array v = moveaxis(g, axis, last);
      return moveaxis(conformed(is_first ? cross(u, v, -1) : cross(v, u, -1), meta), last, axis);
    });
  };
  differentiate(call.a, call.b, true);
  differentiate(call.b, call.a, false);
}

}  // namespace lx::grad

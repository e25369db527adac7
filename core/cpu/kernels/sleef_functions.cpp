// The elementwise functions that SLEEF or exp_log-inl.h computes: one read of each input, and one
// write. The end of a run is padded to a whole vector, so a value's bits never depend on its
// position.
#include <algorithm>
#include <array>
#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/map.h"
#include "math/functions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sleef_functions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/exp_log-inl.h"
#include "cpu/kernels/pow-inl.h"
#include "cpu/kernels/sleef-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Vector = hn::Vec<sleef::Tag<T>>;

template <class T>
constexpr int64_t lanes = hn::MaxLanes(sleef::Tag<T>());

template <class T>
using Lanes = std::array<T, lanes<T>>;

template <class T>
HWY_INLINE Lanes<T> values_in(Vector<T> vector) {
  Lanes<T> values;
  hn::StoreU(vector, sleef::Tag<T>(), values.data());
  return values;
}

template <class V>
HWY_INLINE V sigmoid(V x) {
  const hn::DFromV<V> d;
  const V one = hn::Set(d, 1);
  const V small = exp_log::exp(hn::Neg(hn::Abs(x)));
  return hn::Div(hn::IfThenElse(hn::Lt(x, hn::Zero(d)), small, one), hn::Add(one, small));
}

template <class V>
HWY_INLINE V logaddexp(V a, V b) {
  const V gap = hn::IfThenZeroElse(hn::Eq(a, b), hn::Abs(hn::Sub(a, b)));
  const V sum = hn::Add(hn::Max(a, b), exp_log::log1p(exp_log::exp(hn::Neg(gap))));
  return hn::IfThenElse(hn::IsNaN(gap), gap, sum);  // see functions::beside
}

/// The lanes to take from the C library. Several functions give infinity too soon, and for the
/// lgamma of a negative number SLEEF bounds only the absolute error.
template <MapOp op, class V>
HWY_INLINE auto doubtful(V x, V result) {
  using enum MapOp;
  using T = hn::TFromV<V>;
  const hn::DFromV<V> d;
  if constexpr (op == lgamma) {
    return hn::Or(hn::IsInf(result), hn::Lt(x, hn::Zero(d)));
  } else if constexpr (op == cosh || op == expm1 || op == sinh ||
                       (op == exp && !exp_log::is_own<T>)) {
    constexpr auto surely_overflows = T{0.7f} * std::numeric_limits<T>::max_exponent;
    return hn::And(hn::IsInf(result), hn::Abs(x) < hn::Set(d, surely_overflows));
  } else if constexpr (op == acosh || op == asinh || op == pow ||
                       (op == log1p && !exp_log::is_own<T>)) {
    return hn::IsInf(result);
  } else {
    return hn::FirstN(d, 0);
  }
}

template <MapOp op, class T, class... Operands>
HWY_NOINLINE void redo(const Lanes<T>& chosen, T* results, const Operands&... operands) {
  for (int64_t i = 0; i < lanes<T>; ++i) {
    if (chosen[i] != 0)
      results[i] = static_cast<T>(functions::evaluate(op, double{operands[i]}...));
  }
}

template <MapOp op, auto function, class T, class V, class... Others>
HWY_INLINE void compute(T* results, V x, Others... others) {
  const sleef::Tag<T> d;
  const V result = function(x, others...);
  hn::StoreU(result, d, results);
  const auto chosen = doubtful<op>(x, result);
  if (HWY_LIKELY(hn::AllFalse(d, chosen))) return;
  redo<op>(values_in<T>(hn::IfThenElseZero(chosen, hn::Set(d, 1))), results, values_in<T>(x),
           values_in<T>(others)...);
}

template <class T>
HWY_NOINLINE Lanes<T> padded(const T* values, int64_t count) {
  Lanes<T> whole{};
  std::copy_n(values, std::min(count, std::ssize(whole)), whole.begin());
  return whole;
}

template <MapOp op, auto function, class T, size_t... input>
void loop(const void* const* inputs, void* out, int64_t count) {
  const sleef::Tag<T> d;
  const T* const operands[] = {static_cast<const T*>(inputs[input])...};
  auto* results = static_cast<T*>(out);
  int64_t i = 0;
  for (; i + lanes<T> <= count; i += lanes<T>)
    compute<op, function>(results + i, hn::LoadU(d, operands[input] + i)...);
  if (i == count) return;
  Lanes<T> last;
  compute<op, function>(last.data(),
                        hn::LoadU(d, padded(operands[input] + i, count - i).data())...);
  std::copy_n(last.begin(), count - i, results + i);
}

template <class T, MapOp op, Vector<T> (*function)(Vector<T>)>
constexpr MapLoop of_one = loop<op, function, T, 0>;

template <class T, MapOp op, Vector<T> (*function)(Vector<T>, Vector<T>)>
constexpr MapLoop of_two = loop<op, function, T, 0, 1>;

template <class T>
MapLoop find_typed(MapOp op) {
  // clang-format off
  switch (op) {
    case MapOp::acos:      return of_one<T, MapOp::acos, sleef::acos>;
    case MapOp::acosh:     return of_one<T, MapOp::acosh, exp_log::acosh>;
    case MapOp::asin:      return of_one<T, MapOp::asin, sleef::asin>;
    case MapOp::asinh:     return of_one<T, MapOp::asinh, exp_log::asinh>;
    case MapOp::atan:      return of_one<T, MapOp::atan, sleef::atan>;
    case MapOp::atanh:     return of_one<T, MapOp::atanh, exp_log::atanh>;
    case MapOp::cos:       return of_one<T, MapOp::cos, sleef::cos>;
    case MapOp::cosh:      return of_one<T, MapOp::cosh, sleef::cosh>;
    case MapOp::erf:       return of_one<T, MapOp::erf, sleef::erf>;
    case MapOp::exp:       return of_one<T, MapOp::exp, exp_log::exp>;
    case MapOp::expm1:     return of_one<T, MapOp::expm1, exp_log::expm1>;
    case MapOp::lgamma:    return of_one<T, MapOp::lgamma, sleef::lgamma>;
    case MapOp::log:       return of_one<T, MapOp::log, exp_log::log>;
    case MapOp::log10:     return of_one<T, MapOp::log10, exp_log::log10>;
    case MapOp::log1p:     return of_one<T, MapOp::log1p, exp_log::log1p>;
    case MapOp::log2:      return of_one<T, MapOp::log2, exp_log::log2>;
    case MapOp::sigmoid:   return of_one<T, MapOp::sigmoid, sigmoid<Vector<T>>>;
    case MapOp::sin:       return of_one<T, MapOp::sin, sleef::sin>;
    case MapOp::sinh:      return of_one<T, MapOp::sinh, sleef::sinh>;
    case MapOp::tan:       return of_one<T, MapOp::tan, sleef::tan>;
    case MapOp::tanh:      return of_one<T, MapOp::tanh, sleef::tanh>;
    case MapOp::atan2:     return of_two<T, MapOp::atan2, sleef::atan2>;
    case MapOp::hypot:     return of_two<T, MapOp::hypot, sleef::hypot>;
    case MapOp::logaddexp: return of_two<T, MapOp::logaddexp, logaddexp<Vector<T>>>;
    case MapOp::pow:       return of_two<T, MapOp::pow, powers::pow<Vector<T>>>;
    default:               return nullptr;
  }
  // clang-format on
}

MapLoop find_sleef(MapOp op, DType dtype) {
  if (!is_float(dtype)) return nullptr;
  return dtype == DType::float32 ? find_typed<float>(op) : find_typed<double>(op);
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_sleef);

MapLoop sleef_function(MapOp op, DType dtype) { return LX_DISPATCH(find_sleef)(op, dtype); }

}  // namespace lx::cpu
#endif

// Products and running products, in one read. A float is split into a fraction and an exponent;
// along a line, a run of fractions is multiplied before the product is split again.
#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/reducer.h"
#include "cpu/kernels/scan.h"
#include "math/product_fold.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/scan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

using folds::Product;
using folds::Scaled;

template <class T>
using State = typename Product<T>::State;

/// Fractions are below 2, so the product of this many is far from overflow.
constexpr int64_t run_length = 512;

template <std::integral T>
HWY_INLINE State<T> multiply_run(State<T> product, const T* run, int64_t count) {
  for (int64_t i = 0; i < count; ++i) product *= run[i];
  return product;
}

template <std::floating_point T>
HWY_INLINE Scaled multiply_run(Scaled product, const T* run, int64_t count) {
  // The compiler may not reorder float products, so the independent chains are spelled out.
  constexpr int64_t chains = 16;
  double fractions[chains];
  int64_t exponents[chains] = {};
  std::fill_n(fractions, chains, 1.0);
  for (int64_t i = 0; i < count; i += chains) {
    const int64_t some = std::min(chains, count - i);
#pragma omp simd
    for (int64_t chain = 0; chain < some; ++chain) {
      const Scaled factor = Scaled::of(run[i + chain]);
      fractions[chain] *= factor.fraction;
      exponents[chain] += factor.exponent;
    }
  }
  for (int64_t chain = 0; chain < chains; ++chain) {
    product.fraction *= fractions[chain];
    product.exponent += exponents[chain];
  }
  return Scaled::of(product.fraction, product.exponent);
}

template <Basis, Yield, std::integral T>
HWY_INLINE State<T> scan_run(State<T> carry, State<T>, const T* run, T* products, int64_t count) {
  for (int64_t i = 0; i < count; ++i) products[i] = static_cast<T>(carry *= run[i]);
  return carry;
}

/// Only the scans in the middle wait on the carry, and the two loops vectorize.
template <Basis basis, Yield yield, std::floating_point T>
HWY_INLINE Scaled scan_run(Scaled carry, Scaled base, const T* run, T* products, int64_t count) {
  double fractions[run_length];
  int64_t exponents[run_length];
  for (int64_t i = 0; i < count; ++i) {
    const Scaled factor = Scaled::of(run[i]);
    fractions[i] = factor.fraction;
    exponents[i] = factor.exponent;
  }
  if constexpr (basis == Basis::plain) {
    carry.fraction = scan_in_order<Multiply, basis, yield>(fractions, fractions, {0, count},
                                                           carry.fraction, base.fraction);
  } else {
    carry.fraction = scan_by_vectors<Multiply, basis, yield>(fractions, fractions, count,
                                                             carry.fraction, base.fraction);
  }
  carry.exponent = scan_by_vectors<Add, basis, yield>(exponents, exponents, count, carry.exponent,
                                                      base.exponent);
  if constexpr (yield == Yield::results) {
    for (int64_t i = 0; i < count; ++i)
      products[i] = static_cast<T>(Scaled::of(fractions[i], exponents[i]).value());
  }
  return Scaled::of(carry.fraction, carry.exponent);
}

template <class T>
class Multiplier final : public FoldReducer<Product<T>> {
 public:
  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    auto* products = static_cast<State<T>*>(states);
    for (int64_t r = 0; r < block.rows; ++r) {
      for (const Span run : Partition(block.columns, run_length))
        products[r] = multiply_run(products[r], block.row<T>(r) + run.first, run.count);
    }
  }

  void across(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    auto* __restrict products = static_cast<State<T>*>(states);
    const int64_t columns = block.columns;
    for (int64_t r = 0; r < block.rows; ++r) {
      const T* row = block.row<T>(r);
      for (int64_t c = 0; c < columns; ++c)
        products[c] = Product<T>::combine(products[c], Product<T>::lift(row[c]));
    }
  }
};

template <class T>
constexpr Multiplier<T> multiplier;

template <class T>
void start(void* carries, int64_t lanes) {
  multiplier<T>.start(carries, lanes);
}

template <class T>
void combine(void* carries, const void* later, int64_t lanes) {
  multiplier<T>.merge(carries, later, lanes);
}

template <class T, Basis basis, Yield yield>
void scan_along(const Block& in, const Block& out, void* carries, const void* bases) {
  for (int64_t r = 0; r < in.rows; ++r) {
    State<T>& carry = static_cast<State<T>*>(carries)[r];
    const State<T> base =
        basis == Basis::based ? static_cast<const State<T>*>(bases)[r] : Product<T>::identity();
    for (const Span run : Partition(in.columns, run_length)) {
      carry = scan_run<basis, yield>(carry, base, in.row<T>(r) + run.first,
                                     out.row<T>(r) + run.first, run.count);
    }
  }
}

template <class T, Basis basis>
void scan_across(const Block& in, const Block& out, void* carries, const void* bases) {
  const auto* running = static_cast<const State<T>*>(carries);
  const auto* earlier = static_cast<const State<T>*>(bases);
  const int64_t columns = in.columns;
  for (int64_t r = 0; r < in.rows; ++r) {
    multiplier<T>.across({}, {in.row(r, dtype_of<T>()), 1, columns, columns}, 0, carries);
    T* products = out.row<T>(r);
    for (int64_t c = 0; c < columns; ++c) {
      State<T> product = running[c];
      if constexpr (basis == Basis::based) product = earlier[c].times(product);
      products[c] = static_cast<T>(Product<T>::finalize(product));
    }
  }
}

template <class T, Basis basis>
ScanKernels::Pass scan_pass(LineTiling::Direction direction) {
  if (direction == LineTiling::Direction::across)
    return {reduce_across<product_reducer, T>, scan_across<T, basis>};
  if constexpr (std::integral<T>) {
    return {reduce_along<product_reducer, T>, scan_along<T, basis, Yield::results>};
  } else {
    return {total_by<scan_along<T, basis, Yield::total>>, scan_along<T, basis, Yield::results>};
  }
}

const Reducer& find_product(DType dtype) {
  return folds::with_factor_type(dtype, []<class T>(T) -> const Reducer& { return multiplier<T>; });
}

ScanKernels find_running_products(DType dtype, LineTiling::Direction direction) {
  return folds::with_factor_type(dtype, [&]<class T>(T) {
    ScanKernels kernels{bytes_of<State<T>>, start<T>, combine<T>,
                        scan_pass<T, Basis::plain>(direction)};
    if constexpr (std::floating_point<T>) kernels.based = scan_pass<T, Basis::based>(direction);
    return kernels;
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_product);
HWY_EXPORT(find_running_products);

const Reducer& product_reducer(DType dtype) { return LX_DISPATCH(find_product)(dtype); }

ScanKernels running_products(DType dtype, LineTiling::Direction direction) {
  return LX_DISPATCH(find_running_products)(dtype, direction);
}

}  // namespace lx::cpu
#endif

// Products and running products, in one read. A product of floats is split into a fraction and an
// exponent. A few factors at a time are multiplied in as they are, which rounds no differently, and
// are split too only if that leaves the range of normal doubles.
#include <cmath>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/reducer.h"
#include "cpu/kernels/scan.h"
#include "math/product_fold.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/scan-inl.h"
#include "cpu/kernels/widen-inl.h"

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

template <class T>
HWY_INLINE void multiply_one_by_one(const Block block, State<T>* __restrict products) {
  for (int64_t r = 0; r < block.rows; ++r) {
    const T* row = block.row<T>(r);
    for (int64_t c = 0; c < block.columns; ++c)
      products[c] = Product<T>::combine(products[c], Product<T>::lift(row[c]));
  }
}

constexpr hn::ScalableTag<double> doubles;
using Doubles = hn::Vec<decltype(doubles)>;
constexpr auto width = static_cast<int64_t>(hn::MaxLanes(doubles));
constexpr double least_normal = std::numeric_limits<double>::min();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// Few products of so many factors leave the range.
constexpr int64_t unsplit_rows = 8;
/// Columns that advance together: whole cache lines, and enough to hide a product's latency.
constexpr int64_t chains = 16;

/// The plain products of `chains` columns, over at most `unsplit_rows`, from fractions on.
template <class T>
struct Unsplit {
  static constexpr int64_t vectors = chains / width;

  Doubles products[vectors];
  Doubles least[vectors];  // the magnitudes that they came down to on the way

  HWY_INLINE Unsplit() {
    for (int64_t v = 0; v < vectors; ++v) products[v] = least[v] = hn::Set(doubles, 1);
  }

  HWY_INLINE void multiply(const Block& band, int64_t first_column, int64_t ahead) {
    for (int64_t r = 0; r < band.rows; ++r) {
      const T* row = band.row<T>(r) + first_column;
      prefetch_beyond(row, chains, ahead);
      for (int64_t v = 0; v < vectors; ++v) {
        products[v] *= load_wide(doubles, row + v * width);
        least[v] = hn::Min(least[v], hn::Abs(products[v]));
      }
    }
  }

  HWY_INLINE auto stayed_normal(int64_t v) const {
    const Doubles size = hn::Abs(products[v]);
    // It takes seven float32 factors to underflow, and an eighth gives back less than 2^128.
    static_assert(unsplit_rows <= 8);
    const auto stayed_high = std::same_as<T, float>
                                 ? size > hn::Set(doubles, least_normal * 0x1p128)
                                 : least[v] > hn::Set(doubles, least_normal);
    return hn::And(stayed_high, size < hn::Set(doubles, infinity));
  }
};

/// Multiplies `chains` states by the columns from `first_column` on. False, with no change, if one
/// leaves the range.
template <class T>
HWY_INLINE bool multiply_unsplit(const Block& band, int64_t first_column, int64_t ahead,
                                 Scaled* states) {
  const hn::RebindToUnsigned<decltype(doubles)> words;
  auto* pairs = reinterpret_cast<uint64_t*>(states);
  hn::Vec<decltype(words)> fractions[Unsplit<T>::vectors];
  hn::Vec<decltype(words)> exponents[Unsplit<T>::vectors];
  Unsplit<T> unsplit;
  for (int64_t v = 0; v < Unsplit<T>::vectors; ++v) {
    hn::LoadInterleaved2(words, pairs + 2 * v * width, fractions[v], exponents[v]);
    unsplit.products[v] = hn::BitCast(doubles, fractions[v]);
  }
  unsplit.multiply(band, first_column, ahead);

  const Doubles field = hn::Set(doubles, infinity);
  const Doubles one = hn::Set(doubles, 1);
  auto are_lost = hn::FirstN(doubles, 0);
  for (int64_t v = 0; v < Unsplit<T>::vectors; ++v) {
    // Zero, infinity and NaN have no range to leave, and no exponent that matters.
    const auto were_normal = hn::And(hn::BitCast(doubles, fractions[v]), field) == one;
    const auto are_normal = unsplit.stayed_normal(v);
    are_lost = hn::Or(are_lost, hn::AndNot(are_normal, were_normal));
    const Doubles product = unsplit.products[v];
    const Doubles fraction = hn::Or(hn::AndNot(field, product), one);
    fractions[v] = hn::BitCast(words, hn::IfThenElse(are_normal, fraction, product));
    exponents[v] +=
        hn::ShiftRight<52>(hn::BitCast(words, hn::And(product, field))) - hn::Set(words, 1023);
  }
  if (!hn::AllFalse(doubles, are_lost)) return false;
  for (int64_t v = 0; v < Unsplit<T>::vectors; ++v)
    hn::StoreInterleaved2(fractions[v], exponents[v], words, pairs + 2 * v * width);
  return true;
}

template <std::floating_point T>
HWY_NOINLINE void multiply_columns(const Block block, int64_t ahead, Scaled* states) {
  if (block.columns < chains) return multiply_one_by_one<T>(block, states);
  // The last chains overlap those before, and so work on a copy of their states.
  const int64_t rest = block.columns % chains;
  Scaled last[chains];
  if (rest > 0) std::copy_n(states + block.columns - chains, chains, last);
  for (const Span rows : Partition(block.rows, unsplit_rows)) {
    const Block band = part_of(block, rows, {0, block.columns}, bytes_of<T>);
    for (int64_t next = 0; next < block.columns; next += chains) {
      const int64_t first = std::min(next, block.columns - chains);
      Scaled* own = first == next ? states + first : last;
      if (HWY_UNLIKELY(!multiply_unsplit<T>(band, first, ahead, own)))
        multiply_one_by_one<T>(part_of(block, rows, {first, chains}, bytes_of<T>), own);
    }
  }
  std::copy_n(last + chains - rest, rest, states + block.columns - rest);
}

/// The results of whole columns. False if they are too long or too few, or if one leaves the range.
template <std::floating_point T>
bool multiply_whole_columns(const Block block, int64_t ahead, double* results) {
  if (block.rows > unsplit_rows || block.columns < chains) return false;
  // Not even the least float32, 2^-149, leaves the range of a double in six steps.
  const bool is_safe = std::same_as<T, float> && block.rows <= 6;
  for (int64_t next = 0; next < block.columns; next += chains) {
    const int64_t first = std::min(next, block.columns - chains);
    Unsplit<T> unsplit;
    unsplit.multiply(block, first, ahead);
    for (int64_t v = 0; v < Unsplit<T>::vectors; ++v) {
      if (!is_safe && !hn::AllTrue(doubles, unsplit.stayed_normal(v))) return false;
      hn::StoreU(unsplit.products[v], doubles, results + first + v * width);
    }
  }
  return true;
}

/// For too few factors to fill the chains.
template <std::floating_point T>
HWY_INLINE Scaled multiply_in_order(Scaled state, const T* factors, int64_t count) {
  double product = state.fraction;
  double least = 1;
  for (int64_t i = 0; i < count; ++i) {
    product *= factors[i];
    least = std::min(least, std::abs(product));
  }
  if (least > least_normal && std::isfinite(product)) return Scaled::of(product, state.exponent);
  for (int64_t i = 0; i < count; ++i) state = state.times(Scaled::of(factors[i]));
  return Scaled::of(state.fraction, state.exponent);
}

/// A run is dealt out to the chains, as if they were the columns of a matrix.
template <std::floating_point T>
HWY_INLINE Scaled multiply_run(Scaled state, T* run, int64_t count) {
  const int64_t rows = count < 4 * chains ? 0 : count / chains;
  if (rows > 0) {
    Scaled parts[chains];
    std::fill_n(parts, chains, Product<T>::identity());
    multiply_columns<T>({reinterpret_cast<std::byte*>(run), rows, chains, chains},
                        prefetch_distance, parts);
    for (const Scaled part : parts) state = state.times(part);
  }
  return multiply_in_order(state, run + rows * chains, count - rows * chains);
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

  void across(const ReduceParams& params, const Block& block, int64_t,
              void* states) const override {
    if constexpr (std::floating_point<T>) {
      multiply_columns<T>(block, bytes_ahead(params, block, bytes_of<T>, unsplit_rows),
                          static_cast<Scaled*>(states));
    } else {
      multiply_one_by_one<T>(block, static_cast<State<T>*>(states));
    }
  }

  void whole_columns(const ReduceParams& params, const Block& block, void* states,
                     void* results) const override {
    if constexpr (std::floating_point<T>) {
      const int64_t ahead = bytes_ahead(params, block, bytes_of<T>);
      if (multiply_whole_columns<T>(block, ahead, static_cast<double*>(results))) return;
    }
    Reducer::whole_columns(params, block, states, results);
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

// The variance of integers of up to 16 bits, in one read and without widening them in memory. A
// part of a line is summed up in integers, and is so short that its moments are exact in doubles.
#include "cpu/kernels/reducer.h"

#include "cpu/kernels/dispatch.h"
#include "math/statistic_folds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/integer_variance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

using folds::Variance;

template <class T>
class IntegerVariance final : public FoldReducer<Variance> {
 public:
  IntegerVariance(const Variance& fold, Missing missing)
      : FoldReducer(fold), marker_(from_bits<T>(missing.value_or(0))) {}

  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    const bool skips = fold_.skips;
    const T marker = marker_;
    for (int64_t r = 0; r < block.rows; ++r) {
      State& state = static_cast<State*>(states)[r];
      for (const Span part : Partition(block.columns, longest_part)) {
        const T* elements = block.row<T>(r) + part.first;
        int32_t sum = 0;
        Squares squares = 0;
        for (int64_t i = 0; i < part.count; ++i) add(elements[i], sum, squares);
        int32_t missing = 0;
        for (int64_t i = 0; skips && i < part.count; ++i) missing += elements[i] == marker;
        state = Variance::combine(state, moments(part.count, missing, sum, squares));
      }
    }
  }

  void across(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    const bool skips = fold_.skips;
    const T marker = marker_;
    for (const Span rows : Partition(block.rows, longest_part)) {
      for (const Span lines : Partition(block.columns, strip)) {
        int32_t sums[strip] = {};
        Squares squares[strip] = {};
        int32_t missing[strip] = {};
        for (int64_t r = rows.first; r < rows.end(); ++r) {
          const T* row = block.row<T>(r) + lines.first;
          for (int64_t c = 0; c < lines.count; ++c) add(row[c], sums[c], squares[c]);
          for (int64_t c = 0; skips && c < lines.count; ++c) missing[c] += row[c] == marker;
        }
        State* own = static_cast<State*>(states) + lines.first;
#pragma omp simd
        for (int64_t c = 0; c < lines.count; ++c)
          own[c] = Variance::combine(own[c], moments(rows.count, missing[c], sums[c], squares[c]));
      }
    }
  }

 private:
  using Squares = std::conditional_t<sizeof(T) == 1, int32_t, int64_t>;
  /// The square of a part's sum stays below 2^53.
  static constexpr int64_t longest_part = sizeof(T) == 1 ? 1 << 14 : 1 << 10;
  static constexpr int64_t strip = 512;

  HWY_INLINE static void add(T element, int32_t& sum, Squares& squares) {
    using Square = std::conditional_t<std::same_as<T, uint16_t>, uint32_t, int32_t>;
    sum += element;
    squares += static_cast<Square>(Square{element} * Square{element});
  }

  /// The sums are of all elements, and what the missing ones added is taken off here.
  HWY_INLINE State moments(int64_t length, int32_t missing, int32_t all,
                           Squares all_squares) const {
    const double marker = marker_;
    const auto count = static_cast<double>(length - missing);
    const double sum = all - missing * marker;
    const double squares = static_cast<double>(all_squares) - missing * marker * marker;
    const double divisor = std::max(count, 1.0);
    const double origin = static_cast<int32_t>(sum / divisor);
    return {count, origin, (sum - origin * count) / divisor,
            (squares * count - sum * sum) / divisor};
  }

  T marker_;
};

void lend_integer_variance(const Variance& fold, DType dtype, Missing missing,
                           FunctionRef<void(const Reducer&)> use) {
  with_type(dtype, [&]<class T>(T) {
    if constexpr (std::integral<T> && sizeof(T) <= 2) return use(IntegerVariance<T>(fold, missing));
    fail(Status::internal_error, "there is no kernel for ", dtype);
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(lend_integer_variance);

void with_integer_variance(const Reduction& reduction, DType input, Missing missing,
                           FunctionRef<void(const Reducer&)> use) {
  LX_DISPATCH(lend_integer_variance)(folds::variance_fold(reduction, input, missing), input,
                                     missing, use);
}

}  // namespace lx::cpu
#endif

// Sums, in one read. Floats are added as doubles. Narrow integers are added in 32 bits, which one
// tile cannot overflow, and carried in 64.
#include "cpu/kernels/reducer.h"

#include <algorithm>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"
#include "exec/settings.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Total = std::conditional_t<Floating<T>, double, uint64_t>;

template <class T>
using Subtotal = std::conditional_t<!Floating<T> && sizeof(T) <= 2, int32_t, Total<T>>;
static_assert(max_tile_bytes / 2 * UINT16_MAX <= INT32_MAX);

template <class T>
HWY_INLINE Subtotal<T> term(T element) {
  return static_cast<Subtotal<T>>(widen(element));
}

template <class T>
HWY_INLINE Total<T> sum_row(const T* row, int64_t count) {
  Subtotal<T> total = 0;
  int64_t i = 0;
  if constexpr (Floating<T>) {
    // The compiler may not reorder float additions, so the independent chains are spelled out.
    constexpr int64_t chains = 32;
    if (count >= chains) {
      double totals[chains] = {};
      for (; i + chains <= count; i += chains) {
        prefetch_beyond(row + i, chains);
        for (int64_t chain = 0; chain < chains; ++chain) totals[chain] += term(row[i + chain]);
      }
      const hn::ScalableTag<double> d;
      auto folded = hn::Zero(d);
      for (size_t at = 0; at < chains; at += hn::Lanes(d)) folded += hn::LoadU(d, totals + at);
      total = hn::GetLane(hn::SumOfLanes(d, folded));
    }
  } else {
    for (constexpr int64_t run = prefetched_run<T>; i + run <= count; i += run) {
      prefetch_beyond(row + i, run);
      for (int64_t at = i; at < i + run; ++at) total += term(row[at]);
    }
  }
  for (; i < count; ++i) total += term(row[i]);
  return static_cast<Total<T>>(total);
}

/// With the length known, the compiler deals the lines out to the lanes of its vectors.
template <class T, int64_t length>
void sum_short_lines(const void* elements, int64_t lines, void* results) {
  const auto* __restrict source = static_cast<const T*>(elements);
  auto* __restrict totals = static_cast<Total<T>*>(results);
  const auto sum_lines = [&](int64_t first, int64_t count) HWY_ATTR {
#pragma omp simd
    for (int64_t line = first; line < first + count; ++line) {
      Subtotal<T> total = 0;
      for (int64_t i = 0; i < length; ++i) total += term(source[line * length + i]);
      totals[line] = static_cast<Total<T>>(total);
    }
  };
  int64_t done = 0;
  for (constexpr int64_t run = cache_line_bytes / bytes_of<T>; done + run <= lines; done += run) {
    prefetch_beyond(source + done * length, run * length);
    sum_lines(done, run);
  }
  sum_lines(done, lines - done);
}

template <class T>
class Sum final : public TotalReducer<Total<T>> {
 public:
  void along(const Question&, const Block& block, int64_t, void* states) const override {
    auto* totals = static_cast<Total<T>*>(states);
    for (int64_t r = 0; r < block.rows; ++r) totals[r] += sum_row(block.row<T>(r), block.columns);
  }

  void across(const Question&, const Block& block, int64_t, void* states) const override {
    auto* __restrict totals = static_cast<Total<T>*>(states);
    const int64_t columns = block.columns;
    const int64_t pitch = block.pitch;
    int64_t r = 0;
    for (; r + 4 <= block.rows; r += 4) {
      const T* row = block.row<T>(r);
#pragma omp simd
      for (int64_t c = 0; c < columns; ++c) {
        totals[c] += static_cast<Total<T>>((term(row[c]) + term(row[c + pitch])) +
                                           (term(row[c + 2 * pitch]) + term(row[c + 3 * pitch])));
      }
    }
    for (; r < block.rows; ++r) {
      const T* row = block.row<T>(r);
#pragma omp simd
      for (int64_t c = 0; c < columns; ++c) totals[c] += static_cast<Total<T>>(term(row[c]));
    }
  }

  DType result_dtype(ReduceOp op) const override {
    return op == ReduceOp::mean ? DType::float64 : dtype_of<Signed>();
  }

  void finish(const Question& question, const void* states, int64_t lanes,
              void* results) const override {
    const auto* totals = static_cast<const Total<T>*>(states);
    if (question.op != ReduceOp::mean) {
      std::copy_n(totals, lanes, static_cast<Total<T>*>(results));
      return;
    }
    const auto length = static_cast<double>(question.length);
    for (int64_t i = 0; i < lanes; ++i) {
      static_cast<double*>(results)[i] =
          static_cast<double>(static_cast<Signed>(totals[i])) / length;
    }
  }

  Reducer::ShortLines short_lines(const Question& question) const override {
    if (question.op != ReduceOp::sum) return nullptr;
    if (question.length == 2) return sum_short_lines<T, 2>;
    if (question.length == 3) return sum_short_lines<T, 3>;
    return question.length == 4 ? sum_short_lines<T, 4> : nullptr;
  }

 private:
  using Signed = std::conditional_t<std::signed_integral<T>, int64_t, Total<T>>;
};

const Reducer& find_sum(DType dtype) {
  return with_type(dtype, [&]<class T>(T) -> const Reducer& {
    if constexpr (!Half<T>) {
      static constexpr Sum<T> reducer;
      return reducer;
    }
    fail(Status::internal_error, "there is no kernel for ", dtype);
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_sum);

const Reducer& sum_reducer(DType dtype) { return LX_DISPATCH(find_sum)(dtype); }

}  // namespace lx::cpu
#endif

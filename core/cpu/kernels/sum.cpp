// Sums, in one read. Floats are added as doubles. Narrow integers are added in 32 bits, which one
// tile cannot overflow, and carried in 64. A float total of 64-bit elements has two parts.
#include "cpu/kernels/reducer.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"
#include "math/sum_folds.h"
#include "runtime/settings.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/four_streams-inl.h"
#include "cpu/kernels/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class T>
using Total = std::conditional_t<Floating<T>, double, uint64_t>;

template <class T>
using Subtotal = std::conditional_t<!Floating<T> && sizeof(T) <= 2, int32_t, Total<T>>;
static_assert(max_tile_bytes / 2 * UINT16_MAX <= INT32_MAX);

template <class T>
HWY_INLINE Subtotal<T> term(T element) {
  return static_cast<Subtotal<T>>(widen(element));
}

template <int64_t count, class V>
HWY_INLINE V sum_by_pairs(const V* vectors) {
  if constexpr (count == 1) {
    return *vectors;
  } else {
    return sum_by_pairs<count / 2>(vectors) + sum_by_pairs<count / 2>(vectors + count / 2);
  }
}

/// Of integers and bools.
template <int64_t count, class T>
HWY_INLINE Subtotal<T> sum_run(const T* elements) {
  if constexpr (sizeof(T) == 1) {
    // One instruction adds each eight bytes, but only unsigned ones.
    constexpr uint8_t bias = std::is_signed_v<T> ? 128 : 0;
    const hn::ScalableTag<uint8_t> d;
    const hn::ScalableTag<uint64_t> wide;
    auto sums = hn::Zero(wide);
    for (int64_t at = 0; at < count; at += hn::Lanes(d)) {
      const auto bytes = hn::LoadU(d, reinterpret_cast<const uint8_t*>(elements) + at);
      sums += hn::SumsOf8(std::same_as<T, Bool> ? hn::Min(bytes, hn::Set(d, 1))
                                                : bytes ^ hn::Set(d, bias));
    }
    return static_cast<int32_t>(hn::GetLane(hn::SumOfLanes(wide, sums)) - bias * count);
  } else {
    Subtotal<T> total = 0;
    for (int64_t at = 0; at < count; ++at) total += term(elements[at]);
    return total;
  }
}

/// The compiler may not reorder float additions, so each stream has this many chains of its own.
constexpr int64_t stream_chains = 8;

/// Of the bulk of a row, which is not empty.
template <class T>
HWY_INLINE double sum_floats(const T* row, FourStreams<T, stream_chains> streams, double scale) {
  const hn::ScalableTag<double> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  constexpr int64_t vectors = 4 * stream_chains / lanes;
  const auto terms = [&](int64_t v, int64_t at) HWY_ATTR {
    if (v == 0) streams.prefetch(row, at);
    const T* from = row + v * lanes / stream_chains * streams.gap + v * lanes % stream_chains;
    return load_wide(d, from + at) * hn::Set(d, scale);
  };
  hn::Vec<decltype(d)> totals[vectors];
  for (int64_t v = 0; v < vectors; ++v) totals[v] = terms(v, 0);
  for (int64_t at = streams.step; at < streams.end; at += streams.step) {
    for (int64_t v = 0; v < vectors; ++v) totals[v] += terms(v, at);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum_by_pairs<vectors>(totals)));
}

/// Floats are first multiplied by `scale`.
template <class T>
HWY_INLINE Total<T> sum_row(const T* row, int64_t count, Subtotal<T> scale = 1) {
  Subtotal<T> total = 0;
  int64_t i = 0;
  if constexpr (Floating<T>) {
    const FourStreams<T, stream_chains> streams(count);
    i = streams.bulk;
    if (i > 0) total += sum_floats(row, streams, scale);
  } else {
    for (constexpr int64_t run = prefetched_run<T>; i + run <= count; i += run) {
      prefetch_beyond(row + i, run);
      total += sum_run<run>(row + i);
    }
  }
  for (; i < count; ++i) total += term(row[i]) * scale;
  return static_cast<Total<T>>(total);
}

/// The parts of folds::WideSum for one row, of which the second comes from the cache if need be.
template <class T>
HWY_INLINE auto wide_sum_row(const T* row, int64_t count) -> typename folds::WideSum<T>::State {
  using Fold = folds::WideSum<T>;
  const Total<T> total = sum_row(row, count);
  if constexpr (Floating<T>) {
    if (HWY_LIKELY(std::isfinite(total))) return Fold::lift(total);
    return {total, sum_row(row, count, Fold::scale)};
  } else {
    int64_t highs = 0;
    for (int64_t i = 0; i < count; ++i) highs += static_cast<int64_t>(row[i] >> 32);
    const auto lows = static_cast<int64_t>(total - (static_cast<uint64_t>(highs) << 32));
    return {total, static_cast<double>(highs) * 0x1p32 + static_cast<double>(lows)};
  }
}

/// A fold for `sum_short_lines`, of a total that needs only one part.
template <class T>
struct PlainSum {
  using State = Subtotal<T>;

  HWY_INLINE static State identity() { return 0; }
  HWY_INLINE static State lift(T element) { return term(element); }
  HWY_INLINE static State combine(State a, State b) { return a + b; }
  HWY_INLINE static Total<T> finalize(State line) { return static_cast<Total<T>>(line); }
};

/// With the length known, the compiler deals the lines out to the lanes of its vectors.
template <class T, class Fold, int64_t length>
void sum_short_lines(const void* elements, int64_t lines, void* results) {
  const auto* __restrict source = static_cast<const T*>(elements);
  auto* __restrict totals = static_cast<decltype(Fold{}.finalize({}))*>(results);
  const auto sum_line = [&](int64_t line) HWY_ATTR {
    auto total = Fold::identity();
    for (int64_t i = 0; i < length; ++i)
      total = Fold::combine(total, Fold::lift(source[line * length + i]));
    return Fold{}.finalize(total);
  };
  const auto sum_lines = [&](int64_t first, int64_t count) HWY_ATTR {
#pragma omp simd
    for (int64_t line = first; line < first + count; ++line) totals[line] = sum_line(line);
  };
  int64_t done = 0;
  for (constexpr int64_t run = cache_line_bytes / bytes_of<T>; done + run <= lines; done += run) {
    prefetch_beyond(source + done * length, run * length);
    sum_lines(done, run);
  }
  sum_lines(done, lines - done);
}

template <class T, class Fold>
Reducer::ShortLines short_lines_kernel(int64_t length) {
  if (length == 1) return sum_short_lines<T, Fold, 1>;
  if (length == 2) return sum_short_lines<T, Fold, 2>;
  if (length == 3) return sum_short_lines<T, Fold, 3>;
  return length == 4 ? sum_short_lines<T, Fold, 4> : nullptr;
}

template <class T>
class Sum final : public TotalReducer<Total<T>> {
 public:
  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    auto* totals = static_cast<Total<T>*>(states);
    for (int64_t r = 0; r < block.rows; ++r) totals[r] += sum_row(block.row<T>(r), block.columns);
  }

  void across(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    auto* __restrict totals = static_cast<Total<T>*>(states);
    const int64_t columns = block.columns;
    const int64_t pitch = block.pitch;
    int64_t r = 0;
    if constexpr (!Floating<T> && sizeof(T) <= 2) r = add_in_double_width(block, totals);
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

  void finish(const ReduceParams& params, const void* states, int64_t lanes,
              void* results) const override {
    const auto* totals = static_cast<const Total<T>*>(states);
    if (params.op != ReduceOp::mean) {
      std::copy_n(totals, lanes, static_cast<Total<T>*>(results));
      return;
    }
    const auto length = static_cast<double>(params.length);
    for (int64_t i = 0; i < lanes; ++i) {
      static_cast<double*>(results)[i] =
          static_cast<double>(static_cast<Signed>(totals[i])) / length;
    }
  }

  Reducer::ShortLines short_lines(const ReduceParams& params) const override {
    if (params.op != ReduceOp::sum) return nullptr;
    return short_lines_kernel<T, PlainSum<T>>(params.length);
  }

 private:
  /// Widening to 64 bits takes longer than adding, so it waits for many rows. Gives how many.
  static int64_t add_in_double_width(const Block& block, Total<T>* __restrict totals) {
    using Partial = std::conditional_t<sizeof(T) == 1, int16_t, int32_t>;
    constexpr int64_t strip = 2048;
    constexpr int64_t least_rows = 16;
    constexpr int64_t most_rows =
        std::numeric_limits<Partial>::max() / std::numeric_limits<Bits<T>>::max();
    if (block.rows < least_rows) return 0;
    for (const Span pairs : Partition(block.rows / 2, most_rows / 2)) {
      for (const Span columns : Partition(block.columns, strip)) {
        Partial sums[strip];
        std::fill_n(sums, columns.count, 0);
        for (int64_t pair = pairs.first; pair < pairs.end(); ++pair) {
          const T* upper = block.row<T>(2 * pair) + columns.first;
          const T* lower = upper + block.pitch;
#pragma omp simd
          for (int64_t c = 0; c < columns.count; ++c)
            sums[c] = static_cast<Partial>(sums[c] + term(upper[c]) + term(lower[c]));
        }
        for (int64_t c = 0; c < columns.count; ++c)
          totals[columns.first + c] += static_cast<Total<T>>(int64_t{sums[c]});
      }
    }
    return block.rows / 2 * 2;
  }

  using Signed = std::conditional_t<std::signed_integral<T>, int64_t, Total<T>>;
};

template <class T>
class WideSum final : public FoldReducer<folds::WideSum<T>> {
 public:
  using Fold = folds::WideSum<T>;
  using State = typename Fold::State;
  using FoldReducer<Fold>::FoldReducer;

  void along(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    auto* totals = static_cast<State*>(states);
    for (int64_t r = 0; r < block.rows; ++r) {
      if constexpr (Floating<T>) {
        if (std::isnan(totals[r].scaled)) continue;  // nothing further can change it
      }
      totals[r] = Fold::combine(totals[r], wide_sum_row(block.row<T>(r), block.columns));
    }
  }

  void across(const ReduceParams&, const Block& block, int64_t, void* states) const override {
    int64_t r = 0;
    for (; r + 8 <= block.rows; r += 8) add_rows<8>(block, r, static_cast<State*>(states));
    for (; r + 2 <= block.rows; r += 2) add_rows<2>(block, r, static_cast<State*>(states));
    for (; r < block.rows; ++r) add_rows<1>(block, r, static_cast<State*>(states));
  }

  Reducer::ShortLines short_lines(const ReduceParams& params) const override {
    return this->fold_.divisor == 1 ? short_lines_kernel<T, Fold>(params.length) : nullptr;
  }

 private:
  template <int64_t rows>
  HWY_INLINE static State sum_column(const T* top, int64_t pitch) {
    if constexpr (rows == 1) {
      return Fold::lift(*top);
    } else {
      return Fold::combine(sum_column<rows / 2>(top, pitch),
                           sum_column<rows / 2>(top + rows / 2 * pitch, pitch));
    }
  }

  template <int64_t rows>
  HWY_INLINE static void add_rows(const Block& block, int64_t first, State* __restrict totals) {
    const T* row = block.row<T>(first);
    const int64_t columns = block.columns;
    const int64_t pitch = block.pitch;
    for (int64_t c = 0; c < columns; ++c)
      totals[c] = Fold::combine(totals[c], sum_column<rows>(row + c, pitch));
  }
};

void lend_wide_sum(DType dtype, double divisor, FunctionRef<void(const Reducer&)> use) {
  folds::with_wide_type(dtype, [&]<class T>(T) { use(WideSum<T>(folds::WideSum<T>{divisor})); });
}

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
HWY_EXPORT(lend_wide_sum);

const Reducer& sum_reducer(DType dtype) { return LX_DISPATCH(find_sum)(dtype); }

void with_wide_sum(DType input, double divisor, FunctionRef<void(const Reducer&)> use) {
  LX_DISPATCH(lend_wide_sum)(input, divisor, use);
}

}  // namespace lx::cpu
#endif

// exp(x - peak) / total, or its logarithm. A whole row takes three passes, of which only the first
// reads memory: the peak, the exponentials with their total, and the scaling.
#include "cpu/kernels/softmax.h"

#include <span>

#include "cpu/kernels/dispatch.h"
#include "math/statistic_folds.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/softmax.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/exp_log-inl.h"
#include "cpu/kernels/strips-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

using Fold = folds::SumOfExponentials;

/// The total of a prepared state is the line's normalizer.
using State = Fold::State;

template <class T, class Function, class... Inputs>
HWY_INLINE void transform(T* out, int64_t count, const Function& function, const Inputs*... in) {
  const sleef::Tag<T> d;
  int64_t i = 0;
  for (; i + lanes_of<T> <= count; i += lanes_of<T>)
    hn::StoreU(function(hn::LoadU(d, in + i)...), d, out + i);
  if (i < count) store_some(function(load_some<T>(in + i, count - i)...), out + i, count - i);
}

template <bool logarithm, class V>
HWY_INLINE V normalized(V x, V peak, V normalizer) {
  return logarithm ? (x - peak) + normalizer : exp_log::exp(x - peak) * normalizer;
}

template <class T, bool logarithm>
HWY_INLINE void normalize_row(const T* in, T* out, int64_t count, State prepared) {
  const Vector<T> peak = splat<T>(prepared.peak);
  const Vector<T> normalizer = splat<T>(prepared.total);
  transform(
      out, count, [&](Vector<T> x) HWY_ATTR { return normalized<logarithm>(x, peak, normalizer); },
      in);
}

/// The sum of exp(x - peak). The terms go to `kept`, unless that is null.
template <class T>
HWY_INLINE double sum_exponentials(const T* in, T* kept, int64_t count, Vector<T> peak) {
  double total = 0;
  for (const Span part : Partition(count, 256 * lanes_of<T>)) {
    // Memory would be idle during this pass, and what follows a row is most often the next.
    const Row<T, T> row{in + part.first, part.count,
                        std::max(count * bytes_of<T>, prefetch_distance)};
    TieredSum<T> sum;
    int64_t at = part.first;
    row.for_each(splat<T>(Fold::stand_in()), [&](Vector<T> x) HWY_ATTR {
      const Vector<T> terms = exp_log::exp(x - peak);
      sum.add(terms);
      if (kept) store_some(terms, kept + at, std::min(lanes_of<T>, count - at));
      at += lanes_of<T>;
    });
    total += hn::GetLane(row.sum(sum.total()));
  }
  return total;
}

template <class T, bool logarithm>
void rows(const Block& in, const Block& out) {
  using V = Vector<T>;
  for (int64_t r = 0; r < in.rows; ++r) {
    const Row<T, T> row{in.row<T>(r), in.columns};
    T* results = out.row<T>(r);
    V peak = splat<T>(Fold::stand_in());
    row.for_each(peak, [&](V x) HWY_ATTR { peak = hn::Max(peak, x); });
    peak = row.max(peak);
    State line{hn::GetLane(peak),
               sum_exponentials(row.data, logarithm ? nullptr : results, row.length, peak)};
    line.total = Fold::normalizer(line, logarithm);
    if constexpr (logarithm) {
      normalize_row<T, true>(row.data, results, row.length, line);
    } else {
      const V factor = splat<T>(line.total);
      transform(results, row.length, [&](V terms) HWY_ATTR { return terms * factor; }, results);
    }
  }
}

template <bool logarithm>
void prepare(void* states, int64_t lanes) {
  for (State& line : std::span(static_cast<State*>(states), lanes))
    line.total = Fold::normalizer(line, logarithm);
}

template <class T, bool logarithm>
void along(const Block& in, const Block& out, const void* prepared) {
  for (int64_t r = 0; r < in.rows; ++r) {
    normalize_row<T, logarithm>(in.row<T>(r), out.row<T>(r), in.columns,
                                static_cast<const State*>(prepared)[r]);
  }
}

template <class T, bool logarithm>
void across(const Block& in, const Block& out, const void* prepared) {
  constexpr int64_t strip = 512;
  T peaks[strip];
  T normalizers[strip];
  for (const Span lines : Partition(in.columns, strip)) {
    for (int64_t lane = 0; lane < lines.count; ++lane) {
      const State line = static_cast<const State*>(prepared)[lines.first + lane];
      peaks[lane] = static_cast<T>(line.peak);
      normalizers[lane] = static_cast<T>(line.total);
    }
    for (int64_t r = 0; r < in.rows; ++r) {
      const T* row = in.row<T>(r) + lines.first;
      transform(
          out.row<T>(r) + lines.first, lines.count,
          [&](Vector<T> x, Vector<T> peak, Vector<T> normalizer)
              HWY_ATTR { return normalized<logarithm>(x, peak, normalizer); },
          row, peaks, normalizers);
    }
  }
}

template <class T, bool logarithm>
constexpr SoftmaxKernels kernels{rows<T, logarithm>, prepare<logarithm>, along<T, logarithm>,
                                 across<T, logarithm>};

SoftmaxKernels find_softmax(DType dtype, bool logarithm) {
  return folds::with_statistic_type(
      dtype, [&]<class T>(T) { return logarithm ? kernels<T, true> : kernels<T, false>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_softmax);

SoftmaxKernels softmax_kernels(DType dtype, bool logarithm) {
  return LX_DISPATCH(find_softmax)(dtype, logarithm);
}

}  // namespace lx::cpu
#endif

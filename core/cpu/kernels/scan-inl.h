// Scans of a row, grouped as cpu/kernels/scan.h requires. Each vector is scanned by Sklansky's
// tree, so that only one operation in each step waits on the carry.
#if defined(LX_CPU_KERNELS_SCAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_SCAN_INL_H
#undef LX_CPU_KERNELS_SCAN_INL_H
#else
#define LX_CPU_KERNELS_SCAN_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/reducer.h"
#include "cpu/kernels/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

/// Of numbers, or of vectors.
struct Add {
  template <class V>
  HWY_INLINE static V join(V a, V b) {
    return a + b;
  }
};

struct Multiply {
  template <class V>
  HWY_INLINE static V join(V a, V b) {
    return a * b;
  }
};

/// The two kinds of ScanKernels::Pass.
enum class Basis : uint8_t { plain, based };
/// Whether a loop writes its results, or only updates its carries.
enum class Yield : uint8_t { total, results };

template <class Op, class D>
HWY_INLINE hn::Vec<D> scan_lanes(D d, hn::Vec<D> values) {
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  if constexpr (lanes > 1) {
    const hn::RebindToSigned<D> places;
    using Place = hn::TFromD<decltype(places)>;
    const auto place = hn::Iota(places, 0);
#pragma GCC unroll 4
    for (Place half = 1; half < lanes; half *= 2) {
      // Each block's upper half takes the last lane of its lower half.
      const auto upper = hn::Set(places, half);
      const auto sources = hn::AndNot(upper, place) | hn::Set(places, half - 1);
      const auto bases = hn::TableLookupLanes(values, hn::IndicesFromVec(d, sources));
      values = hn::IfThenElse(hn::RebindMask(d, hn::TestBit(place, upper)), Op::join(bases, values),
                              values);
    }
  }
  return values;
}

template <class D>
HWY_INLINE hn::Vec<D> broadcast_last(D d, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(d) == 1) {
    return values;
  } else {
    const hn::RebindToSigned<D> places;
    constexpr auto last = static_cast<hn::TFromD<decltype(places)>>(hn::MaxLanes(d) - 1);
    return hn::TableLookupLanes(values, hn::IndicesFromVec(d, hn::Set(places, last)));
  }
}

/// One element after another. Like scan_by_vectors, it returns the new carry.
template <class Op, Basis basis, Yield yield, class T, class Lane>
HWY_INLINE Lane scan_in_order(const T* in, T* out, Span part, Lane carry, Lane base) {
  for (int64_t i = part.first; i < part.end(); ++i) {
    carry = Op::join(carry, static_cast<Lane>(in[i]));
    if constexpr (yield == Yield::results)
      out[i] = static_cast<T>(basis == Basis::based ? Op::join(base, carry) : carry);
  }
  return carry;
}

template <class Op, Basis basis, Yield yield, class T, class Lane>
HWY_INLINE Lane scan_by_vectors(const T* in, T* out, int64_t count, Lane carry, Lane base) {
  const hn::ScalableTag<Lane> d;
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  // An integer addition is too quick to be worth taking off the carry's path with short vectors.
  constexpr int64_t step = std::floating_point<Lane> ? std::max<int64_t>(lanes, 8) : lanes;
  int64_t done = 0;
  if constexpr (step >= 4) {
    const auto bases = hn::Set(d, base);
    auto carries = hn::Set(d, carry);
    for (; done + step <= count; done += step) {
      prefetch_beyond(in + done);
      auto earlier = hn::Zero(d);
#pragma GCC unroll 8
      for (int64_t at = 0; at < step; at += lanes) {
        auto own = scan_lanes<Op>(d, load_wide(d, in + done + at));
        if (at > 0) own = Op::join(earlier, own);
        earlier = broadcast_last(d, own);
        if constexpr (yield == Yield::results) {
          const auto results = Op::join(carries, own);
          store_narrow(d, basis == Basis::based ? Op::join(bases, results) : results,
                       out + done + at);
        }
      }
      carries = Op::join(carries, earlier);
    }
    carry = hn::GetLane(carries);
  }
  return scan_in_order<Op, basis, yield>(in, out, {done, count - done}, carry, base);
}

/// These make the `total` of a pass: from a scan that writes nothing, or from a reduction.
template <auto scan>
void total_by(const Block& in, void* carries) {
  scan(in, in, carries, carries);
}

template <auto reducer_of, class T>
void reduce_along(const Block& in, void* carries) {
  reducer_of(dtype_of<T>()).along({}, in, 0, carries);
}

template <auto reducer_of, class T>
void reduce_across(const Block& in, void* carries) {
  reducer_of(dtype_of<T>()).across({}, in, 0, carries);
}

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

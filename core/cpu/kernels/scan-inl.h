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
  HWY_INLINE static V combine(V a, V b) {
    return a + b;
  }
};

struct Multiply {
  template <class V>
  HWY_INLINE static V combine(V a, V b) {
    return a * b;
  }
};

/// The two kinds of ScanKernels::Pass.
enum class Basis : uint8_t { plain, based };
/// Whether a loop writes its results, or only updates its carries.
enum class Yield : uint8_t { total, results };

template <class Lane>
inline constexpr auto lanes_of = static_cast<int64_t>(hn::MaxLanes(hn::ScalableTag<Lane>()));

/// The vectors that are joined to each other before the carry, which floats are slow to pass on.
template <class Lane>
inline constexpr int64_t step_vectors =
    std::floating_point<Lane> ? std::max<int64_t>(8 / lanes_of<Lane>, 1) : 1;

/// The vectors that are worked on side by side, to hide the latency of their shuffles.
inline constexpr int64_t batch_vectors = 8;

/// AVX2 is slow to look lanes up across its two blocks, and four lanes can do without that.
template <class D>
inline constexpr bool is_two_by_two = hn::MaxLanes(D()) == 4 && sizeof(hn::TFromD<D>) == 8;

/// Of each 2 * `half` lanes, the upper half gets the last of the lower half.
template <class D, class Place>
HWY_INLINE hn::Vec<D> last_of_lower_half(D d, hn::Vec<D> values, Place half) {
  if constexpr (is_two_by_two<D>) {
    return half == 1 ? DupEven(values) : ConcatLowerLower(d, DupOdd(values), DupOdd(values));
  } else {
    const hn::RebindToSigned<D> places;
    const auto first = hn::AndNot(hn::Set(places, half), hn::Iota(places, 0));
    return hn::TableLookupLanes(values, hn::IndicesFromVec(d, first | hn::Set(places, half - 1)));
  }
}

/// Scans each vector on its own.
template <class Op, class D, size_t count>
HWY_INLINE void scan_lanes(D d, hn::Vec<D> (&vectors)[count]) {
  constexpr int64_t lanes = lanes_of<hn::TFromD<D>>;
  if constexpr (lanes > 1) {
    const hn::RebindToSigned<D> places;
    using Place = hn::TFromD<decltype(places)>;
    const auto place = hn::Iota(places, 0);
#pragma GCC unroll 4
    for (Place half = 1; half < lanes; half *= 2) {
      const auto upper = hn::RebindMask(d, hn::TestBit(place, hn::Set(places, half)));
#pragma GCC unroll 8
      for (auto& own : vectors)
        own = hn::IfThenElse(upper, Op::combine(last_of_lower_half(d, own, half), own), own);
    }
  }
}

/// Joins each `count` neighbours by the tree of scan_lanes, with a fraction of its shuffles. The
/// results are in order once `count` is a whole vector.
template <class Op, int64_t count, class D, class T>
HWY_INLINE hn::Vec<D> join_neighbours(D d, const T* in) {
  if constexpr (count == 1) {
    return load_wide(d, in);
  } else {
    const auto lower = join_neighbours<Op, count / 2>(d, in);
    const auto upper = join_neighbours<Op, count / 2>(d, in + count / 2 * hn::MaxLanes(d));
    // Unqualified, since HWY_SCALAR lacks them.
    if constexpr (!is_two_by_two<D>) {
      return Op::combine(ConcatEven(d, upper, lower), ConcatOdd(d, upper, lower));
    } else if constexpr (count == 2) {
      return Op::combine(InterleaveLower(d, lower, upper), InterleaveUpper(d, lower, upper));
    } else {
      return Op::combine(ConcatLowerLower(d, upper, lower), ConcatUpperUpper(d, upper, lower));
    }
  }
}

template <class D>
HWY_INLINE hn::Vec<D> broadcast_last(D d, hn::Vec<D> values) {
  if constexpr (hn::MaxLanes(d) == 1) {
    return values;
  } else if constexpr (is_two_by_two<D>) {
    return ConcatUpperUpper(d, DupOdd(values), DupOdd(values));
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
    carry = Op::combine(carry, static_cast<Lane>(in[i]));
    if constexpr (yield == Yield::results)
      out[i] = static_cast<T>(basis == Basis::based ? Op::combine(base, carry) : carry);
  }
  return carry;
}

/// Scans `count` vectors, which are whole steps, and returns the new carry in every lane.
template <class Op, Basis basis, Yield yield, int64_t count, class D, class T>
HWY_INLINE hn::Vec<D> scan_steps(D d, const T* in, T* out, hn::Vec<D> carry, hn::Vec<D> base) {
  constexpr int64_t lanes = lanes_of<hn::TFromD<D>>;
  constexpr int64_t step = step_vectors<hn::TFromD<D>>;
  prefetch_beyond(in, count * lanes);
  hn::Vec<D> own[count];
#pragma GCC unroll 8
  for (int64_t v = 0; v < count; ++v) own[v] = load_wide(d, in + v * lanes);
  scan_lanes<Op>(d, own);
  auto earlier = hn::Zero(d);
#pragma GCC unroll 8
  for (int64_t v = 0; v < count; ++v) {
    const auto in_step = v % step > 0 ? Op::combine(earlier, own[v]) : own[v];
    earlier = broadcast_last(d, in_step);
    own[v] = Op::combine(carry, in_step);
    if (v % step == step - 1) carry = Op::combine(carry, earlier);
  }
  if constexpr (yield == Yield::results) {
#pragma GCC unroll 8
    for (int64_t v = 0; v < count; ++v)
      store_narrow(d, basis == Basis::based ? Op::combine(base, own[v]) : own[v], out + v * lanes);
  }
  return carry;
}

/// The carry that scan_steps gives for a batch.
template <class Op, class T, class Lane>
HWY_INLINE Lane total_batch(const T* in, Lane carry) {
  const hn::ScalableTag<Lane> d;
  constexpr int64_t lanes = lanes_of<Lane>;
  constexpr int64_t count = batch_vectors;
  static_assert(count % lanes == 0);
  prefetch_beyond(in, count * lanes);
  Lane totals[count];
#pragma GCC unroll 8
  for (int64_t v = 0; v < count; v += lanes)
    hn::StoreU(join_neighbours<Op, lanes>(d, in + v * lanes), d, totals + v);
#pragma GCC unroll 8
  for (int64_t v = 0; v < count; v += step_vectors<Lane>) {
    Lane step = totals[v];
    for (int64_t i = 1; i < step_vectors<Lane>; ++i) step = Op::combine(step, totals[v + i]);
    carry = Op::combine(carry, step);
  }
  return carry;
}

template <class Op, Basis basis, Yield yield, class T, class Lane>
HWY_INLINE Lane scan_by_vectors(const T* in, T* out, int64_t count, Lane carry, Lane base) {
  const hn::ScalableTag<Lane> d;
  constexpr int64_t step = step_vectors<Lane> * lanes_of<Lane>;
  constexpr int64_t batch = batch_vectors * lanes_of<Lane>;
  int64_t at = 0;
  if constexpr (step >= 4) {
    if constexpr (yield == Yield::total) {
      for (; at + batch <= count; at += batch) carry = total_batch<Op>(in + at, carry);
    }
    const auto bases = hn::Set(d, base);
    auto carries = hn::Set(d, carry);
    for (; at + batch <= count; at += batch)
      carries = scan_steps<Op, basis, yield, batch_vectors>(d, in + at, out + at, carries, bases);
    for (; at + step <= count; at += step)
      carries =
          scan_steps<Op, basis, yield, step_vectors<Lane>>(d, in + at, out + at, carries, bases);
    carry = hn::GetLane(carries);
  }
  return scan_in_order<Op, basis, yield>(in, out, {at, count - at}, carry, base);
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

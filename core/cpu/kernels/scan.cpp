// Running sums: one read and one write. Along a line, each vector is summed within itself by
// doubling shifts, so only one addition per vector waits on the carry. Floats are added as doubles.
#include "cpu/kernels/scan.h"

#include <algorithm>
#include <bit>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class T>
using Carry = std::conditional_t<std::floating_point<T>, double, uint64_t>;

/// The type in which a vector of T is summed.
template <class T>
using Lane = std::conditional_t<std::floating_point<T> || sizeof(T) == 8, Carry<T>, uint32_t>;

/// Sums the whole vectors of a row, and returns how many elements that was.
template <class T>
HWY_INLINE int64_t scan_vectors(const T* in, T* out, int64_t count, Lane<T>& carry) {
  const hn::ScalableTag<Lane<T>> d;
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  // Doubles have no spare bits to hide another order of addition in, and memory is the limit
  // anyway.
  if constexpr (lanes < 4 || std::same_as<T, double>) {
    return 0;
  } else {
    const hn::RebindToSigned<decltype(d)> places;
    using Place = hn::TFromD<decltype(places)>;
    const auto last = hn::IndicesFromVec(d, hn::Set(places, Place{lanes - 1}));
    auto carried = hn::Set(d, carry);
    int64_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      prefetch_beyond(in + i);
      auto sums = load_wide(d, in + i);
#pragma GCC unroll 4
      for (Place shift = 1; shift < lanes; shift *= 2) {
        const auto sources = hn::Iota(places, 0) - hn::Set(places, shift);
        const auto earlier =
            hn::TableLookupLanes(sums, hn::IndicesFromVec(d, hn::Max(sources, hn::Zero(places))));
        sums = hn::IfThenElse(hn::RebindMask(d, sources < hn::Zero(places)), sums, sums + earlier);
      }
      store_narrow(d, carried + sums, out + i);
      carried += hn::TableLookupLanes(sums, last);
    }
    carry = hn::GetLane(carried);
    return i;
  }
}

/// -0 is the float that changes no sum, not even that of a lone -0.
template <class T>
void start(void* carries, int64_t lanes) {
  std::fill_n(static_cast<Carry<T>*>(carries), lanes, -Carry<T>{0});
}

template <class T>
void along(const Block& in, const Block& out, void* carries) {
  for (int64_t r = 0; r < in.rows; ++r) {
    const T* elements = in.row<T>(r);
    T* sums = out.row<T>(r);
    Carry<T>& kept = static_cast<Carry<T>*>(carries)[r];
    auto carry = static_cast<Lane<T>>(kept);
    for (int64_t i = scan_vectors(elements, sums, in.columns, carry); i < in.columns; ++i) {
      carry += elements[i];
      sums[i] = static_cast<T>(carry);
    }
    kept = carry;
  }
}

template <class T>
void across(const Block& in, const Block& out, void* carries) {
  auto* totals = static_cast<Carry<T>*>(carries);
  const int64_t columns = in.columns;
  for (int64_t r = 0; r < in.rows; ++r) {
    const T* elements = in.row<T>(r);
    T* sums = out.row<T>(r);
#pragma omp simd
    for (int64_t c = 0; c < columns; ++c) {
      totals[c] += elements[c];
      sums[c] = static_cast<T>(totals[c]);
    }
  }
}

ScanKernels find_scan(DType dtype) {
  return with_type(dtype, [&]<class T>(T) -> ScanKernels {
    if constexpr (std::is_arithmetic_v<T>) {
      using Element = Unsigned<T>;
      return {start<Element>, along<Element>, across<Element>};
    }
    fail(Status::internal_error, "there is no kernel for ", dtype);
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_scan);

ScanKernels running_sums(DType dtype) { return LX_DISPATCH(find_scan)(dtype); }

}  // namespace lx::cpu
#endif

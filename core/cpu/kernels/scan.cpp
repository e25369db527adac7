// Running sums: one read and one write. Floats are added as doubles.
#include "cpu/kernels/scan.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/reducer.h"
#include "math/running_totals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/scan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class T>
using Carry = std::conditional_t<std::floating_point<T>, double, uint64_t>;

/// The type in which a vector of T is summed.
template <class T>
using Lane = std::conditional_t<std::floating_point<T> || sizeof(T) == 8, Carry<T>, uint32_t>;

/// -0 is the float that changes no sum, not even that of a lone -0.
template <class T>
void start(void* carries, int64_t lanes) {
  std::fill_n(static_cast<Carry<T>*>(carries), lanes, -Carry<T>{0});
}

template <class T>
void combine(void* carries, const void* later, int64_t lanes) {
  for (int64_t i = 0; i < lanes; ++i)
    static_cast<Carry<T>*>(carries)[i] += static_cast<const Carry<T>*>(later)[i];
}

template <class T, Basis basis, Yield yield>
void along(const Block& in, const Block& out, void* carries, const void* bases) {
  // The first piece of a line of doubles then has the bits that NumPy and R give.
  constexpr bool in_order = basis == Basis::plain && std::same_as<T, double>;
  for (int64_t r = 0; r < in.rows; ++r) {
    Carry<T>& kept = static_cast<Carry<T>*>(carries)[r];
    const auto carry = static_cast<Lane<T>>(kept);
    Lane<T> base = 0;
    if constexpr (basis == Basis::based) base = static_cast<const Lane<T>*>(bases)[r];
    const T* elements = in.row<T>(r);
    T* sums = out.row<T>(r);
    if constexpr (in_order) {
      kept = scan_in_order<Add, basis, yield>(elements, sums, {0, in.columns}, carry, base);
    } else {
      kept = scan_by_vectors<Add, basis, yield>(elements, sums, in.columns, carry, base);
    }
  }
}

/// A carry and a base are loaded once for all these rows.
template <class T, Basis basis, Yield yield, int64_t rows>
HWY_INLINE void across_rows(const Block& in, const Block& out, int64_t first, Carry<T>* carries,
                            const Carry<T>* bases) {
  const T* elements = in.row<T>(first);
  T* sums = out.row<T>(first);
  const int64_t columns = in.columns;
  const int64_t in_pitch = in.pitch;
  const int64_t out_pitch = out.pitch;
#pragma omp simd
  for (int64_t c = 0; c < columns; ++c) {
    Carry<T> carry = carries[c];
    const Carry<T> base = basis == Basis::based ? bases[c] : 0;
#pragma GCC unroll 4
    for (int64_t r = 0; r < rows; ++r) {
      carry += elements[r * in_pitch + c];
      if constexpr (yield == Yield::results)
        sums[r * out_pitch + c] = static_cast<T>(basis == Basis::based ? base + carry : carry);
    }
    carries[c] = carry;
  }
}

template <class T, Basis basis, Yield yield>
void across(const Block& in, const Block& out, void* carries, const void* bases) {
  constexpr int64_t rows = basis == Basis::based || yield == Yield::total ? 4 : 1;
  auto* totals = static_cast<Carry<T>*>(carries);
  const auto* earlier = static_cast<const Carry<T>*>(bases);
  int64_t r = 0;
  for (; r + rows <= in.rows; r += rows)
    across_rows<T, basis, yield, rows>(in, out, r, totals, earlier);
  for (; r < in.rows; ++r) across_rows<T, basis, yield, 1>(in, out, r, totals, earlier);
}

bool has_huge_terms(const Block& in) {
  uint64_t found = 0;
  for (int64_t r = 0; r < in.rows; ++r) {
    const double* terms = in.row<double>(r);
    for (int64_t c = 0; c < in.columns; ++c) {
      const double size = std::abs(terms[c]);
      found |= uint64_t{size >= huge_term} & uint64_t{size <= std::numeric_limits<double>::max()};
    }
  }
  return found != 0;
}

bool cancels(const void* bases, const void* totals, int64_t lanes) {
  const auto* base = static_cast<const double*>(bases);
  const auto* total = static_cast<const double*>(totals);
  uint64_t found = 0;
  for (int64_t i = 0; i < lanes; ++i)
    found |= uint64_t{std::abs(base[i] + total[i]) < 0x1p-26 * std::abs(base[i])};
  return found != 0;
}

template <std::floating_point T, Basis basis>
ScanKernels::Pass float_pass(LineTiling::Direction direction) {
  if (direction == LineTiling::Direction::along)
    return {total_by<along<T, basis, Yield::total>>, along<T, basis, Yield::results>};
  return {total_by<across<T, basis, Yield::total>>, across<T, basis, Yield::results>};
}

template <std::integral T>
ScanKernels::Pass integer_pass(LineTiling::Direction direction) {
  if (direction == LineTiling::Direction::along)
    return {reduce_along<sum_reducer, T>, along<T, Basis::plain, Yield::results>};
  return {reduce_across<sum_reducer, T>, across<T, Basis::plain, Yield::results>};
}

ScanKernels find_scan(DType dtype, LineTiling::Direction direction) {
  return with_type(dtype, [&]<class T>(T) -> ScanKernels {
    if constexpr (std::floating_point<T>) {
      return {bytes_of<Carry<T>>,
              start<T>,
              combine<T>,
              float_pass<T, Basis::plain>(direction),
              float_pass<T, Basis::based>(direction),
              std::same_as<T, double> ? has_huge_terms : nullptr,
              cancels};
    } else if constexpr (std::integral<T>) {
      using U = Unsigned<T>;
      return {bytes_of<Carry<U>>, start<U>, combine<U>, integer_pass<U>(direction)};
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

ScanKernels running_sums(DType dtype, LineTiling::Direction direction) {
  return LX_DISPATCH(find_scan)(dtype, direction);
}

}  // namespace lx::cpu
#endif

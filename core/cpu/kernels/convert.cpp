// Conversions on the way into and out of other kernels. One side is always in the cache.
#include "cpu/kernels/convert.h"

#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/convert.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class From, class To>
void convert(const void* from, void* to, int64_t count) {
  const auto* __restrict source = static_cast<const From*>(from);
  auto* __restrict target = static_cast<To*>(to);
  for (int64_t i = 0; i < count; ++i) target[i] = cast<To>(source[i]);
}

// These targets convert float16 in one instruction. Highway's emulation of it mishandles infinity.
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2 || (HWY_TARGET == HWY_NEON && __ARM_FP & 2)
constexpr bool has_float16 = true;
#else
constexpr bool has_float16 = false;
#endif

/// To or from float16, by way of float32.
template <class From, class To>
void convert_float16(const void* from, void* to, int64_t count) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<hwy::float16_t, decltype(floats)> halves;
  const hn::RebindToUnsigned<decltype(halves)> bits;
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(floats));
  const auto* __restrict source = static_cast<const From*>(from);
  auto* __restrict target = static_cast<To*>(to);

  constexpr int64_t piece = 64;
  int64_t first = 0;
  for (; first + piece <= count; first += piece) {
    prefetch_beyond(source + first, piece);
    HWY_ALIGN float wide[piece];
    if constexpr (std::same_as<From, Float16>) {
      const auto* narrow = reinterpret_cast<const uint16_t*>(source + first);
      for (int64_t i = 0; i < piece; i += lanes)
        hn::Store(hn::PromoteTo(floats, hn::BitCast(halves, hn::LoadU(bits, narrow + i))), floats,
                  wide + i);
      for (int64_t i = 0; i < piece; ++i) target[first + i] = cast<To>(wide[i]);
    } else {
      auto* narrow = reinterpret_cast<uint16_t*>(target + first);
      for (int64_t i = 0; i < piece; ++i) wide[i] = detail::round_to_odd(widen(source[first + i]));
      for (int64_t i = 0; i < piece; i += lanes)
        hn::StoreU(hn::BitCast(bits, hn::DemoteTo(halves, hn::Load(floats, wide + i))), bits,
                   narrow + i);
    }
  }
  convert<From, To>(source + first, target + first, count - first);
}

/// The compiler would branch on a comparison.
template <class To>
void convert_bool(const void* from, void* to, int64_t count) {
  const auto* __restrict source = static_cast<const uint8_t*>(from);
  auto* __restrict target = static_cast<To*>(to);
  for (int64_t i = 0; i < count; ++i) target[i] = static_cast<To>((source[i] + 0xff) >> 8);
}

/// Whether int32 and the float both hold every value of the integer.
template <class From, class To>
constexpr bool can_clamp = std::floating_point<From> && std::integral<To> &&
                           std::numeric_limits<To>::digits <= (sizeof(From) == 8 ? 31 : 24);

/// Saturates by minimum and maximum, where the compiler would compare and blend.
template <class From, class To>
void convert_clamped(const void* from, void* to, int64_t count) {
  const hn::ScalableTag<From> floats;
  const hn::Rebind<int32_t, decltype(floats)> wide;
  const auto lowest = hn::Set(floats, std::numeric_limits<To>::min());
  const auto highest = hn::Set(floats, std::numeric_limits<To>::max());
  const auto* __restrict source = static_cast<const From*>(from);
  auto* __restrict target = static_cast<To*>(to);

  constexpr int64_t piece = 64;
  int64_t first = 0;
  for (; first + piece <= count; first += piece) {
    HWY_ALIGN int32_t whole[piece];
    for (int64_t i = 0; i < piece; i += hn::Lanes(floats)) {
      const auto x = hn::LoadU(floats, source + first + i);
      const auto clamped = hn::Clamp(hn::IfThenZeroElse(hn::IsNaN(x), x), lowest, highest);
      if constexpr (std::same_as<From, float>) {
        hn::Store(hn::ConvertTo(wide, clamped), wide, whole + i);
      } else {
        hn::Store(hn::DemoteTo(wide, clamped), wide, whole + i);
      }
    }
    for (int64_t i = 0; i < piece; ++i) target[first + i] = static_cast<To>(whole[i]);
  }
  convert<From, To>(source + first, target + first, count - first);
}

template <class K, class V>
void blank(const Match& match, uint64_t stand_in, const void* elements, const void* values,
           void* to, int64_t count) {
  const Match blanked = match;
  const auto* keys = static_cast<const K*>(elements);
  const auto* source = static_cast<const V*>(values);
  auto* target = static_cast<V*>(to);
#pragma omp simd
  for (int64_t i = 0; i < count; ++i) {
    const V value = source[i];
    target[i] = blanked.holds(keys[i]) ? static_cast<V>(stand_in) : value;
  }
}

ConvertKernel find_convert(DType from, DType to) {
  return with_type(from, [&]<class From>(From) {
    return with_type(to, []<class To>(To) -> ConvertKernel {
      // Wrapping does not depend on the target's sign.
      constexpr bool wraps = std::integral<To> && !Floating<From>;
      if constexpr (has_float16 && std::same_as<From, Float16> != std::same_as<To, Float16>) {
        return convert_float16<From, To>;
      } else if constexpr (std::same_as<From, Bool> && std::floating_point<To>) {
        return convert_bool<To>;
      } else if constexpr (HWY_TARGET != HWY_SCALAR && can_clamp<From, To>) {
        return convert_clamped<From, To>;
      } else {
        return convert<From, std::conditional_t<wraps, Bits<To>, To>>;
      }
    });
  });
}

BlankKernel find_blank(DType elements, DType values) {
  return with_bits(elements, [&]<class K>(K) {
    return with_bits(values, []<class V>(V) -> BlankKernel { return blank<K, V>; });
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_convert);
HWY_EXPORT(find_blank);

ConvertKernel convert_kernel(DType from, DType to) { return LX_DISPATCH(find_convert)(from, to); }
BlankKernel blank_kernel(DType elements, DType values) {
  return LX_DISPATCH(find_blank)(elements, values);
}

}  // namespace lx::cpu
#endif

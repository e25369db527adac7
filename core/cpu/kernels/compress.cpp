// Stream compaction with no branch on the mask. Vectors are compressed in a register and stored
// whole, because compressing straight to memory is very slow on Zen 4.
#include "cpu/kernels/compress.h"

#include <array>

#include "array/integers.h"
#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/compress.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
constexpr bool has_vectors = false;
#else
constexpr bool has_vectors = true;
#endif

/// For each set of up to 8 lanes, as bits, the numbers of its members.
constexpr auto members = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t set = 0; set < table.size(); ++set) {
    for (uint8_t lane = 0, count = 0; lane < 8; ++lane) {
      if ((set >> lane & 1) != 0) table[set][count++] = lane;
    }
  }
  return table;
}();

/// Highway's Compress has such a table too, but GCC builds that one afresh at every call.
template <class D>
HWY_INLINE hn::Vec<D> moved_to_front(D d, hn::Vec<D> values, hn::Mask<D> chosen) {
  if constexpr (hn::MaxLanes(D()) > 8) {
    return hn::Compress(values, chosen);
  } else {
    uint8_t set[8];
    hn::StoreMaskBits(d, chosen, set);
    return hn::TableLookupLanes(values, hn::IndicesFromVec(d, load_wide(d, members[*set].data())));
  }
}

/// Stores the chosen lanes as K, and returns how many they are.
template <class D, class K>
HWY_INLINE int64_t keep_lanes(D d, hn::Vec<D> values, const Bool* mask, K* to) {
  const auto chosen = load_wide(d, reinterpret_cast<const uint8_t*>(mask)) != hn::Zero(d);
  store_narrow(d, moved_to_front(d, values, chosen), to);
  return static_cast<int64_t>(hn::CountTrue(d, chosen));
}

template <class K>
int64_t compress(const Bool* mask, const void* elements, int64_t count, void* kept) {
  const auto* source = static_cast<const K*>(elements);
  auto* target = static_cast<K*>(kept);
  int64_t found = 0;
  int64_t i = 0;
  if constexpr (has_vectors) {
    const hn::ScalableTag<std::conditional_t<sizeof(K) == 8, uint64_t, uint32_t>> d;
    for (constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d)); i + lanes <= count;
         i += lanes) {
      prefetch_beyond(source + i);
      found += keep_lanes(d, load_wide(d, source + i), mask + i, target + found);
    }
  }
  for (; i < count; ++i) {
    target[found] = source[i];
    found += widen(mask[i]);
  }
  return found;
}

int64_t find_places(const Bool* mask, int64_t count, uint32_t* places) {
  const auto end = narrow<uint32_t>(count);
  int64_t found = 0;
  uint32_t i = 0;
  if constexpr (has_vectors) {
    const hn::ScalableTag<uint32_t> d;
    for (constexpr uint32_t lanes = hn::MaxLanes(d); i + lanes <= end; i += lanes) {
      found += keep_lanes(d, hn::Iota(d, 0) + hn::Set(d, i), mask + i, places + found);
    }
  }
  for (; i < end; ++i) {
    places[found] = i;
    found += widen(mask[i]);
  }
  return found;
}

CompressKernel find_compress(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> CompressKernel { return compress<K>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_compress);
HWY_EXPORT(find_places);

CompressKernel compress_kernel(DType dtype) { return LX_DISPATCH(find_compress)(dtype); }

int64_t true_places(const Bool* mask, int64_t count, uint32_t* places) {
  return LX_DISPATCH(find_places)(mask, count, places);
}

}  // namespace lx::cpu
#endif

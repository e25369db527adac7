// Parts of a block as a series of vectors, so that one kernel serves both directions of a tiling.

// Highway's guard for a header that is compiled once per target.
#if defined(LX_CPU_KERNELS_STRIPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LX_CPU_KERNELS_STRIPS_INL_H
#undef LX_CPU_KERNELS_STRIPS_INL_H
#else
#define LX_CPU_KERNELS_STRIPS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "cpu/kernels/four_streams-inl.h"
#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/sleef-inl.h"
#include "cpu/kernels/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {

template <class Lane>
using Vector = hn::Vec<sleef::Tag<Lane>>;

template <class Lane>
inline constexpr auto lanes_of = static_cast<int64_t>(hn::MaxLanes(sleef::Tag<Lane>()));

template <class Lane>
HWY_INLINE Vector<Lane> splat(double value) {
  return hn::Set(sleef::Tag<Lane>(), static_cast<Lane>(value));
}

template <class V, class Lane = hn::TFromV<V>>
HWY_INLINE std::array<Lane, lanes_of<Lane>> spill(V vector) {
  std::array<Lane, lanes_of<Lane>> lanes;
  hn::StoreU(vector, sleef::Tag<Lane>(), lanes.data());
  return lanes;
}

/// Loads `count` elements, and zeros in any further lanes.
template <class Lane, class T>
HWY_INLINE Vector<Lane> load_some(const T* from, int64_t count) {
  const sleef::Tag<Lane> d;
  if (HWY_LIKELY(count == lanes_of<Lane>)) return load_wide(d, from);
  T some[lanes_of<Lane>] = {};
#if HWY_MEM_OPS_MIGHT_FAULT
  std::copy_n(from, std::min(count, lanes_of<Lane>), some);
#else
  const hn::Rebind<T, decltype(d)> stored;
  hn::StoreU(hn::MaskedLoad(hn::FirstN(stored, count), stored, from), stored, some);
#endif
  return load_wide(d, some);
}

template <class T>
HWY_INLINE void store_some(Vector<T> values, T* to, int64_t count) {
  const sleef::Tag<T> d;
  if (HWY_LIKELY(count == lanes_of<T>)) return hn::StoreU(values, d, to);
#if HWY_MEM_OPS_MIGHT_FAULT
  std::copy_n(spill(values).data(), count, to);
#else
  hn::BlendedStore(values, hn::FirstN(d, count), d, to);
#endif
}

/// Running sums of several kinds of term.
template <class Lane, size_t kinds>
struct Sums {
  Vector<Lane> of[kinds];

  HWY_INLINE Sums() {
    for (auto& sum : of) sum = splat<Lane>(0);
  }
};

/// Part of one line, spread over all lanes.
template <class T, class Lane>
struct Row {
  using Element = T;
  using V = Vector<Lane>;
  static constexpr int64_t lines = 1;

  const T* data;
  int64_t length;
  int64_t bytes_ahead = prefetch_distance;

  HWY_INLINE V first() const { return splat<Lane>(data[0]); }

  /// Calls `visit(V)`, with `padding` in lanes that are past the end.
  template <class Visitor>
  HWY_INLINE void for_each(V padding, const Visitor& visit) const {
    const sleef::Tag<Lane> d;
    int64_t i = 0;
    for (; i + lanes_of<Lane> <= length; i += lanes_of<Lane>) {
      prefetch_beyond(data + i, 1, bytes_ahead);
      visit(load_wide(d, data + i));
    }
    if (const int64_t rest = length - i; rest > 0)
      visit(hn::IfThenElse(hn::FirstN(d, rest), load_some<Lane>(data + i, rest), padding));
  }

  /// Calls `add(V, V* sums)` for the same vectors, and gives the sums of the line. Each of four
  /// streams has its own, so that no addition waits for the last, and fewer roundings add up.
  template <size_t kinds, class Adder>
  HWY_INLINE Sums<Lane, kinds> sums(V padding, const Adder& add) const {
    const FourStreams<T, lanes_of<Lane>> streams(length);
    Sums<Lane, kinds> parts[4];
    for (int64_t i = 0; i < streams.end; i += streams.step) {
      streams.prefetch(data, i, bytes_ahead);
#pragma GCC unroll 4
      for (int64_t stream = 0; stream < 4; ++stream)
        add(load_wide(sleef::Tag<Lane>(), data + i + stream * streams.gap), parts[stream].of);
    }
    Sums<Lane, kinds> all;
    for (size_t k = 0; k < kinds; ++k)
      all.of[k] = (parts[0].of[k] + parts[1].of[k]) + (parts[2].of[k] + parts[3].of[k]);
    const Row rest{data + streams.bulk, length - streams.bulk, bytes_ahead};
    rest.for_each(padding, [&](V x) HWY_ATTR { add(x, all.of); });
    for (V& each : all.of) each = sum(each);
    return all;
  }

  /// These give each lane the result of all the lanes of its line.
  HWY_INLINE static V sum(V parts) { return hn::SumOfLanes(sleef::Tag<Lane>(), parts); }
  HWY_INLINE static V max(V parts) { return hn::MaxOfLanes(sleef::Tag<Lane>(), parts); }
};

/// The same for parts of several lines, one to a lane.
template <class T, class Lane>
struct Columns {
  using Element = T;
  using V = Vector<Lane>;

  const T* data;
  int64_t length;
  int64_t pitch;
  int64_t lines;
  int64_t bytes_ahead = 0;

  HWY_INLINE V first() const { return load_some<Lane>(data, lines); }

  template <class Visitor>
  HWY_INLINE void for_each(V /*padding*/, const Visitor& visit) const {
    for (int64_t r = 0; r < length; ++r) {
      prefetch_beyond(data + r * pitch, 1, bytes_ahead);
      visit(load_some<Lane>(data + r * pitch, lines));
    }
  }

  template <size_t kinds, class Adder>
  HWY_INLINE Sums<Lane, kinds> sums(V padding, const Adder& add) const {
    Sums<Lane, kinds> all;
    for_each(padding, [&](V x) HWY_ATTR { add(x, all.of); });
    return all;
  }

  HWY_INLINE static V sum(V parts) { return parts; }
  HWY_INLINE static V max(V parts) { return parts; }
};

/// A sum in two levels, so that no chain of roundings is long even in float32.
template <class Lane>
class TieredSum {
 public:
  HWY_INLINE TieredSum() : recent_(splat<Lane>(0)), earlier_(splat<Lane>(0)) {}

  HWY_INLINE void add(Vector<Lane> terms) {
    recent_ += terms;
    if (++count_ % 16 != 0) return;
    earlier_ += recent_;
    recent_ = splat<Lane>(0);
  }
  HWY_INLINE Vector<Lane> total() const { return earlier_ + recent_; }

 private:
  Vector<Lane> recent_;
  Vector<Lane> earlier_;
  uint32_t count_ = 0;
};

}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

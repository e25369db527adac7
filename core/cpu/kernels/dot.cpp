// Inner products that are too thin to pack, in one read of each operand. One operand may be of
// bytes, which are widened in registers.
#include "cpu/kernels/dot.h"

#include <algorithm>
#include <numeric>

#include "cpu/kernels/dispatch.h"
#include "runtime/memory.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/dot.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/multiply_add-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

/// Enough independent sums to hide the latency of an addition.
constexpr int chains = 4;
/// The rows that are read side by side.
constexpr int64_t streams = 8;

template <class D, class A>
HWY_INLINE hn::Vec<D> load_as(D d, const A* from) {
  using T = hn::TFromD<D>;
  if constexpr (std::same_as<A, T>) {
    return hn::LoadU(d, from);
  } else {
    const auto wide = hn::PromoteTo(hn::Rebind<int32_t, D>(), hn::LoadU(hn::Rebind<A, D>(), from));
    if constexpr (std::same_as<T, double>) {
      return hn::PromoteTo(d, wide);
    } else if constexpr (std::same_as<T, float>) {
      return hn::ConvertTo(d, wide);
    } else {
      return hn::BitCast(d, wide);
    }
  }
}

/// From a page on, the hardware follows each row as a stream of its own.
template <class A>
constexpr int64_t long_row = 4096 / bytes_of<A>;

/// How many elements on to prefetch, when `rows` are read side by side. The hardware cannot foresee
/// the jump to the next rows, but if these are long, asking for those too only crowds memory.
template <class A>
HWY_INLINE int64_t lookahead(const Block& a, int64_t rows) {
  return rows > 1 && a.columns >= long_row<A> ? long_row<A> / 8 : rows * a.pitch;
}

/// Only vector `v` of some needs to ask.
template <class A, class D>
HWY_INLINE void prefetch(D d, const A* element, int v, int64_t ahead) {
  if (v * hn::MaxLanes(d) * sizeof(A) % cache_line_bytes == 0)
    __builtin_prefetch(element + ahead, 0, 2);
}

/// For `height` rows from `first` on, the products in their first `count` columns, which are whole
/// pairs of vectors. A row is added up in the same order whatever the height.
template <class A, int height, class D, class T = hn::TFromD<D>>
HWY_INLINE void dot_pairs(D d, const Block& a, const Block& b, int64_t first, int64_t count,
                          hn::Vec<D>* totals) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t ahead = lookahead<A>(a, height);
  hn::Vec<D> sums[height][2];
  for (auto& pair : sums) pair[0] = pair[1] = hn::Zero(d);
  for (int64_t at = 0; at < count; at += 2 * lanes) {
    for (int r = 0; r < height; ++r) {
      for (int v = 0; v < 2; ++v) {
        const A* x = a.row<A>(first + r) + at + v * lanes;
        const T* y = b.row<T>(first + r) + at + v * lanes;
        prefetch<A>(d, x, v, ahead);
        sums[r][v] = multiply_add(load_as(d, x), hn::LoadU(d, y), sums[r][v]);
      }
    }
  }
  for (int r = 0; r < height; ++r) totals[r] = sums[r][0] + sums[r][1];
}

/// Adds the whole vectors of a row from `at` on to `sum`, and moves `at` past them.
template <class D, class A, class T>
HWY_INLINE hn::Vec<D> dot_rest(D d, const A* a, const T* b, int64_t& at, int64_t count,
                               hn::Vec<D> sum) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  for (; at + lanes <= count; at += lanes)
    sum = multiply_add(load_as(d, a + at), hn::LoadU(d, b + at), sum);
  return sum;
}

/// With AVX-512, SumOfLanes adds integers as signed ones, which may not wrap.
template <class D>
HWY_INLINE hn::TFromD<D> total_of(D d, hn::Vec<D> parts) {
  using T = hn::TFromD<D>;
  if constexpr (std::floating_point<T>) {
    return hn::GetLane(hn::SumOfLanes(d, parts));
  } else {
    T lanes[hn::MaxLanes(D())];
    hn::StoreU(parts, d, lanes);
    return std::accumulate(lanes, lanes + hn::Lanes(d), T{0});
  }
}

/// A core draws more from memory through several long rows at once than through one.
template <class A, class T>
void along(const Block& a, const Block& b, void* sums) {
  constexpr int band = 4;
  const hn::ScalableTag<T> d;
  const hn::CappedTag<T, 1> one;
  const int64_t paired = a.columns - a.columns % (2 * int64_t{hn::MaxLanes(d)});
  const int64_t banded = a.columns >= long_row<A> ? a.rows - a.rows % band : 0;
  hn::Vec<decltype(d)> parts[band];
  for (int64_t r = 0; r < a.rows; ++r) {
    if (r >= banded) {
      dot_pairs<A, 1>(d, a, b, r, paired, parts + r % band);
    } else if (r % band == 0) {
      dot_pairs<A, band>(d, a, b, r, paired, parts);
    }
    int64_t at = paired;
    const auto sum = dot_rest(d, a.row<A>(r), b.row<T>(r), at, a.columns, parts[r % band]);
    const auto rest = dot_rest(one, a.row<A>(r), b.row<T>(r), at, a.columns, hn::Zero(one));
    static_cast<T*>(sums)[r] += total_of(d, sum) + hn::GetLane(rest);
  }
}

/// Takes what it can of the columns from `at` on, `width` vectors at a time, and moves `at` past
/// them.
template <class A, bool weights, int width, class D, class T>
HWY_INLINE void add_columns(D d, const Block a, const Block b, int64_t& at, T* sums) {
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t ahead = lookahead<A>(a, streams);
  for (; at + width * lanes <= a.columns; at += width * lanes) {
    hn::Vec<D> held[width];
    for (int v = 0; v < width; ++v) held[v] = hn::LoadU(d, sums + at + v * lanes);
    for (int64_t r = 0; r < a.rows; ++r) {
      for (int v = 0; v < width; ++v) {
        const int64_t c = at + v * lanes;
        if (width > 1) prefetch<A>(d, a.row<A>(r) + c, v, ahead);
        const auto factor = weights ? hn::Set(d, *b.row<T>(r)) : hn::LoadU(d, b.row<T>(r) + c);
        held[v] = multiply_add(load_as(d, a.row<A>(r) + c), factor, held[v]);
      }
    }
    for (int v = 0; v < width; ++v) hn::StoreU(held[v], d, sums + at + v * lanes);
  }
}

template <class A, class T, bool weights>
void across(const Block& a, const Block& b, void* sums) {
  auto* totals = static_cast<T*>(sums);
  for (int64_t r = 0; r < a.rows; r += streams) {
    const int64_t rows = std::min(streams, a.rows - r);
    const Block x{reinterpret_cast<std::byte*>(a.row<A>(r)), rows, a.columns, a.pitch};
    const Block y{reinterpret_cast<std::byte*>(b.row<T>(r)), rows, b.columns, b.pitch};
    int64_t at = 0;
    add_columns<A, weights, chains>(hn::ScalableTag<T>(), x, y, at, totals);
    add_columns<A, weights, 1>(hn::ScalableTag<T>(), x, y, at, totals);
    add_columns<A, weights, 1>(hn::CappedTag<T, 1>(), x, y, at, totals);
  }
}

template <class A, class T>
DotKernels kernels_of(DType reads) {
  return {reads, along<A, T>, across<A, T, false>, across<A, T, true>};
}

template <class T>
DotKernels widening_kernels(DType a, DType terms) {
  if (a == DType::int8) return kernels_of<int8_t, T>(a);
  return a == DType::uint8 ? kernels_of<uint8_t, T>(a) : kernels_of<T, T>(terms);
}

DotKernels find_dot(DType a, DType terms) {
  if (terms == DType::float32) return widening_kernels<float>(a, terms);
  if (terms == DType::float64) return widening_kernels<double>(a, terms);
  if (terms == DType::int32) return widening_kernels<uint32_t>(a, terms);
  return kernels_of<uint64_t, uint64_t>(terms);
}

/// Makes each row of a product `width` vectors at a time. The last few may overlap those before.
/// A `known_length` other than 0 spares the inner loop, which would cost more than its arithmetic.
template <class D, int width, int64_t known_length>
void tiny(TinyShape shape, Block a, Block b, void* products) {
  using T = hn::TFromD<D>;
  const D d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t length = known_length > 0 ? known_length : shape.length;
  const int64_t line_step = shape.across ? 1 : length;
  const int64_t position_step = shape.across ? shape.height : 1;
  for (int64_t next = 0; next < shape.width; next += width * lanes) {
    const int64_t first = std::min(next, shape.width - width * lanes);
    T* out = static_cast<T*>(products) + first;
    for (int64_t matrix = 0; matrix < a.rows; ++matrix) {
      for (int64_t i = 0; i < shape.height; ++i, out += shape.width) {
        const T* x = a.row<T>(matrix) + i * line_step;
        const T* y = b.row<T>(matrix) + first;
        hn::Vec<D> sums[width];
        for (auto& sum : sums) sum = hn::Zero(d);
        for (int64_t k = 0; k < length; ++k, x += position_step, y += shape.width) {
          for (int v = 0; v < width; ++v)
            sums[v] = multiply_add(hn::Set(d, *x), hn::LoadU(d, y + v * lanes), sums[v]);
        }
        for (int v = 0; v < width; ++v) hn::StoreU(sums[v], d, out + v * lanes);
      }
    }
  }
}

template <class T, int64_t length = 0>
TinyKernel tiny_of(int64_t width) {
  using One = hn::CappedTag<T, 1>;
  if (width >= 8) return tiny<hn::CappedTag<T, 8>, 1, length>;
  if (width >= 4) return tiny<hn::CappedTag<T, 4>, 1, length>;
  if (width == 3) return tiny<One, 3, length>;
  return width == 2 ? tiny<One, 2, length> : tiny<One, 1, length>;
}

template <class T>
TinyKernel unrolled_tiny_of(TinyShape shape) {
  if (shape.length == 2) return tiny_of<T, 2>(shape.width);
  if (shape.length == 3) return tiny_of<T, 3>(shape.width);
  return shape.length == 4 ? tiny_of<T, 4>(shape.width) : tiny_of<T>(shape.width);
}

TinyKernel find_tiny(DType terms, TinyShape shape) {
  if (terms == DType::float32) return unrolled_tiny_of<float>(shape);
  if (terms == DType::float64) return unrolled_tiny_of<double>(shape);
  return terms == DType::int32 ? tiny_of<uint32_t>(shape.width) : tiny_of<uint64_t>(shape.width);
}

/// `Via` holds every sum.
template <class Sum, class Via, class Total>
void carry(const void* sums, void* totals, int64_t count) {
  const auto* __restrict from = static_cast<const Sum*>(sums);
  auto* __restrict to = static_cast<Total*>(totals);
  for (int64_t i = 0; i < count; ++i) to[i] += static_cast<Total>(static_cast<Via>(from[i]));
}

CarryKernel find_carry(DType sums, DType totals) {
  if (totals == DType::float64)
    return sums == totals ? carry<double, double, double> : carry<float, double, double>;
  if (sums == DType::float32) return carry<float, int32_t, uint64_t>;
  if (sums == DType::float64) return carry<double, int64_t, uint64_t>;
  if (sums == DType::int16) return carry<int16_t, int16_t, uint64_t>;
  return sums == totals ? carry<int64_t, int64_t, uint64_t> : carry<int32_t, int32_t, uint64_t>;
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_dot);
HWY_EXPORT(find_tiny);
HWY_EXPORT(find_carry);

DotKernels dot_kernels(DType a, DType terms) { return LX_DISPATCH(find_dot)(a, terms); }
TinyKernel tiny_kernel(DType terms, TinyShape shape) {
  return LX_DISPATCH(find_tiny)(terms, shape);
}
CarryKernel carry_kernel(DType sums, DType totals) { return LX_DISPATCH(find_carry)(sums, totals); }

}  // namespace lx::cpu
#endif

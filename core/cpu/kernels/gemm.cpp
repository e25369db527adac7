// Goto's method. A patch of sums stays in registers while a strip of each packed factor passes by:
// that of the rows from the L1 cache, a number at a time, and that of the columns from the L2, a
// few vectors at a time.
#include "cpu/kernels/gemm.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/move.h"
#include "cpu/kernels/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/gemm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/kernels/multiply_add-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

/// With two vectors to a row, the sums take three quarters of the registers.
constexpr int patch_rows = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 12 : 6;

template <class T>
constexpr int64_t lanes = hn::MaxLanes(hn::ScalableTag<T>());

/// Packs lines that lie side by side, from `first` on, into the strip that holds it. They go in
/// pieces of constant sizes, which need no call to copy.
template <class T, int64_t strip_lines, int64_t piece = std::bit_floor(uint64_t{strip_lines})>
void pack_last_lines(const Block block, int64_t first, T* strip) {
  if (block.columns - first >= piece) {
    for (int64_t k = 0; k < block.rows; ++k) {
      prefetch_beyond(block.row<T>(k) + first);
      std::memcpy(strip + k * strip_lines + first % strip_lines, block.row<T>(k) + first,
                  piece * sizeof(T));
    }
    first += piece;
  }
  if constexpr (piece > 1) pack_last_lines<T, strip_lines, piece / 2>(block, first, strip);
}

template <class T, int64_t strip_lines>
void pack(const Panel& panel, std::byte* packed) {
  constexpr int64_t item = bytes_of<T>;
  const Block block = panel.block;
  const int64_t length = panel.length();
  const int64_t whole = panel.lines() / strip_lines * strip_lines;
  T* strips = reinterpret_cast<T*>(packed);
  // The lines that fill up the last strip are multiplied too, and must not be slow ones.
  if (whole < panel.lines()) std::fill_n(strips + whole * length, strip_lines * length, T{0});

  if (!panel.across) {
    const MoveKernel move = move_kernel(dtype_of<T>());
    for (const Span lines : Partition(panel.lines(), strip_lines)) {
      move(block.data + lines.first * block.pitch * item, {item, block.pitch * item},
           packed + lines.first * length * item, {strip_lines * item, item}, length, lines.count);
    }
    return;
  }
  constexpr int64_t streams = 8;
  for (const Span positions : Partition(length, streams)) {
    for (int64_t line = 0; line < whole; line += strip_lines) {
      for (int64_t k = positions.first; k < positions.end(); ++k) {
        const T* from = block.row<T>(k) + line;
        prefetch_beyond(from, strip_lines, streams * block.pitch * item);
        std::memcpy(strips + line * length + k * strip_lines, from, strip_lines * item);
      }
    }
  }
  pack_last_lines<T, strip_lines>(block, whole, strips + whole * length);
}

/// `sums` has up to `height` rows of up to `width` vectors.
template <class T, int height, int width>
HWY_NOINLINE void multiply_patch(const T* rows, const T* columns, int64_t length,
                                 const Block sums) {
  const hn::ScalableTag<T> d;
  hn::Vec<decltype(d)> held[height][width];
#pragma GCC unroll 12
  for (int r = 0; r < height; ++r) {
    for (int v = 0; v < width; ++v) held[r][v] = hn::Zero(d);
    prefetch_beyond(sums.row<T>(r), width * lanes<T> + 1, 0);
  }
#pragma GCC unroll 4
  for (int64_t k = 0; k < length; ++k, rows += patch_rows, columns += width * lanes<T>) {
    hn::Vec<decltype(d)> factors[width];
    for (int v = 0; v < width; ++v) factors[v] = hn::Load(d, columns + v * lanes<T>);
#pragma GCC unroll 12
    for (int r = 0; r < height; ++r) {
      const auto weight = hn::Set(d, rows[r]);
      for (int v = 0; v < width; ++v) held[r][v] = multiply_add(weight, factors[v], held[r][v]);
    }
  }
#pragma GCC unroll 12
  for (int r = 0; r < height; ++r) {
    for (int v = 0; v < width; ++v) {
      T* place = sums.row<T>(r) + v * lanes<T>;
      const int64_t count = r < sums.rows ? sums.columns - v * lanes<T> : 0;
      if (count >= lanes<T>) {
        hn::StoreU(hn::LoadU(d, place) + held[r][v], d, place);
      } else if (count > 0) {
        T part[lanes<T>];
        hn::StoreU(held[r][v], d, part);
        for (int64_t c = 0; c < count; ++c) place[c] = static_cast<T>(place[c] + part[c]);
      }
    }
  }
}

/// Integers have only whole patches, which keeps the build short.
template <class T, int width>
auto patch_kernel(int64_t height) {
  if constexpr (std::floating_point<T>) {
    constexpr int third = patch_rows / 3;
    if (height <= third) return &multiply_patch<T, third, width>;
    if (height <= 2 * third) return &multiply_patch<T, 2 * third, width>;
  }
  return &multiply_patch<T, patch_rows, width>;
}

template <class T, int width>
void multiply_panels(const std::byte* rows, const std::byte* columns, int64_t length,
                     const Block& sums, int64_t lowest_diagonal) {
  for (const Span down : Partition(sums.rows, patch_rows)) {
    const auto multiply = patch_kernel<T, width>(down.count);
    for (const Span along : Partition(sums.columns, width * lanes<T>)) {
      if (along.end() - down.first <= lowest_diagonal) continue;
      multiply(reinterpret_cast<const T*>(rows) + down.first * length,
               reinterpret_cast<const T*>(columns) + along.first * length, length,
               {reinterpret_cast<std::byte*>(sums.row<T>(down.first) + along.first), down.count,
                along.count, sums.pitch});
    }
  }
}

template <class T, int width>
constexpr GemmKernels kernels_of{{patch_rows, pack<T, patch_rows>},
                                 {width * lanes<T>, pack<T, width * lanes<T>>},
                                 multiply_panels<T, width>};

GemmKernels find_gemm(DType terms, int64_t width) {
  if (terms == DType::int16) return kernels_of<uint16_t, 2>;
  if (terms == DType::int32) return kernels_of<uint32_t, 2>;
  if (terms == DType::int64) return kernels_of<uint64_t, 1>;
  const auto for_terms = [&]<class T>(T) {
    return width <= lanes<T> ? kernels_of<T, 1> : kernels_of<T, 2>;
  };
  return terms == DType::float32 ? for_terms(float{}) : for_terms(double{});
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_gemm);

GemmKernels gemm_kernels(DType terms, int64_t width) {
  return LX_DISPATCH(find_gemm)(terms, width);
}

}  // namespace lx::cpu
#endif

// Strided copies. The strides that come up most have loops of their own, in which the stride is a
// constant that the compiler can turn into shuffles. Transposition goes a cache line at a time.
#include "cpu/kernels/move.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"
#include "cpu/kernels/unaligned.h"
#include "runtime/memory.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/move.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class K>
HWY_INLINE void move_run(const std::byte* __restrict from, int64_t from_step,
                         std::byte* __restrict to, int64_t to_step, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    store_unaligned(to + i * to_step, load_unaligned<K>(from + i * from_step));
  }
}

template <class K>
void move_row(const std::byte* from, int64_t from_step, std::byte* to, int64_t to_step,
              int64_t count) {
  constexpr int64_t item = bytes_of<K>;
  if (to_step == item) {
    switch (from_step) {
      case item:
        std::memcpy(to, from, count * item);
        return;
      case 0:
        return move_run<K>(from, 0, to, item, count);
      case -item:
        return move_run<K>(from, -item, to, item, count);
      case 2 * item:
        return move_run<K>(from, 2 * item, to, item, count);
      default:
        break;
    }
  } else if (to_step == -item && from_step == item) {
    const int64_t last = (count - 1) * item;
    return move_run<K>(from + last, -item, to - last, item, count);
  }
  move_run<K>(from, from_step, to, to_step, count);
}

template <class K>
void move_elements(const std::byte* from, Steps from_steps, std::byte* to, Steps to_steps,
                   int64_t rows, int64_t columns) {
  if (columns < 8 && rows > columns) {
    for (int64_t c = 0; c < columns; ++c) {
      move_row<K>(from + c * from_steps.column, from_steps.row, to + c * to_steps.column,
                  to_steps.row, rows);
    }
    return;
  }
  for (int64_t r = 0; r < rows; ++r) {
    move_row<K>(from + r * from_steps.row, from_steps.column, to + r * to_steps.row,
                to_steps.column, columns);
  }
}

/// For contiguous rows of a few vectors, where a call of memcpy would take longer than the copy.
template <int64_t piece>
void move_short_rows(const std::byte* from, int64_t from_pitch, std::byte* to, int64_t to_pitch,
                     int64_t rows, int64_t bytes) {
  const hn::CappedTag<uint8_t, piece> d;
  constexpr auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  const auto move_vector = [&](int64_t at) HWY_ATTR {
    hn::StoreU(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + at)), d,
               reinterpret_cast<uint8_t*>(to + at));
  };
  for (int64_t r = 0; r < rows; ++r, from += from_pitch, to += to_pitch) {
    for (int64_t at = 0; at < bytes - lanes; at += lanes) move_vector(at);
    move_vector(bytes - lanes);
  }
}

/// Deals packed records of `fields` elements out to a row per field.
template <class K, int64_t fields>
void deal(const std::byte* __restrict from, std::byte* __restrict to, int64_t pitch,
          int64_t count) {
  constexpr int64_t record = fields * bytes_of<K>;
  for (const Span run : Partition(count, 64)) {
    prefetch_beyond(from + run.first * record, run.count * record);
#pragma omp simd
    for (int64_t i = run.first; i < run.end(); ++i) {
      for (int64_t field = 0; field < fields; ++field) {
        store_unaligned(to + field * pitch + i * bytes_of<K>,
                        load_unaligned<K>(from + i * record + field * bytes_of<K>));
      }
    }
  }
}

/// Transposes a square whose rows are 16 bytes. Shuffling the halves of a deck together, once for
/// each bit of the side, does that.
template <class K>
HWY_INLINE void transpose_square(const std::byte* from, int64_t from_pitch, std::byte* to,
                                 int64_t to_pitch) {
  constexpr int64_t side = 16 / bytes_of<K>;
#if HWY_TARGET == HWY_SCALAR
  for (int64_t r = 0; r < side; ++r) {
    move_run<K>(from + r * bytes_of<K>, from_pitch, to + r * to_pitch, bytes_of<K>, side);
  }
#else
  const hn::Full128<K> d;
  const hn::Full128<uint8_t> bytes;
  hn::Vec<decltype(d)> deck[side];
  for (int64_t r = 0; r < side; ++r) {
    deck[r] =
        hn::BitCast(d, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(from + r * from_pitch)));
  }
  for (int64_t sorted = 1; sorted < side; sorted *= 2) {
    hn::Vec<decltype(d)> shuffled[side];
    for (int64_t r = 0; r < side / 2; ++r) {
      shuffled[2 * r] = hn::InterleaveLower(d, deck[r], deck[r + side / 2]);
      shuffled[2 * r + 1] = hn::InterleaveUpper(d, deck[r], deck[r + side / 2]);
    }
    for (int64_t r = 0; r < side; ++r) deck[r] = shuffled[r];
  }
  for (int64_t r = 0; r < side; ++r) {
    hn::StoreU(hn::BitCast(bytes, deck[r]), bytes, reinterpret_cast<uint8_t*>(to + r * to_pitch));
  }
#endif
}

/// The target's rows are contiguous, and so are the source's columns.
template <class K>
void transpose(const std::byte* from, int64_t from_pitch, std::byte* to, int64_t to_pitch,
               int64_t rows, int64_t columns) {
  constexpr int64_t item = bytes_of<K>;
  constexpr int64_t side = 16 / item;
  constexpr int64_t line = cache_line_bytes / item;
  if (from_pitch == rows * item) {
    if (rows == 2) return deal<K, 2>(from, to, to_pitch, columns);
    if (rows == 3) return deal<K, 3>(from, to, to_pitch, columns);
    if (rows == 4) return deal<K, 4>(from, to, to_pitch, columns);
  }
  const int64_t whole_rows = rows / side * side;
  const int64_t whole_columns = columns / side * side;
  // Columns that are a large power of two apart share so few sets of the L2 cache that a whole band
  // and the next would evict each other.
  const int64_t band = from_pitch % ((1 << 20) / line) == 0 ? line / 2 : line;
  for (int64_t left = 0; left < whole_columns; left += band) {
    const int64_t right = std::min(left + band, whole_columns);
    for (int64_t top = 0; top < whole_rows; top += line) {
      const int64_t bottom = std::min(top + line, whole_rows);
      // The hardware cannot foresee the jump to the next band of source columns.
      for (int64_t c = right; c < std::min(right + band, columns); ++c) {
        __builtin_prefetch(from + c * from_pitch + top * item, 0, 2);
      }
      for (int64_t c = left; c < right; c += side) {
        for (int64_t r = top; r < bottom; r += side) {
          transpose_square<K>(from + c * from_pitch + r * item, from_pitch,
                              to + r * to_pitch + c * item, to_pitch);
        }
      }
    }
  }
  const Steps from_steps{item, from_pitch};
  const Steps to_steps{to_pitch, item};
  if (whole_columns < columns) {
    move_elements<K>(from + whole_columns * from_pitch, from_steps, to + whole_columns * item,
                     to_steps, whole_rows, columns - whole_columns);
  }
  if (whole_rows < rows) {
    move_elements<K>(from + whole_rows * item, from_steps, to + whole_rows * to_pitch, to_steps,
                     rows - whole_rows, columns);
  }
}

/// The source's columns have gaps, or run backwards, so each patch is packed first.
template <class K>
void transpose_spaced(const std::byte* from, Steps from_steps, std::byte* to, int64_t to_pitch,
                      int64_t rows, int64_t columns) {
  constexpr int64_t item = bytes_of<K>;
  constexpr int64_t band = cache_line_bytes / item;
  constexpr int64_t height = 256;
  constexpr int64_t pitch = height * item;
  alignas(cache_line_bytes) std::byte packed[band * pitch];
  for (const Span across : Partition(columns, band)) {
    for (const Span down : Partition(rows, height)) {
      const std::byte* corner =
          from + down.first * from_steps.row + across.first * from_steps.column;
      for (int64_t c = 0; c < across.count; ++c) {
        move_row<K>(corner + c * from_steps.column, from_steps.row, packed + c * pitch, item,
                    down.count);
      }
      transpose<K>(packed, pitch, to + down.first * to_pitch + across.first * item, to_pitch,
                   down.count, across.count);
    }
  }
}

template <class K>
void move(const std::byte* from, Steps from_steps, std::byte* to, Steps to_steps, int64_t rows,
          int64_t columns) {
  constexpr int64_t item = bytes_of<K>;
  const int64_t bytes = columns * item;
  const bool has_short_rows =
      from_steps.column == item && to_steps.column == item && bytes >= 16 && bytes <= 256;
  if (has_short_rows && HWY_TARGET != HWY_SCALAR) {
    (bytes >= 64 ? move_short_rows<64> : move_short_rows<16>)(from, from_steps.row, to,
                                                              to_steps.row, rows, bytes);
  } else if (rows > 1 && from_steps.row == item && from_steps.column != 0 &&
             to_steps.column == item) {
    transpose<K>(from, from_steps.column, to, to_steps.row, rows, columns);
  } else if (rows > 1 && from_steps.column == item && to_steps.row == item) {
    transpose<K>(from, from_steps.row, to, to_steps.column, columns, rows);
  } else if (std::min(rows, columns) >= 16 && to_steps.column == item &&
             std::abs(from_steps.row) < cache_line_bytes &&
             std::abs(from_steps.column) > cache_line_bytes) {
    transpose_spaced<K>(from, from_steps, to, to_steps.row, rows, columns);
  } else {
    move_elements<K>(from, from_steps, to, to_steps, rows, columns);
  }
}

MoveKernel find_move(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> MoveKernel { return move<K>; });
}

void stream(const std::byte* from, std::byte* to, int64_t bytes) {
  int64_t done = 0;
#if HWY_TARGET <= HWY_AVX2
  const hn::ScalableTag<uint8_t> d;
  done = std::min(bytes, -reinterpret_cast<intptr_t>(to) & (cache_line_bytes - 1));
  if (done > 0) std::memcpy(to, from, done);
  const int64_t whole_lines_end = bytes - (bytes - done) % cache_line_bytes;
  for (; done < whole_lines_end; done += hn::Lanes(d)) {
    hn::Stream(hn::LoadU(d, reinterpret_cast<const uint8_t*>(from + done)), d,
               reinterpret_cast<uint8_t*>(to + done));
  }
#endif
  if (done < bytes) std::memcpy(to + done, from + done, bytes - done);
}

StreamKernel find_stream() { return stream; }

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_move);
HWY_EXPORT(find_stream);

MoveKernel move_kernel(DType dtype) { return LX_DISPATCH(find_move)(dtype); }
StreamKernel stream_kernel() { return LX_DISPATCH(find_stream)(); }

}  // namespace lx::cpu
#endif

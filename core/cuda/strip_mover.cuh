// The interpreter's loads and stores, in any layout.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/cells.cuh"

namespace lx::cuda {

/// The elements that a thread computes at a time: quads of one line, `spacing` positions apart.
struct Strip {
  int64_t line;
  int64_t first;
  /// The positions from `first` on that exist, which is 1 or more.
  int count;
  /// A power of two.
  int spacing;

  /// How many quads have at least `items` elements, of those that fit in a register.
  __device__ int quads_with(int items, const Bytecode& code) const {
    return std::min<int>((count - items + spacing) >> (__ffs(spacing) - 1), code.quads);
  }
};

/// Moves a strip from an array to its register, or back. Elements stay as they are stored.
template <bool stores>
class StripMover {
 public:
  __forceinline__ __device__ static void move(const Bytecode& code, int transfer, Strip strip) {
    const StripMover own(code, code.transfers[transfer]);
    const Bytecode::Transfer& array = own.array_;
    std::byte* line =
        in_global_memory(array.data) +
        own.offset_of(array.first_axis, array.line_axis, array.first_line + strip.line).bytes;
    const bool is_even = array.is_aligned && array.end_axis - array.line_axis == 1;
    const int whole = is_even ? strip.quads_with(quad_items, code) : 0;
    with_unsigned(array.item_bytes, [&]<class K>(K) {
      own.move_quads<K>(line + strip.first * own.step(), strip.spacing, whole);
    });
#pragma unroll 1
    for (int quad = whole; quad < strip.quads_with(1, code); ++quad) {
      const int place = quad * strip.spacing;
      own.move_any(line, strip.first + place, std::min(strip.count - place, +quad_items), quad);
    }
  }

 private:
  struct Offset {
    int64_t bytes;
    /// How many positions from there on are one step apart, up to a quad.
    int run;
  };

  __device__ StripMover(const Bytecode& code, const Bytecode::Transfer& array)
      : code_(code), array_(array) {}

  __device__ int64_t step() const { return code_.axes[array_.end_axis - 1].stride; }

  __device__ Offset offset_of(int first_axis, int end_axis, int64_t index) const {
    Offset offset{0, quad_items};
#pragma unroll 1
    for (int axis = end_axis - 1; axis > first_axis; --axis) {
      const int64_t extent = code_.axes[axis].extent;
      const int64_t rest = quotient(index, extent);
      index -= rest * extent;
      offset.bytes += index * code_.axes[axis].stride;
      if (axis == end_axis - 1 && extent - index < quad_items)
        offset.run = static_cast<int>(extent - index);
      index = rest;
    }
    return {offset.bytes + index * code_.axes[first_axis].stride, offset.run};
  }

  template <int bytes>
  __device__ static void move_chunk(std::byte* in_cell, std::byte* in_array) {
    if constexpr (stores) {
      copy_chunk<bytes>(in_array, in_cell);
    } else {
      start_copy<bytes>(in_cell, in_array);
    }
  }

  /// Whole quads of evenly spaced elements.
  template <class K>
  __device__ void move_quads(std::byte* next, int spacing, int quads) const {
    constexpr int chunk_bytes = alignof(Quad<K>);
    const Register cells = array_.cells;
    const int64_t stride = step();
    if (stride == sizeof(K) && reinterpret_cast<uintptr_t>(next) % chunk_bytes == 0) {
#pragma unroll 1
      for (int quad = 0; quad < quads; ++quad, next += spacing * bytes_of<K>) {
#pragma unroll
        for (int i = 0; i < quad_items; i += chunk_bytes / int{sizeof(K)})
          move_chunk<chunk_bytes>(place_of<K>(cells, cell_of(quad), i), next + i * bytes_of<K>);
      }
      return;
    }
    // Narrow elements pass through registers, so it takes several quads to have enough in flight.
    [[maybe_unused]] constexpr int together = sizeof(K) < 4 && !stores ? 2 : 1;
#pragma unroll together
    for (int quad = 0; quad < quads; ++quad, next += (spacing - quad_items) * stride) {
#pragma unroll
      for (int i = 0; i < quad_items; ++i, next += stride)
        move_chunk<sizeof(K)>(place_of<K>(cells, cell_of(quad), i), next);
    }
  }

  /// For a line's end, a line of several axes, and elements that are not aligned.
  __device__ void move_any(std::byte* line, int64_t first, int count, int quad) const {
    Offset offset{};
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
      if (offset.run == 0) offset = offset_of(array_.line_axis, array_.end_axis, first + i);
      with_unsigned(array_.item_bytes, [&]<class K>(K) {
        std::byte* in_cell = place_of<K>(array_.cells, cell_of(quad), i);
        if (array_.is_aligned) return move_chunk<sizeof(K)>(in_cell, line + offset.bytes);
#pragma unroll 1
        for (int at = 0; at < int{sizeof(K)}; ++at)
          move_chunk<1>(in_cell + at, line + offset.bytes + at);
      });
      offset = {offset.bytes + step(), offset.run - 1};
    }
  }

  const Bytecode& code_;
  const Bytecode::Transfer& array_;
};

}  // namespace lx::cuda

// Random access is bound by the latency of memory, so these loops are scalar and fetch well ahead.
#include "cpu/row_access.h"

#include <limits>

#include "cpu/kernels/unaligned.h"
#include "exec/functors.h"

namespace lx::cpu {
namespace {

struct Fetch {
  template <class T>
  static void apply(const std::byte* element, T& value) {
    value = load_unaligned<T>(element);
  }
};

struct Assign {
  template <class T>
  static void apply(std::byte* element, T value) {
    store_unaligned(element, value);
  }
};

struct Add {
  template <class T>
  static void apply(std::byte* element, T value) {
    store_unaligned(element,
                    cast<T>(functors::Add{}(widen(load_unaligned<T>(element)), widen(value))));
  }
};

struct SaturatingAdd {
  template <class T>
  static void apply(std::byte* element, T value) {
    using Limits = std::numeric_limits<T>;
    T sum = 0;
    const bool overflows = __builtin_add_overflow(load_unaligned<T>(element), value, &sum);
    store_unaligned(element, overflows ? (value > 0 ? Limits::max() : Limits::min()) : sum);
  }
};

template <class T, class Op>
void access(std::byte* base, const int64_t* offsets, int64_t step, const Block& given) {
  constexpr int64_t lookahead = 64;
  const Block block = given;
  const auto each_row = [&](const auto& visit) {
    for (int64_t r = 0; r < std::min(lookahead, block.rows); ++r)
      __builtin_prefetch(base + offsets[r], 0, 2);
    for (int64_t r = 0; r < block.rows; ++r) {
      if (r + lookahead < block.rows) __builtin_prefetch(base + offsets[r + lookahead], 0, 2);
      visit(base + offsets[r], block.row<T>(r));
    }
  };
  if (block.columns == 1) {
    each_row([](std::byte* elements, T* values) { Op::apply(elements, *values); });
  } else if (step == bytes_of<T>) {
    each_row([&](std::byte* elements, T* values) {
      for (int64_t c = 0; c < block.columns; ++c) Op::apply(elements + c * bytes_of<T>, values[c]);
    });
  } else {
    each_row([&](std::byte* elements, T* values) {
      for (int64_t c = 0; c < block.columns; ++c) Op::apply(elements + c * step, values[c]);
    });
  }
}

}  // namespace

RowAccess RowAccess::gathering(const Grid& grid) {
  return {grid, with_bits(grid.dtype(), []<class K>(K) -> Kernel { return access<K, Fetch>; })};
}

RowAccess RowAccess::scattering(const Grid& grid, Combine combine) {
  return {grid, with_type(grid.dtype(), [&]<class T>(T) -> Kernel {
            if constexpr (std::integral<T>) {
              if (combine == Combine::saturating_add) return access<T, SaturatingAdd>;
            }
            return combine == Combine::assign ? access<Bits<T>, Assign> : access<T, Add>;
          })};
}

void RowAccess::run(const Sweep::Bundle& bundle, int64_t* positions, const Block& block) const {
  const Layout& rows = grid_->rows();
  const int64_t count = block.rows;
  if (rows.is_even()) {
    const int64_t step = rows.step();
    for (int64_t r = 0; r < count; ++r) positions[r] *= step;
  } else {
    for (int64_t r = 0; r < count; ++r) positions[r] = rows.offset(positions[r]);
  }
  const Layout& columns = grid_->columns();
  columns.for_each_run(bundle.lanes, [&](Span lanes) {
    const Block part{block.data + (lanes.first - bundle.lanes.first) * item_bytes(grid_->dtype()),
                     block.rows, lanes.count, block.pitch};
    kernel_(grid_->matrix(bundle.matrix) + columns.offset(lanes.first), positions, columns.step(),
            part);
  });
}

}  // namespace lx::cpu

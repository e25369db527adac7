// Random access is bound by the latency of memory, so these loops are scalar and fetch well ahead.
#include "cpu/row_access.h"

#include <cstdlib>
#include <cstring>

#include "cpu/kernels/unaligned.h"
#include "math/scatter_add.h"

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

template <class Op>
struct Combine {
  template <class T>
  static void apply(std::byte* element, T value) {
    store_unaligned(element, cast<T>(Op{}(load_unaligned<T>(element), value)));
  }
};

template <class T, class Op>
void access(std::byte* base, const int64_t* offsets, int64_t step, const Block& given) {
  constexpr int64_t lookahead = 64;
  const Block block = given;
  const auto each_row = [&](const auto& visit) {
    for (int64_t r = 0; r < std::min(lookahead, block.rows); ++r)
      __builtin_prefetch(base + offsets[r], 0, 2);
    int64_t r = 0;
    for (; r + lookahead < block.rows; ++r) {
      __builtin_prefetch(base + offsets[r + lookahead], 0, 2);
      visit(base + offsets[r], block.row<T>(r));
    }
    for (; r < block.rows; ++r) visit(base + offsets[r], block.row<T>(r));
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

RowAccess::RowAccess(const Target& target, Kernel kernel)
    : grid_(&target.grid),
      kernel_(kernel),
      requests_(target.x.array,
                saturating_product(target.x.count() / target.grid.columns().size(), target.picks),
                saturating_product(target.x.count(), target.picks)) {}

RowAccess RowAccess::gathering(const Target& target) {
  return {target,
          with_bits(target.x.dtype(), []<class K>(K) -> Kernel { return access<K, Fetch>; })};
}

RowAccess RowAccess::assigning(const Target& target) {
  return {target,
          with_bits(target.x.dtype(), []<class K>(K) -> Kernel { return access<K, Assign>; })};
}

RowAccess RowAccess::adding(const Target& target, bool saturate) {
  return {target, with_addition(target.x.dtype(), saturate, []<class T, class Op>(T, Op) -> Kernel {
            return access<T, Combine<Op>>;
          })};
}

void RowAccess::run(const LaneGroup& group, int64_t* positions, const Block& block) const {
  const Layout& rows = grid_->rows();
  const int64_t count = block.rows;
  if (rows.is_even()) {
    const int64_t step = rows.step();
    for (int64_t r = 0; r < count; ++r) positions[r] *= step;
  } else {
    for (int64_t r = 0; r < count; ++r) positions[r] = rows.offset(positions[r]);
  }
  run_at(group, positions, block);
}

void RowAccess::run_at(const LaneGroup& group, const int64_t* offsets, const Block& block) const {
  const Layout& columns = grid_->columns();
  const int64_t item = item_bytes(grid_->dtype());
  columns.for_each_run(group.lanes, [&](Span lanes) {
    std::byte* base = grid_->matrix(group.matrix) + columns.offset(lanes.first);
    const auto visit = [&](Span rows) {
      std::byte* values =
          block.row(rows.first, grid_->dtype()) + (lanes.first - group.lanes.first) * item;
      kernel_(base, offsets + rows.first, columns.step(),
              {values, rows.count, lanes.count, block.pitch});
    };
    if (!requests_.are_worthwhile()) return visit({0, block.rows});
    const int64_t last_lane = (lanes.count - 1) * columns.step();
    requests_.for_each_batch(base, {offsets, offsets + block.rows},
                             {std::min<int64_t>(last_lane, 0), std::abs(last_lane) + item}, visit);
  });
}

void pick_rows(const Block& from, int64_t first, DType dtype, int64_t* positions, const Block& to) {
  const int64_t item = item_bytes(dtype);
  for (int64_t r = 0; r < to.rows; ++r) positions[r] = (positions[r] - first) * from.pitch * item;
  with_bits(dtype, [&]<class K>(K) { access<K, Fetch>(from.data, positions, item, to); });
}

void RowReader::read(const LaneGroup& group, const int64_t* positions, const Block& block) {
  const DType dtype = grid_->dtype();
  const int64_t length = grid_->rows().size();
  for (int64_t r = 0, count = 0; r < block.rows; r += count) {
    const int64_t first = positions[r] + (positions[r] < 0 ? length : 0);
    const int64_t most = std::min(block.rows - r, length - first);
    for (count = 1; count < most && positions[r + count] == first + count;) ++count;
    const Block rows = reader_.read({group.matrix, {first, count}, group.lanes});
    for (int64_t row = 0; row < count; ++row)
      std::memcpy(block.row(r + row, dtype), rows.row(row, dtype),
                  block.columns * item_bytes(dtype));
  }
}

}  // namespace lx::cpu

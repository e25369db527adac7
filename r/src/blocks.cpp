#include "blocks.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "array.h"
#include "routines.h"

namespace longaxis {
namespace {

Dims counting(lx_dim_t count) {
  Dims axes;
  while (axes.count < count) axes.push_back(axes.count);
  return axes;
}

/// The axes, from the one whose elements lie closest together.
Dims storage_order(lx_array x) {
  const Dims strides = strides_of(x);
  Dims axes = counting(strides.count);
  std::sort(axes.begin(), axes.end(), [&](lx_dim_t a, lx_dim_t b) {
    return std::pair(std::abs(strides[a]), a) < std::pair(std::abs(strides[b]), b);
  });
  return axes;
}

/// Cuts `shape` into boxes of some extents, and goes along `axes` from the first.
bool any_box(const Dims& shape, const Dims& extents, const Dims& axes, const char* name,
             FunctionRef<bool(const Box&)> test) {
  Dims across = shape;
  for (const lx_dim_t axis : axes) across[axis] = (shape[axis] + extents[axis] - 1) / extents[axis];
  const lx_dim_t total = across.product();
  if (total == 1) return scoped([&] { return test({Dims::filled(shape.count, 0), shape}); });
  const auto began = std::chrono::steady_clock::now();
  bool found = false;
  const auto visit_all = [&] {
    for (lx_dim_t done = 0; done < total && !found; ++done) {
      Box box{shape, shape};
      lx_dim_t rest = done;
      for (const lx_dim_t axis : axes) {
        box.starts[axis] = rest % across[axis] * extents[axis];
        box.counts[axis] = std::min(extents[axis], shape[axis] - box.starts[axis]);
        rest /= across[axis];
      }
      found = scoped([&] { return test(box); });
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - began;
      show_progress(name, static_cast<double>(done + 1) / static_cast<double>(total),
                    elapsed.count());
    }
  };
  with_cleanup(visit_all, [] { hide_progress(); });
  return found;
}

/// The part of an operand that meets a box of the result.
Typed part_within(const Typed& x, Box box) {
  const Dims shape = shape_of(x.handle);
  if (shape.product() == 1) return x;
  for (lx_dim_t axis = 0; axis < shape.count; ++axis) {
    if (shape[axis] != 1) continue;
    box.starts[axis] = 0;
    box.counts[axis] = 1;
  }
  return {part_of(x.handle, box), x.type};
}

lx_order layout_for(const Operands& operands) {
  const auto repeats_nothing = [&](lx_array x) {
    const Dims strides = strides_of(x);
    return shape_of(x) == operands.shape && std::count(strides.begin(), strides.end(), 0) == 0;
  };
  for (lx_array x : {operands.a.handle, operands.b.handle}) {
    if (!repeats_nothing(x)) continue;
    const Dims axes = storage_order(x);
    return std::is_sorted(axes.begin(), axes.end()) ? LX_COLUMN_MAJOR : LX_ROW_MAJOR;
  }
  return LX_COLUMN_MAJOR;
}

void visit_in_r(SEXP visit, const Box& box) {
  SEXP starts = PROTECT(from_dims(box.starts, "start"));
  SEXP counts = PROTECT(from_dims(box.counts, "count"));
  Rf_eval(PROTECT(Rf_lang3(visit, starts, counts)), R_BaseEnv);
  UNPROTECT(3);
}

}  // namespace

lx_dim_t block_size() {
  static SEXP name = Rf_install("longaxis.block_size");
  SEXP option = Rf_GetOption1(name);
  const lx_dim_t size =
      Rf_isNull(option) ? 1 << 20 : to_dim(option, "the option longaxis.block_size");
  if (size < 1) fail(LX_INVALID_ARGUMENT, "the option longaxis.block_size must be 1 or more");
  return size;
}

lx_array part_of(lx_array x, const Box& box) {
  if (box.counts == shape_of(x)) return x;
  lx_subscript ranges[LX_MAX_RANK];
  for (lx_dim_t axis = 0; axis < box.starts.count; ++axis) {
    ranges[axis] = {LX_SUBSCRIPT_RANGE, {box.starts[axis], box.starts[axis] + box.counts[axis], 1}};
  }
  return call("slice", x, lx_subscripts_value({ranges, box.starts.count}));
}

bool any_block(lx_array x, const char* name, FunctionRef<bool(const Box&)> test) {
  const Dims shape = shape_of(x);
  const Dims axes = storage_order(x);
  Dims extents = shape;
  lx_dim_t room = block_size();
  for (const lx_dim_t axis : axes) {
    extents[axis] = std::max<lx_dim_t>(1, std::min(shape[axis], room));
    room /= extents[axis];
  }
  return any_box(shape, extents, axes, name, test);
}

void for_each_block(lx_array x, const char* name, FunctionRef<void(const Box&)> visit) {
  any_block(x, name, [&](const Box& box) {
    visit(box);
    return false;
  });
}

Typed map_blocks(const Operands& operands, const Type& type, const char* name,
                 FunctionRef<lx_array(const Operands&)> compute) {
  lx_array a = operands.a.handle;
  const bool is_taped = is_float(type.dtype) && (is_recorded(a) || is_recorded(operands.b.handle));
  if (is_taped || operands.shape.product() <= block_size()) {
    return map_elements(operands, type, compute);
  }
  lx_array result = call("empty", operands.shape, type.dtype, layout_for(operands), device_of(a));
  for_each_block(result, name, [&](const Box& box) {
    Operands blocks = operands;
    blocks.shape = box.counts;
    blocks.a = part_within(operands.a, box);
    blocks.b = operands.is_pair ? part_within(operands.b, box) : blocks.a;
    assign(part_of(result, box), lx_array_value(compute(blocks)));
  });
  return {result, type};
}

// ---- Routines ----

SEXP elements_in_block() { return from_dim(block_size(), "block size"); }

SEXP visit_blocks(lx_array x, const char* name, SEXP visit) {
  for_each_block(x, name, [&](const Box& box) { visit_in_r(visit, box); });
  return R_NilValue;
}

}  // namespace longaxis

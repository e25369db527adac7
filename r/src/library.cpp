#include "library.h"

namespace longaxis {
namespace {

template <class T>
T property(lx_status (*get)(lx_array, T*), lx_array x) {
  T value{};
  check(get(x, &value));
  return value;
}

Dims per_axis(lx_status (*get)(lx_array, lx_dim_t*, lx_dim_t), lx_array x) {
  Dims numbers;
  numbers.count = property(lx_array_rank, x);
  check(get(x, numbers.items, LX_MAX_RANK));
  return numbers;
}

}  // namespace

lx_array call_with(const char* name, std::initializer_list<lx_argument> arguments) {
  lx_array result = nullptr;
  const auto count = static_cast<lx_dim_t>(arguments.size());
  run([&] { return lx_invoke(name, arguments.begin(), count, &result, 1); });
  return add_temporary(result);
}

lx_dtype dtype_of(lx_array x) { return property(lx_array_dtype, x); }
lx_device device_of(lx_array x) { return property(lx_array_device, x); }
lx_dim_t size_of(lx_array x) { return property(lx_array_size, x); }
Dims shape_of(lx_array x) { return per_axis(lx_array_shape, x); }
Dims strides_of(lx_array x) { return per_axis(lx_array_strides, x); }
bool is_read_only(lx_array x) { return property(lx_array_read_only, x); }
bool is_tracked(lx_array x) { return property(lx_array_tracked, x); }
bool is_volatile(lx_array x) { return property(lx_array_volatile, x); }
bool reads_stored(lx_array x) { return property(lx_array_reads_stored, x); }

bool is_recorded(lx_array x) {
  bool recording = false;
  if (is_tracked(x)) check(lx_recording(&recording));
  return recording;
}

bool share_storage(lx_array a, lx_array b) {
  bool shares = false;
  check(lx_shares_storage(a, b, &shares));
  return shares;
}

lx_value item(lx_array x) {
  lx_value value = lx_none();
  check(lx_get(x, Dims::filled(property(lx_array_rank, x), 0), &value));
  return value;
}

bool any_true(lx_array mask) { return item(call("any", mask)).as.integer != 0; }

lx_array filled(lx_value value, lx_dtype dtype, lx_array beside) {
  return call("full", Dims(), value, dtype, LX_ROW_MAJOR, device_of(beside));
}

lx_array cast(lx_array x, lx_dtype dtype) {
  return dtype_of(x) == dtype ? x : call("astype", x, dtype);
}

lx_array moved_to(lx_array x, lx_device device) {
  const lx_device own = device_of(x);
  return own.kind == device.kind && own.index == device.index ? x : call("to_device", x, device);
}

lx_array mirrored(lx_array x) { return property(lx_array_rank, x) < 2 ? x : call("transpose", x); }

lx_array reshaped(lx_array x, const Dims& shape) {
  return shape_of(x) == shape ? x : call("reshape", x, shape, LX_COLUMN_MAJOR);
}

/// A view that repeats an element is read-only, and so is each part of it. Such a view shares the
/// storage of x, which lets gradients pass through it, and notice a later write to x.
lx_array read_only(lx_array x) {
  const Dims shape = shape_of(x);
  if (is_read_only(x)) return x;
  if (shape.count == LX_MAX_RANK) return call("copy", x, LX_COLUMN_MAJOR);
  Dims twice{2};
  for (const lx_dim_t extent : shape) twice.push_back(extent);
  const lx_subscript first{LX_SUBSCRIPT_INDEX, {0, 0, 0}};
  return call("slice", call("broadcast_to", x, twice), lx_subscripts_value({&first, 1}));
}

lx_array recycled(lx_array x, lx_dim_t count) {
  const lx_dim_t size = size_of(x);
  const Dims rounds{size, (count + size - 1) / size};
  lx_array flat =
      reshaped(call("broadcast_to", reshaped(x, {size, 1}), rounds), {rounds.product()});
  const lx_subscript first{LX_SUBSCRIPT_RANGE, {0, count, 1}};
  return call("slice", flat, lx_subscripts_value({&first, 1}));
}

void assign(lx_array x, lx_value values) {
  call("assign", x, lx_subscripts_value({nullptr, 0}), values);
}

}  // namespace longaxis

// The calls that describe an array, and reach its elements.
#include <longaxis.h>

#include "grad/step.h"
#include "guard.h"
#include "handles.h"
#include "io/summary.h"
#include "ops/support/axes.h"
#include "ops/support/elements.h"
#include "source/deferred.h"
#include "source/footprint.h"
#include "source/storing.h"
#include "values.h"

using namespace lx;
using namespace lx::capi;

namespace {

void write_dims(const Dims& dims, lx_dim_t* to, lx_dim_t capacity, const char* name) {
  if (capacity < dims.size()) {
    fail(Status::invalid_argument, "capacity is ", capacity, ", but x has ", dims.size(), " axes");
  }
  check_list(to, dims.size(), name);
  std::ranges::copy(dims, to);
}

Array lookup_to_read(lx_array handle, int64_t count) {
  Array x = lookup(handle, "x");
  if (x.is_deferred() && count > 0 && count <= x.size())
    expect_reads(x, static_cast<double>(count) / static_cast<double>(x.size()));
  return x;
}

/// Writes to an array in such a way that a gradient that needs it will notice.
void change(lx_array x, FunctionRef<void(const Array&)> write) {
  const Array target = lookup(x, "x");
  grad::Step step("");
  step.writes(target);
  step.run([&] { write(target); });
  step.records({});
}

}  // namespace

lx_status lx_release(lx_array x) {
  return x ? guarded("release", [&] { release(x); }) : LX_OK;
}

lx_status lx_array_dtype(lx_array x, lx_dtype* dtype) {
  return guarded("array_dtype",
                 [&] { required(dtype, "dtype") = static_cast<lx_dtype>(lookup(x, "x").dtype()); });
}

lx_status lx_array_device(lx_array x, lx_device* device) {
  return guarded("array_device", [&] {
    const Device own = lookup(x, "x").device();
    required(device, "device") = {static_cast<lx_device_kind>(own.kind), own.index};
  });
}

lx_status lx_array_read_only(lx_array x, bool* read_only) {
  return guarded("array_read_only",
                 [&] { required(read_only, "read_only") = lookup(x, "x").read_only(); });
}

lx_status lx_array_rank(lx_array x, lx_dim_t* rank) {
  return guarded("array_rank", [&] { required(rank, "rank") = lookup(x, "x").rank(); });
}

lx_status lx_array_size(lx_array x, lx_dim_t* size) {
  return guarded("array_size", [&] { required(size, "size") = lookup(x, "x").size(); });
}

lx_status lx_array_shape(lx_array x, lx_dim_t* shape, lx_dim_t capacity) {
  return guarded("array_shape",
                 [&] { write_dims(lookup(x, "x").shape(), shape, capacity, "shape"); });
}

lx_status lx_array_strides(lx_array x, lx_dim_t* strides, lx_dim_t capacity) {
  return guarded("array_strides",
                 [&] { write_dims(lookup(x, "x").strides(), strides, capacity, "strides"); });
}

lx_status lx_shares_storage(lx_array a, lx_array b, bool* shares) {
  return guarded("shares_storage", [&] {
    const Array first = lookup(a, "a");
    const Array second = lookup(b, "b");
    required(shares, "shares") = &first.storage() == &second.storage();
  });
}

lx_status lx_array_offset(lx_array x, lx_dim_t* bytes) {
  return guarded("array_offset", [&] { required(bytes, "bytes") = lookup(x, "x").place(); });
}

lx_status lx_array_stored(lx_array x, bool* is_stored) {
  return guarded("array_stored",
                 [&] { required(is_stored, "is_stored") = is_in_chunks(lookup(x, "x")); });
}

lx_status lx_array_reads_stored(lx_array x, bool* reads_stored) {
  return guarded("array_reads_stored",
                 [&] { required(reads_stored, "reads_stored") = reads_chunks(lookup(x, "x")); });
}

lx_status lx_array_chunk_run(lx_array x, lx_dim_t axis, lx_dim_t position, lx_dim_t* count) {
  return guarded("array_chunk_run", [&] {
    const Array array = lookup(x, "x");
    const int64_t along = ops::checked_axis(axis, array.shape());
    const int64_t extent = array.shape()[along];
    if (position < 0 || position >= extent) {
      fail(Status::out_of_range, "position is ", position, ", but axis ", along, " of shape ",
           array.shape(), " has ", extent, " elements");
    }
    const std::optional<Footprint> footprint = Footprint::of(array);
    required(count, "count") =
        footprint ? std::min(footprint->cuts(along).run_from(position), extent - position) : 1;
  });
}

lx_status lx_strided_view(lx_array x, lx_dim_t offset, lx_dims shape, const lx_dim_t* strides,
                          bool read_only, lx_array* result) {
  return guarded("strided_view", [&] {
    lx_array& place = required(result, "result");
    const auto extents = from_value<Dims>(lx_dims_value(shape), "shape");
    check_list(strides, extents.size(), "strides");
    const Dims steps(strides, strides + extents.size());
    place = new_handle(lookup(x, "x").checked_view(offset, extents, steps, read_only));
  });
}

lx_status lx_get(lx_array x, lx_dims index, lx_value* value) {
  return guarded("get", [&] {
    required(value, "value") =
        to_value(ops::get(lookup_to_read(x, 1), from_value<Dims>(lx_dims_value(index), "index")));
  });
}

lx_status lx_set(lx_array x, lx_dims index, lx_value value) {
  return guarded("set", [&] {
    change(x, [&](const Array& target) {
      ops::set(target, from_value<Dims>(lx_dims_value(index), "index"),
               from_value<Scalar>(value, "value"));
    });
  });
}

lx_status lx_read(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count, void* to) {
  return guarded("read", [&] {
    if (count > 0) check_list(to, count, "to");
    ops::read(lookup_to_read(x, count), from_value<Order>(lx_int(order), "order"), offset, count,
              to);
  });
}

lx_status lx_write(lx_array x, lx_order order, lx_dim_t offset, lx_dim_t count, const void* from) {
  return guarded("write", [&] {
    if (count > 0) check_list(from, count, "from");
    change(x, [&](const Array& target) {
      ops::write(target, from_value<Order>(lx_int(order), "order"), offset, count, from);
    });
  });
}

lx_status lx_array_text(lx_array x, const char** text) {
  thread_local std::string latest;
  return guarded("array_text", [&] {
    const char*& place = required(text, "text");
    latest = io::summary(lookup(x, "x"));
    place = latest.c_str();
  });
}

// The library's operators, for C++ that chains them. Their results last as long as a scope:
//
//   return scoped([&] {
//     lx_array positive = call("greater", x, lx_int(0));
//     return to_r({call("mask_select", x, positive), type});  // R keeps this one
//   });
#pragma once

#include "types.h"

namespace longaxis {

/// Runs `work`, and however that ends, releases the temporaries that it made.
void in_scope(FunctionRef<void()> work);

/// For work that may run a user's handlers or finalizers, whose arrays are no temporaries.
void outside_scopes(FunctionRef<void()> work);

void warn(const char* message);

template <class Work>
auto scoped(const Work& work) {
  decltype(work()) result{};
  in_scope([&] { result = work(); });
  return result;
}

struct Array;

/// Makes a handle a temporary of the innermost scope, if there is one. An `owner` is freed with it.
lx_array add_temporary(lx_array handle, Array* owner = nullptr);

/// Lets a handle outlast its scope, and says whether it was a temporary.
bool remove_temporary(lx_array handle);

struct Named {
  const char* name;
  lx_value value;
};

inline lx_argument argument(Named given) { return {given.name, given.value}; }
inline lx_argument argument(lx_value value) { return {nullptr, value}; }
inline lx_argument argument(lx_array x) { return argument(x ? lx_array_value(x) : lx_none()); }
inline lx_argument argument(const Typed& x) { return argument(x.handle); }
inline lx_argument argument(const Dims& dims) { return argument(lx_dims_value(dims)); }
inline lx_argument argument(int32_t enumerator) { return argument(lx_int(enumerator)); }
inline lx_argument argument(lx_device device) { return argument(lx_device_value(device)); }

lx_array call_with(const char* name, std::initializer_list<lx_argument> arguments);

/// Runs an operator that has one result or none.
template <class... Arguments>
lx_array call(const char* name, const Arguments&... arguments) {
  return call_with(name, {argument(arguments)...});
}

lx_dtype dtype_of(lx_array x);
lx_device device_of(lx_array x);
lx_dim_t size_of(lx_array x);
Dims shape_of(lx_array x);
Dims strides_of(lx_array x);
bool is_read_only(lx_array x);
bool is_tracked(lx_array x);
bool is_volatile(lx_array x);
/// Whether it is a stored array, or deferred from one.
bool reads_stored(lx_array x);

/// Whether what is computed from x now will be tracked.
bool is_recorded(lx_array x);

bool share_storage(lx_array a, lx_array b);

/// The one element of x.
lx_value item(lx_array x);
bool any_true(lx_array mask);

/// An array with no axes, on the device of another.
lx_array filled(lx_value value, lx_dtype dtype, lx_array beside);

/// x itself, if it has that dtype.
lx_array cast(lx_array x, lx_dtype dtype);

/// x itself, if it is on that device.
lx_array moved_to(lx_array x, lx_device device);

/// The library's flat order is by row, so on this view it is R's.
lx_array mirrored(lx_array x);

/// In R's order. A copy, if the strides allow no view.
lx_array reshaped(lx_array x, const Dims& shape);

/// x itself, if it is read-only.
lx_array read_only(lx_array x);

/// The elements of x in R's order, again and again, as a vector.
lx_array recycled(lx_array x, lx_dim_t count);

void assign(lx_array x, lx_value values);

}  // namespace longaxis

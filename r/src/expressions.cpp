#include "expressions.h"

#include <algorithm>

namespace longaxis {
namespace {

/// For less, asking the library would take longer than any temporary.
constexpr lx_dim_t many_elements = 1 << 12;

}  // namespace

Typed read_at_once(const Typed& x) {
  return size_of(x.handle) < many_elements ? x : Typed{call("lazy", x), x.type};
}

Typed map_elements(std::initializer_list<Typed*> operands, const Dims& shape, const Type& type,
                   FunctionRef<lx_array()> compute) {
  // The library takes its own copy of an operand that is small beside the result.
  const auto forbids_waiting = [&](const Typed* x) {
    return size_of(x->handle) == shape.product() && is_volatile(x->handle);
  };
  const bool is_due = shape.product() >= many_elements &&
                      std::any_of(operands.begin(), operands.end(), forbids_waiting);
  for (Typed* x : operands) {
    if (is_due) *x = read_at_once(*x);
  }
  lx_array values = compute();
  const auto is_viewed = [&](const Typed* x) { return share_storage(values, x->handle); };
  if (dtype_of(values) != type.dtype || std::any_of(operands.begin(), operands.end(), is_viewed)) {
    values = call("astype", values, type.dtype);
  }
  return {is_due ? call("evaluate", values) : values, type};
}

Typed map_elements(Operands operands, const Type& type,
                   FunctionRef<lx_array(const Operands&)> compute) {
  return map_elements({&operands.a, &operands.b}, operands.shape, type,
                      [&] { return compute(operands); });
}

}  // namespace longaxis

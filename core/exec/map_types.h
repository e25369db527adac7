// Which functor and element types each elementwise operation runs with, for any back end.
#pragma once

#include <functional>

#include "exec/backend.h"
#include "exec/functors.h"
#include "exec/map_op.h"

namespace lx {

/// Calls `visit(Op{}, A{}, B{}, Result{}, result dtype)`, for an operation that has a functor.
template <class Visitor>
void with_binary_types(MapOp op, DType a, DType b, const Visitor& visit) {
  const auto wrapping = [&](auto functor) {
    with_type(a,
              [&]<class T>(T) { visit(functor, Unsigned<T>{}, Unsigned<T>{}, Unsigned<T>{}, a); });
  };
  const auto floating = [&](auto functor_for) {
    with_type(a, [&]<class T>(T) {
      if constexpr (Floating<T>) return visit(functor_for(T{}), T{}, T{}, T{}, a);
      fail(Status::internal_error, "there is no kernel for ", a);
    });
  };
  const auto comparing = [&](auto functor) {
    if (a == b)
      return with_type(a, [&]<class T>(T) { visit(functor, T{}, T{}, Bool{}, DType::boolean); });
    if (a == DType::int64) return visit(functor, int64_t{}, uint64_t{}, Bool{}, DType::boolean);
    visit(functor, uint64_t{}, int64_t{}, Bool{}, DType::boolean);
  };
  switch (op) {
    case MapOp::add:
      return wrapping(functors::Add{});
    case MapOp::subtract:
      return wrapping(functors::Subtract{});
    case MapOp::multiply:
      return wrapping(functors::Multiply{});
    case MapOp::divide:
      return floating([](auto) { return std::divides{}; });
    case MapOp::equal:
      return comparing(functors::Equal{});
    case MapOp::not_equal:
      return comparing(functors::NotEqual{});
    case MapOp::less:
      return comparing(functors::Less{});
    case MapOp::less_equal:
      return comparing(functors::LessEqual{});
    case MapOp::nextafter:
      return floating([]<class T>(T) { return functors::NextAfter<T>{}; });
    default:
      fail(Status::internal_error, "the operation has no functor");
  }
}

/// Calls `visit(T{}, Op{})` for the addition that a scatter does.
template <class Visitor>
auto with_addition(DType dtype, bool saturate, const Visitor& visit) {
  return with_type(dtype, [&]<class T>(T) {
    if constexpr (std::integral<T>) {
      if (saturate) return visit(T{}, functors::SaturatingAdd{});
    }
    return visit(Unsigned<T>{}, functors::Add{});
  });
}

}  // namespace lx

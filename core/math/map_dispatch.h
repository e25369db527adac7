// From an elementwise function and its dtypes, known at run time, to the types of its kernel:
//
//   with_map_types(op, first, last, [&]<MapOp known, class Result, class... Inputs>(
//                                       MapFunction<known>, Result, Inputs...) { ... });
#pragma once

#include <utility>

#include "array/error.h"
#include "math/functions.h"

namespace lx {
namespace detail {

template <class T, size_t /*place*/>
using Repeated = T;

template <MapOp op, class Visitor, size_t... input>
constexpr void with_operand_types(DType first, DType last, const Visitor& visit,
                                  std::index_sequence<input...> /*each input*/) {
  using namespace map_traits;
  constexpr MapFunction<op> function;
  if constexpr (traits(op).has(chooses)) {
    with_bits(last, [&](auto bits) { visit(function, bits, Bool{}, bits, bits); });
  } else {
    if constexpr (traits(op).has(mixes_signs)) {
      if (first != last) {
        return first == DType::int64 ? visit(function, Bool{}, int64_t{}, uint64_t{})
                                     : visit(function, Bool{}, uint64_t{}, int64_t{});
      }
    }
    with_type(last, [&]<class T>(T) {
      if constexpr (traits(op).takes.contains(kind_of(dtype_of<T>()))) {
        using Element = std::conditional_t<traits(op).has(wraps), Unsigned<T>, T>;
        using Result = std::conditional_t<traits(op).has(gives_bool), Bool, Element>;
        visit(function, Result{}, Repeated<Element, input>{}...);
      }
    });
  }
}

}  // namespace detail

/// For a function that is known already, and takes those dtypes. Kernels may call it.
template <MapOp op, class Visitor>
constexpr void with_types_of(DType first, DType last, const Visitor& visit) {
  detail::with_operand_types<op>(first, last, visit, std::make_index_sequence<traits(op).arity>());
}

/// `first` and `last` are the dtypes in which those operands are seen.
template <class Visitor>
void with_map_types(MapOp op, DType first, DType last, const Visitor& visit) {
  if (!traits(op).takes.contains(kind_of(last)))
    fail(Status::internal_error, "there is no kernel for ", last);
  [&]<size_t... each>(std::index_sequence<each...>) {
    static constexpr std::array by_op{with_types_of<MapOp{each}, Visitor>...};
    by_op[static_cast<size_t>(op)](first, last, visit);
  }(std::make_index_sequence<map_traits::by_op.size()>());
}

}  // namespace lx

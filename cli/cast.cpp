#include "cast.h"

#include <cmath>

#include "cells.h"
#include "dims.h"
#include "meter.h"

namespace lx::cli {
namespace {

/// x's own if it fits, and otherwise the one that a table of text would get, if any is needed.
std::optional<int128> code_in(DType dtype, const Array& x) {
  if (is_float(dtype) || !skip_of(x).has_value()) return std::nullopt;
  const std::optional<int128> own = code_of(x.missing());
  if (own && dtype != bool_ && *own >= lowest_of(dtype) && *own <= highest_of(dtype)) return own;
  if (!Meter::watching("checking", bytes_of(x), [&] { return any(is_missing(x)); }))
    return std::nullopt;
  if (dtype == bool_)
    throw InvalidArgument("some values are missing, which bool cannot say; use int8");
  return kind_of(dtype) == Kind::signed_integer ? lowest_of(dtype) : highest_of(dtype);
}

/// Where `astype` would wrap an integer round, this stops at the end of the dtype.
Array clamped(const Array& x, DType dtype) {
  Array result = astype(x, dtype);
  if (is_float(x.dtype()) || is_float(dtype) || dtype == bool_ || can_hold(dtype, x.dtype()))
    return result;
  const Scalar lowest = scalar_of(lowest_of(dtype));
  const Scalar highest = scalar_of(highest_of(dtype));
  return where(x < lowest, lowest, where(x > highest, highest, result));
}

Array converted(const Array& x, DType dtype, std::optional<int128> code) {
  Array values = clamped(x, dtype);
  if (is_float(dtype) && code_of(x.missing())) return where(is_missing(x), NAN, values);
  if (!code) return values;
  const Scalar marker = scalar_of(*code);
  const Scalar neighbour = scalar_of(*code < highest_of(dtype) ? *code + 1 : *code - 1);
  return where(is_missing(x), marker, where(values == marker, neighbour, values))
      .with_missing({marker, x.missing().logical});
}

}  // namespace

Array cast(const Input& input, DType dtype, bool lossy) {
  const Array& x = input.array();
  if (x.dtype() == dtype) return x;
  const std::optional<int128> code = code_in(dtype, x);
  if (lossy || can_hold(dtype, x.dtype()) || x.size() == 0) return converted(x, dtype, code);

  // Each use has its own expression, since one that is read again may be stored.
  const auto changes = [&] { return differ(x, converted(x, dtype, code)) & !is_missing(x); };
  const Array first = Meter::watching("checking", bytes_of(x), [&] { return argmax(changes()); });
  const Dims index = index_at(first.item<int64_t>(), x.shape());
  if (!element_at(changes(), index)) return converted(x, dtype, code);

  const Array value = element_at(x, index);
  const bool is_the_code = code && clamped(value, dtype) == scalar_of(*code);
  const Array stored = converted(value, dtype, code);
  throw Overflow(
      cells_of(value)[0].text + " at position " +
      position_cell(input.selection().file_index(index)).text + " would become " +
      cells_of(is_float(dtype) ? astype(stored, float64) : stored)[0].text + " in " +
      name_of(dtype) +
      (is_the_code ? ", where " + integer_cell(*code).text + " marks missing values" : "") +
      "; pass --lossy to allow that");
}

}  // namespace lx::cli

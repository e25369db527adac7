#include "elements.h"

#include <cmath>

namespace lx::cli {

int128 highest_of(DType dtype) {
  const bool is_signed = kind_of(dtype) == Kind::signed_integer;
  return (int128{1} << (8 * item_bytes(dtype) - is_signed)) - 1;
}

int128 lowest_of(DType dtype) {
  return kind_of(dtype) == Kind::signed_integer ? -highest_of(dtype) - 1 : 0;
}

Scalar scalar_of(int128 integer) {
  if (integer > INT64_MAX) return static_cast<uint64_t>(integer);
  return static_cast<int64_t>(integer);
}

std::optional<int128> code_of(const Missing& missing) {
  const lx_value code = missing.code.value();
  if (code.kind == LX_KIND_NONE) return std::nullopt;
  return code.kind == LX_KIND_UINT ? int128{code.as.unsigned_integer} : int128{code.as.integer};
}

double bytes_of(const Array& x) { return static_cast<double>(x.size() * item_bytes(x.dtype())); }

Array as_numbers(const Array& x) { return x.dtype() == bool_ ? astype(x, uint8) : x; }

Scalar skip_of(const Array& x) { return is_float(x.dtype()) ? NAN : x.missing().code; }

Array is_missing(const Array& x) {
  if (is_float(x.dtype())) return isnan(x);
  const Scalar code = x.missing().code;
  return code.has_value() ? x == code : broadcast_to(full({}, false), x.shape());
}

Array differ(const Array& a, const Array& b) {
  if (is_float(a.dtype()) && is_wide_integer(b.dtype())) return differ(b, a);
  if (!is_wide_integer(a.dtype()) || !is_float(b.dtype())) return a != b;
  // The highest integer rounds up to a float, which saturates back to it.
  const auto past_the_highest = static_cast<double>(highest_of(a.dtype()));
  return (a != b) | (a != astype(b, a.dtype())) | (b >= past_the_highest);
}

Array excess(const Array& a, const Array& b) {
  return astype(astype(a, uint64) - astype(b, uint64), float64);
}

Array distance(const Array& a, const Array& b) {
  if (is_float(a.dtype()) && is_wide_integer(b.dtype())) return distance(b, a);
  Array rough = abs(astype(a, float64) - astype(b, float64));
  if (!is_wide_integer(a.dtype()) && !is_wide_integer(b.dtype())) return rough;
  const Array whole_b = is_float(b.dtype()) ? astype(b, a.dtype()) : b;
  Array gap = where(a > whole_b, excess(a, whole_b), -excess(whole_b, a));
  if (is_float(b.dtype())) {
    const Array was_rounded_up = whole_b == scalar_of(highest_of(a.dtype()));
    gap = gap - (astype(b, float64) - astype(whole_b, float64) + was_rounded_up);
  }
  return where(rough < 0x1p63, abs(gap), rough);
}

Array element_at(const Array& x, const Dims& index) {
  return slice(x, {index.begin(), index.end()});
}

}  // namespace lx::cli

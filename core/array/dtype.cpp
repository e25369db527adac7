#include "array/dtype.h"

#include <utility>

#include "array/error.h"

namespace lx {

std::optional<DType> find_dtype(Kind kind, int64_t bytes) {
  for (const DType dtype : all_dtypes) {
    if (kind_of(dtype) == kind && item_bytes(dtype) == bytes) return dtype;
  }
  return std::nullopt;
}

DType promote(DType a, DType b) {
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  if (a == b || a == DType::boolean) return b;
  if (a == DType::uint64 && b == DType::int64) {
    fail(Status::invalid_argument, "no dtype holds both int64 and uint64; convert one with astype");
  }
  if (is_half(a) && is_half(b)) return DType::float32;
  if (item_bytes(a) < item_bytes(b)) return b;
  if (kind_of(a) == kind_of(b)) return a;
  // A later kind needs twice the width to hold every value.
  return find_dtype(kind_of(b), 2 * item_bytes(a)).value_or(DType::float64);
}

}  // namespace lx

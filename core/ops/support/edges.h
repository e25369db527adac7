// The edges of a histogram's bins, in a dtype in which elements can be compared with them.
#pragma once

#include <optional>

#include "array/scalar.h"
#include "math/bins.h"

namespace lx::ops {

struct EdgedBins {
  Array edges;
  std::optional<EvenSpacing> spacing = std::nullopt;
};

/// Their edges have the dtype of a mean, unless that is too coarse for them.
EdgedBins equal_bins(const Array& x, const Scalar& number, const std::optional<Scalar>& low,
                     const std::optional<Scalar>& high);

/// Whether the promotion of two dtypes would round one of them.
bool promotion_rounds(DType a, DType b);

/// For such a pair: edges that put each element of `dtype`, converted to theirs, in the same bin as
/// the given ones do exactly. Last bins that no element can reach are left out, and that may be
/// all.
std::optional<Array> exact_edges(const Array& edges, DType dtype);

}  // namespace lx::ops

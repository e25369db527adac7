// What the commands ask of elements: whether they are missing, and how they differ. Large results
// are deferred, so none of this takes memory.
#pragma once

#include <longaxis.hpp>
#include <optional>

namespace lx::cli {

using int128 = __int128;

inline bool is_float(DType dtype) { return kind_of(dtype) == Kind::floating; }
/// Whether it has integers that float64 lacks.
inline bool is_wide_integer(DType dtype) { return dtype == int64 || dtype == uint64; }

/// Of an integer dtype.
int128 lowest_of(DType dtype);
int128 highest_of(DType dtype);
Scalar scalar_of(int128 integer);
std::optional<int128> code_of(const Missing& missing);

double bytes_of(const Array& x);
/// Bools count as 0 and 1.
inline DType number_dtype(DType dtype) { return dtype == bool_ ? uint8 : dtype; }
Array as_numbers(const Array& x);

/// NaN for floats, and for integers their code or none.
Scalar skip_of(const Array& x);
Array is_missing(const Array& x);

/// As a != b, but exact between 64-bit integers and floats too.
Array differ(const Array& a, const Array& b);
/// a - b as float64, for integers where a >= b. It rounds only the result.
Array excess(const Array& a, const Array& b);
/// |a - b| as float64, for any dtypes.
Array distance(const Array& a, const Array& b);

/// The element at an index, with x's code.
Array element_at(const Array& x, const Dims& index);

}  // namespace lx::cli

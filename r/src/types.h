// What an array's elements are, to the library and to R.
#pragma once

#include "bridge.h"

namespace longaxis {

/// The kind of vector that elements come back as, which base R's rules of promotion go by.
enum class RType : uint8_t { logical, integer, real, integer64 };

struct DTypeTraits {
  const char* name;
  lx_dim_t bytes;
  RType r_type;
  double lowest;
  double highest;
};

const DTypeTraits& traits_of(lx_dtype dtype);
lx_dtype dtype_named(const char* name);
bool is_float(lx_dtype dtype);
inline bool is_wide(lx_dtype dtype) { return dtype == LX_INT64 || dtype == LX_UINT64; }

/// The narrowest signed dtype that holds a magnitude and keeps its lowest value free to mean NA,
/// or LX_NO_DTYPE if that takes 64 bits.
lx_dtype narrowest_signed(double magnitude);

struct Type {
  explicit Type(lx_dtype dtype) : dtype(dtype), r_type(traits_of(dtype).r_type) {}
  Type(lx_dtype dtype, RType r_type) noexcept : dtype(dtype), r_type(r_type) {}

  /// Logicals that may be NA need a third value, which bool lacks.
  static Type logical(bool with_na);
  /// How R stores a vector.
  static Type in_r(RType r_type);

  bool is_coded() const { return na_code.kind != LX_KIND_NONE; }
  /// The same, with a code for NA that results can spare.
  Type with_spare_code() const;
  /// The dtype whose values an element may take. A logical that may be NA has room for others.
  lx_dtype limiting_dtype() const { return r_type == RType::logical ? lx_dtype{LX_BOOL} : dtype; }
  /// Whether elements mean the same in both.
  bool operator==(const Type& other) const;

  lx_dtype dtype;
  RType r_type;
  lx_value na_code = lx_none();
  /// A user who names a code means that number to be NA. Storing any other code is refused.
  bool code_is_given = false;
};

inline const Type doubles(LX_FLOAT64, RType::real);

/// An array of the library, with what R adds to its dtype.
struct Typed {
  lx_array handle;
  Type type;
};

RType to_r_type(SEXP name);

/// In R a type is a list with the fields of Type.
Type to_type(SEXP list);
SEXP from_type(const Type& type);

}  // namespace longaxis

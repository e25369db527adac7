// What only a whole table can settle: its dtype, its decimal mark, and what its last row is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "array/missing.h"
#include "io/text/records.h"

namespace lx::io::text {

/// The first cell or line of some kind, for an error to name.
struct Occurrence {
  explicit operator bool() const { return place.offset != INT64_MAX; }
  void note(Place where, std::string_view cell);

  Place place{INT64_MAX};
  /// As a message shows it.
  std::string shown;
};

struct MarkUse {
  Occurrence first;
  /// Whether some cell has it where no thousands separator could be.
  bool is_decimal = false;
};

/// What some rows hold. The order in which tallies are added makes no difference.
struct Tally {
  void add(const Tally& other);

  /// The dtype that holds the values so far, if one does.
  DType best_dtype() const;
  /// Refuses a whole table that is ambiguous, or that the dtype does not hold.
  void check(DType dtype, bool is_dtype_given) const;
  std::optional<MissingCode> missing_code(DType dtype) const;

  int64_t rows = 0;
  bool has_truths = false;
  bool has_numbers = false;
  bool has_fractions = false;
  bool has_negatives = false;
  bool has_missing = false;
  bool exceeds_int64 = false;
  bool exceeds_64_bits = false;
  /// A whole number that float64 does not hold.
  Occurrence inexact;
  /// A value that is the code for missing ones.
  Occurrence reserved;
  MarkUse point;
  MarkUse comma;
  /// Lines that may be missing values.
  Occurrence empty_line;
  Occurrence bare_separators;
  /// The offsets of the last row, and of the last that is named like a footer.
  int64_t last_row = -1;
  int64_t last_footer = -1;
};

/// The lowest of a signed dtype, and the highest of an unsigned one.
int128 code_for_missing(DType dtype);

}  // namespace lx::io::text

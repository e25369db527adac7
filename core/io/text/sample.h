// The first records of a file, split at the separator that makes the most sense of them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "io/text/records.h"
#include "io/text/stream.h"
#include "io/text/values.h"

namespace lx::io::text {

/// What kinds of cell a record has. The cells are not kept, since there may be millions.
struct Profile {
  int64_t values() const { return numbers + missing_words; }
  int64_t filled() const { return values() + texts; }
  int64_t later_texts() const { return texts - starts_with_text; }
  /// A header may have a name such as NA, but only among more others.
  bool has_values() const {
    return numbers > 0 || (missing_words > 0 && missing_words >= later_texts());
  }
  int64_t end() const { return offset + std::ssize(text); }

  std::string_view text;
  int64_t offset = 0;
  bool precedes_empty_line = false;
  Cell first = {};
  Cell last = {};
  bool starts_with_text = false;
  bool starts_with_number = false;
  /// Such as 2.0, or one with more than the 15 digits that a spreadsheet keeps.
  bool has_program_float = false;

  int64_t cells = 0;
  /// Without the empty ones at its end.
  int64_t used = 0;
  /// Formatted ones too, which are not read but are no names either.
  int64_t numbers = 0;
  int64_t fractions = 0;
  int64_t missing_words = 0;
  int64_t texts = 0;
  int64_t unquoted_values = 0;
  int64_t quoted = 0;
  /// Those with no separator in them, whose quotes can only say that they are text.
  int64_t quoted_by_choice = 0;
};

struct Sample {
  RecordReader cells_of(const Profile& record) const;

  Dialect dialect;
  /// Its offset, after what only says how the file is written.
  int64_t start;
  std::vector<Profile> records = {};
  /// The usual number of cells in a record of values.
  int64_t cells = 0;
  /// The comment just above the first record, from its #.
  std::string_view comment = {};
};

/// The cells of the sample's comment after the #, which may be names.
Profile profile_of_comment(const Sample& sample, const Notation& notation);

bool starts_like_utf16(std::string_view start);

/// By the end of the first line. Refuses UTF-16, and gzip of anything but text.
char detect_newline(const TextFile& file);

/// The sample points into `buffer`. Its size does not depend on the settings.
Sample take_sample(const TextFile& file, char newline, const TextOptions& options,
                   const Notation& notation, TextBuffer& buffer);

}  // namespace lx::io::text

// The array that a command works on.
#pragma once

#include <longaxis.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "selection.h"

namespace lx::cli {

/// How to read a file. An empty list is not given.
struct Reading {
  bool follow_external = false;
  std::optional<DType> dtype{};
  std::optional<std::string> separator{};
  std::optional<std::string> decimal{};
  std::optional<bool> header{};
  std::optional<bool> row_names{};
  std::optional<int64_t> skip_lines{};
  std::vector<int64_t> columns{};
  std::vector<std::string> named_columns{};
  std::vector<std::string> missing_words{};

  friend bool operator==(const Reading&, const Reading&) = default;
  Reading without_text_options() const { return {follow_external}; }
};

struct Source {
  std::string path;
  Reading reading;
  std::optional<std::string> member;
  std::vector<Subscript> slice;
};

std::vector<MemberInfo> members_of(const Source& source);
/// None for a folder, whose chunks may be millions of files.
std::optional<int64_t> file_bytes(const std::string& path);

class Input {
 public:
  /// Maps the file, or if that cannot be done reads it.
  explicit Input(const Source& source);
  /// For an array that has been opened from the source.
  Input(Source source, const Array& all);

  /// The part that is selected.
  const Array& array() const { return array_; }
  const Selection& selection() const { return selection_; }

  /// The name of a position on an axis of the file, where `has_labels`.
  const std::string& label(int64_t file_axis, int64_t position) const;
  bool has_labels(int64_t file_axis) const;
  /// False too if they do not fit in the budget, since positions will do.
  bool has_labels_to_show(int64_t file_axis) const;

 private:
  Source source_;
  Array array_;
  Selection selection_;
  /// By the file's axis, read when they are first needed.
  mutable std::map<int64_t, std::vector<std::string>> labels_;
};

/// Every array of a file, in one opening of it.
std::vector<Member> open_all(const Source& source);

/// The options for text apply to whichever is text.
std::pair<Input, Input> open_both(const Source& a, const Source& b);

}  // namespace lx::cli

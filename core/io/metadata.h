// The `__metadata__` of a safetensors file. Arrays carry it from a load to a save, but for its
// records of missing-value codes, which belong to single arrays.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/members.h"
#include "runtime/file.h"
#include "runtime/partition.h"
#include "runtime/scratch.h"

namespace lx::io {

/// Keys and their values, in the file's order.
using Metadata = std::vector<std::pair<std::string, std::string>>;

struct MetadataPlace {
  Span bytes;
  bool records_missing = false;
};

/// As a file has it: a JSON object, which counts against the budget.
class MetadataText {
 public:
  MetadataText(const File& file, MetadataPlace place);
  std::string_view json() const { return {text_.data(), size_}; }

  const bool records_missing;

 private:
  Buffer<char> text_;
  size_t size_;
};

/// A value that is no string is given as its JSON. Of two with one key the later counts. Records
/// of missing-value codes are left out.
Metadata parse_metadata(std::string_view json);
/// Empty if there are no entries.
std::string metadata_json(const Metadata& metadata);

/// The same elements. They and their views carry the metadata.
Array with_metadata(const Array& x, std::shared_ptr<const MetadataText> metadata);
/// The JSON of all that the arrays carry, without the keys on which they differ.
std::string carried_metadata(std::span<const NamedArray> arrays);

}  // namespace lx::io

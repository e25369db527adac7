// A safetensors file is the length of its header, the header, and the data. The header is JSON:
// {"x": {"dtype": "F32", "shape": [3, 4], "data_offsets": [0, 48]}, "__metadata__": {...}}.
#include "io/safetensors.h"

#include <array>
#include <functional>
#include <map>
#include <numeric>

#include "io/element_stream.h"
#include "io/flat_file.h"
#include "io/json.h"
#include "io/missing_record.h"

namespace lx::io {
namespace {

constexpr int64_t max_json_bytes = 100'000'000;
constexpr std::string_view metadata_key = "__metadata__";

std::string tensor_dtype_name(DType dtype) {
  if (dtype == DType::boolean) return "BOOL";
  if (dtype == DType::bfloat16) return "BF16";
  return by_kind(kind_of(dtype), "", "U", "I", "F") + to_text(8 * item_bytes(dtype));
}

/// Small, since a header may list many before it turns out to be wrong.
struct Tensor {
  std::string name;
  std::optional<std::string> dtype = std::nullopt;
  std::optional<std::vector<int64_t>> shape = std::nullopt;
  std::vector<int64_t> offsets = {};
};

Dims dims_of(const std::vector<int64_t>& numbers) {
  Dims dims;
  for (const int64_t number : numbers) dims.push_back(number);
  return dims;
}

/// Takes the tensors, their missing-value records and the place of the metadata from a header's
/// tokens.
class HeaderReader {
 public:
  std::vector<Tensor> tensors;
  std::optional<Span> metadata;
  /// By the tensor's name. A value that is no string is empty.
  std::map<std::string, std::string> missing_records;

  void take(const JsonToken& token) {
    if (token.depth == 1) return take_entry(token);
    if (token.depth == 0) return;
    if (in_metadata_) return take_metadata(token);
    if (token.depth == 2 && token.kind == Kind::key) {
      field_ = token.text.substr(0, most_word_bytes);
    } else if (field_ == "dtype") {
      expect(token.kind == Kind::string, field_);
      tensors.back().dtype = token.text.substr(0, most_word_bytes);
    } else if (field_ == "shape" || field_ == "data_offsets") {
      take_counts(token);
    }
  }

 private:
  using Kind = JsonToken::Kind;

  /// Longer than any field's name or any dtype's, and than what a message quotes.
  static constexpr size_t most_word_bytes = 100;

  void take_entry(const JsonToken& token) {
    if (token.kind == Kind::key) {
      in_metadata_ = token.text == metadata_key;
      if (in_metadata_) return;
      check_name(token.text, Status::format_error);
      check_member_count(tensors.size() + 1);
      tensors.push_back({std::string(token.text)});
    } else if (!in_metadata_) {
      expect(token.kind == Kind::object || token.kind == Kind::end, "entry");
    } else if (token.kind == Kind::object) {
      metadata = Span{token.end - 1, 0};
      missing_records.clear();
    } else if (token.kind == Kind::end && metadata && metadata->count == 0) {
      metadata->count = token.end - metadata->first;
    }
  }

  void take_metadata(const JsonToken& token) {
    std::string* const record = std::exchange(awaited_record_, nullptr);
    if (record) *record = token.text.substr(0, most_word_bytes);
    if (token.depth > 2 || token.kind != Kind::key || !token.text.starts_with(missing_label))
      return;
    // Cut where it can no longer be a tensor's.
    const std::string name(token.text.substr(missing_label.size(), max_name_bytes + 1));
    awaited_record_ = &missing_records[name];
    check_member_count(missing_records.size());
  }

  void take_counts(const JsonToken& token) {
    if (token.depth == 2) {
      if (token.kind == Kind::end) return;
      expect(token.kind == Kind::list, field_);
      counts_ = field_ == "shape" ? &tensors.back().shape.emplace() : &tensors.back().offsets;
      counts_->clear();
      return;
    }
    expect(token.kind == Kind::count, field_);
    check_rank(counts_->size() + 1);
    counts_->push_back(token.count);
  }

  void expect(bool fits, std::string_view part) const {
    if (!fits)
      fail(Status::format_error, "tensor ", excerpt(tensors.back().name), " has a malformed ",
           part);
  }

  bool in_metadata_ = false;
  std::string field_;
  std::vector<int64_t>* counts_ = nullptr;
  std::string* awaited_record_ = nullptr;
};

/// Leaves the name out.
Member member_of(const Tensor& tensor, int64_t data_offset, int64_t data_bytes) {
  const std::string subject = "tensor " + excerpt(tensor.name);
  const Dims offsets = dims_of(tensor.offsets);
  if (!tensor.dtype || !tensor.shape || offsets.size() != 2 || offsets[0] > offsets[1])
    fail(Status::format_error, subject, " lacks a dtype, a shape or two rising data_offsets");
  if (offsets[1] > data_bytes) {
    fail(Status::format_error, "it is truncated: ", subject, " ends at byte ", offsets[1],
         " of the data, which has ", data_bytes);
  }
  const auto* known = std::ranges::find(all_dtypes, *tensor.dtype, tensor_dtype_name);
  if (known == all_dtypes.end()) {
    const char* kind = tensor.dtype->starts_with('C') ? "complex " : "";
    return {.name = {},
            .refusal =
                Error(Status::unsupported, subject + " has the " + kind + "dtype " +
                                               excerpt(*tensor.dtype) + ", which is unsupported")};
  }
  const StoredArray stored{
      .dtype = *known, .shape = dims_of(*tensor.shape), .offset = data_offset + offsets[0]};
  if (stored.bytes() != offsets[1] - offsets[0]) {
    fail(Status::format_error, subject, " has data_offsets ", offsets, ", but shape ", stored.shape,
         " of ", stored.dtype, " takes ", stored.bytes(), " bytes");
  }
  return {{}, stored};
}

void set_missing(Member& member, std::string_view record) try {
  if (!member.refusal) member.stored.missing = parse_missing_record(record, member.stored.dtype);
} catch (const Error& error) {
  member.refusal = Error(error.status(), "tensor " + excerpt(member.name) + ": " + error.what());
}

/// The format allows no overlap and no gap, so that a file cannot be something else as well.
void check_coverage(const std::vector<Tensor>& listed, int64_t data_bytes) {
  std::vector<std::reference_wrapper<const Tensor>> tensors(listed.begin(), listed.end());
  std::ranges::sort(tensors, {}, &Tensor::offsets);
  int64_t covered = 0;
  for (const Tensor& tensor : tensors) {
    if (tensor.offsets[0] != covered) {
      fail(Status::format_error, "tensor ", excerpt(tensor.name), " starts at byte ",
           tensor.offsets[0], " of the data, but the one before it ends at ", covered);
    }
    covered = tensor.offsets[1];
  }
  if (covered != data_bytes)
    fail(Status::format_error, "its tensors cover ", covered, " of its ", data_bytes, " bytes");
}

void check_header_bytes(uint64_t bytes, Status status) {
  if (bytes > max_json_bytes)
    fail(status, "its header has ", bytes, " bytes, and the limit is ", max_json_bytes);
}

std::string json_list(const Dims& numbers) {
  std::string items;
  for (const int64_t number : numbers) items += (items.empty() ? "" : ",") + to_text(number);
  return "[" + items + "]";
}

std::string header_entry(const NamedArray& member, int64_t offset) {
  if (member.name == metadata_key)
    fail(Status::invalid_argument, "safetensors keeps the name ", metadata_key, " for itself");
  const Array& x = member.array;
  // A json object or list allocates in its destructor, which ends the process if memory is out.
  return json_quoted(member.name) + R"(:{"data_offsets":)" +
         json_list({offset, offset + x.bytes()}) + R"(,"dtype":")" + tensor_dtype_name(x.dtype()) +
         R"(","shape":)" + json_list(x.shape()) + "}";
}

/// A JSON object, or nothing, with a record added for each array that has a missing-value code.
std::string with_missing_records(const std::string& metadata, std::span<const NamedArray> arrays) {
  std::string records;
  for (const auto& [name, x] : arrays) {
    if (!x.missing) continue;
    records += (records.empty() ? '{' : ',') + json_quoted(to_text(missing_label) + name) + ':' +
               json_quoted(missing_record(*x.missing));
  }
  if (records.empty()) return metadata;
  const size_t first_key = metadata.find('"');
  return records + (first_key == std::string::npos ? "}" : ',' + metadata.substr(first_key));
}

/// The arrays' places in their list, by rising key, and in their own order where that ties.
template <class Key>
std::vector<size_t> sorted_places(std::span<const NamedArray> arrays, const Key& key) {
  std::vector<size_t> places(arrays.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {},
                    [&](size_t each) { return std::pair(key(arrays[each].array), each); });
  return places;
}

/// Everything before the data, which has the arrays in the order of `layout`.
std::string header_of(std::span<const NamedArray> arrays, const std::vector<size_t>& layout,
                      const std::string& metadata, int64_t room) {
  std::vector<std::string> entries(arrays.size());
  for (int64_t offset = 0; const size_t each : layout) {
    entries[each] = header_entry(arrays[each], offset);
    offset += arrays[each].array.bytes();
  }
  const std::string object = with_missing_records(metadata, arrays);
  std::string header = object.empty() ? "{" : '{' + json_quoted(metadata_key) + ':' + object;
  for (const std::string& entry : entries) header += (header.size() > 1 ? "," : "") + entry;
  header += '}';
  constexpr int64_t preamble_bytes = sizeof(int64_t);
  const int64_t length =
      padded_header_bytes(preamble_bytes + std::ssize(header), room) - preamble_bytes;
  check_header_bytes(length, Status::invalid_argument);
  header.resize(length, ' ');
  return header.insert(0, reinterpret_cast<const char*>(&length), preamble_bytes);
}

class SafetensorsFile final : public FlatFile {
 public:
  SafetensorsFile(const std::string& path, LoadMode mode)
      : FlatFile(path, mode),
        header_(parsed([](Cursor& start) { return list_safetensors(start, spare_bytes()); })) {}

  std::vector<Member> list() override { return std::move(header_.members); }

  std::shared_ptr<const MetadataText> metadata() const override {
    return header_.metadata ? std::make_shared<MetadataText>(file, *header_.metadata) : nullptr;
  }

 private:
  SafetensorsHeader header_;
};

}  // namespace

std::unique_ptr<Container> open_safetensors(const std::string& path, const LoadOptions& options) {
  return std::make_unique<SafetensorsFile>(path, options.mode);
}

SafetensorsHeader list_safetensors(Cursor& file, int64_t spare_bytes) {
  const auto length = file.number<uint64_t>();
  check_header_bytes(length, Status::format_error);
  const Cursor text = file;
  file.skip(static_cast<int64_t>(length));
  HeaderReader reader;
  walk_json(text, static_cast<int64_t>(length), spare_bytes,
            [&](const JsonToken& token) { reader.take(token); });

  std::vector<Tensor>& tensors = reader.tensors;
  const auto& records = reader.missing_records;
  SafetensorsHeader header;
  if (reader.metadata) header.metadata = {*reader.metadata, !records.empty()};
  header.members.reserve(tensors.size());
  for (const Tensor& tensor : tensors)
    header.members.push_back(member_of(tensor, file.offset(), file.left()));
  check_coverage(tensors, file.left());
  for (size_t each = 0; each < tensors.size(); ++each) {
    Member& member = header.members[each];
    member.name = std::move(tensors[each].name);
    if (const auto record = records.find(member.name); record != records.end())
      set_missing(member, record->second);
  }
  return header;
}

void write_safetensors(const SaveRequest& request) {
  const std::span<const NamedArray> arrays = request.arrays;
  const std::optional<Metadata>& given = request.options.metadata;
  // With no gaps allowed, the widest elements go first, so that each array is aligned.
  const auto by_width = sorted_places(arrays, [](const Array& x) { return -x.item_bytes(); });
  const std::string header =
      header_of(arrays, by_width, given ? metadata_json(*given) : carried_metadata(arrays), 0);
  int64_t bytes = std::ssize(header);
  for (const NamedArray& each : arrays) bytes += each.array.bytes();
  request.write_file([&](AtomicFile& file) {
    file.expect_size(bytes);
    file.append(header);
    for (const size_t each : by_width)
      ElementStream(arrays[each].array, Order::row_major).append_to(file);
  });
}

std::string safetensors_header_in_place(std::span<const NamedArray> arrays, int64_t room) {
  const auto place = [](const Array& x) { return std::pair(x.data(), x.bytes()); };
  return header_of(arrays, sorted_places(arrays, place), carried_metadata(arrays), room);
}

}  // namespace lx::io

// A safetensors file is the length of its header, the header, and the data. The header is JSON:
// {"x": {"dtype": "F32", "shape": [3, 4], "data_offsets": [0, 48]}, "__metadata__": {...}}.
#include "io/safetensors.h"

#include <array>
#include <nlohmann/json.hpp>
#include <numeric>

#include "exec/progress.h"
#include "io/element_stream.h"

namespace lx::io {
namespace {

using nlohmann::json;

constexpr int64_t max_header_bytes = 100'000'000;
constexpr std::string_view metadata_key = "__metadata__";
/// In the order of DType.
constexpr std::array<std::string_view, 13> dtype_names{
    "BOOL", "I8", "I16", "I32", "I64", "U8", "U16", "U32", "U64", "F16", "BF16", "F32", "F64"};

struct Tensor {
  std::string name;
  std::optional<std::string> dtype = std::nullopt;
  std::optional<Dims> shape = std::nullopt;
  Dims offsets = {};
};

/// Takes the tensors as the parser meets them, since a tree of a header could be 50 times its size.
class HeaderReader final : public nlohmann::json_sax<json> {
 public:
  std::vector<Tensor> tensors;

  bool start_object(size_t /*elements*/) override { return enter(depth_ < in_tensor); }
  bool start_array(size_t /*elements*/) override {
    const bool is_list = depth_ == in_tensor && (field_ == "shape" || field_ == "data_offsets");
    if (is_list && !is_ignored())
      list_ = field_ == "shape" ? &tensors.back().shape.emplace() : &tensors.back().offsets;
    return enter(is_list);
  }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(std::string& text) override {
    if (depth_ == in_tensor) field_ = text;
    if (depth_ != in_header) return true;
    in_metadata_ = text == metadata_key;
    if (in_metadata_) return true;
    check_name(text, Status::format_error);
    check_member_count(tensors.size() + 1);
    tensors.push_back({text});
    poll();
    return true;
  }

  bool string(std::string& text) override {
    const bool is_dtype = depth_ == in_tensor && field_ == "dtype" && !in_metadata_;
    if (is_dtype) tensors.back().dtype = text;
    return expect(is_dtype);
  }

  bool number_unsigned(uint64_t value) override {
    const bool is_item = list_ && value <= INT64_MAX;
    if (is_item) {
      check_rank(list_->size() + 1);
      list_->push_back(static_cast<int64_t>(value));
    }
    return expect(is_item);
  }

  bool null() override { return expect(false); }
  bool boolean(bool /*value*/) override { return expect(false); }
  bool number_integer(int64_t /*negative*/) override { return expect(false); }
  bool number_float(double /*value*/, const std::string& /*text*/) override {
    return expect(false);
  }
  bool binary(binary_t& /*value*/) override { return expect(false); }

  bool parse_error(size_t position, const std::string& token,
                   const json::exception& /*error*/) override {
    fail(Status::format_error, "its header is not JSON at byte ", position, ": ", excerpt(token));
  }

 private:
  static constexpr int in_header = 1;
  static constexpr int in_tensor = 2;
  static constexpr int max_depth = 128;

  bool is_ignored() const {
    return in_metadata_ || (depth_ >= in_tensor && field_ != "dtype" && field_ != "shape" &&
                            field_ != "data_offsets");
  }

  bool expect(bool fits) const {
    if (fits || is_ignored()) return true;
    fail(Status::format_error, "tensor ", excerpt(tensors.back().name), " has a malformed ",
         depth_ == in_header ? "entry" : field_);
  }

  bool enter(bool fits) {
    expect(fits);
    if (++depth_ > max_depth)
      fail(Status::format_error, "its header is nested more than ", max_depth, " deep");
    return true;
  }

  bool leave() {
    --depth_;
    list_ = nullptr;
    return true;
  }

  int depth_ = 0;
  bool in_metadata_ = false;
  std::string field_;
  Dims* list_ = nullptr;
};

Member member_of(const Tensor& tensor, int64_t data_offset, int64_t data_bytes) {
  const std::string subject = "tensor " + excerpt(tensor.name);
  const Dims& offsets = tensor.offsets;
  if (!tensor.dtype || !tensor.shape || offsets.size() != 2 || offsets[0] > offsets[1])
    fail(Status::format_error, subject, " lacks a dtype, a shape or two rising data_offsets");
  if (offsets[1] > data_bytes) {
    fail(Status::format_error, "it is truncated: ", subject, " ends at byte ", offsets[1],
         " of the data, which has ", data_bytes);
  }
  const auto* known = std::ranges::find(dtype_names, *tensor.dtype);
  if (known == dtype_names.end()) {
    const char* kind = tensor.dtype->starts_with('C') ? "complex " : "";
    return {.name = tensor.name,
            .refusal =
                Error(Status::unsupported, subject + " has the " + kind + "dtype " +
                                               excerpt(*tensor.dtype) + ", which is unsupported")};
  }
  const StoredArray stored{.dtype = static_cast<DType>(known - dtype_names.begin()),
                           .shape = *tensor.shape,
                           .offset = data_offset + offsets[0]};
  if (stored.bytes() != offsets[1] - offsets[0]) {
    fail(Status::format_error, subject, " has data_offsets ", offsets, ", but shape ", stored.shape,
         " of ", stored.dtype, " takes ", stored.bytes(), " bytes");
  }
  return {tensor.name, stored};
}

/// The format allows no overlap and no gap, so that a file cannot be something else as well.
void check_coverage(std::vector<Tensor> tensors, int64_t data_bytes) {
  std::ranges::sort(tensors, {},
                    [](const Tensor& each) { return std::pair(each.offsets[0], each.offsets[1]); });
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
  if (bytes > max_header_bytes)
    fail(status, "its header has ", bytes, " bytes, and the limit is ", max_header_bytes);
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
  return json(member.name).dump() + R"(:{"data_offsets":)" +
         json_list({offset, offset + x.bytes()}) + R"(,"dtype":")" +
         to_text(dtype_names[static_cast<size_t>(x.dtype())]) + R"(","shape":)" +
         json_list(x.shape()) + "}";
}

}  // namespace

std::vector<Member> list_safetensors(Cursor& file) {
  const auto length = file.number<uint64_t>();
  check_header_bytes(length, Status::format_error);
  HeaderReader header;
  json::sax_parse(file.text(static_cast<int64_t>(length)), &header);
  std::vector<Member> members;
  members.reserve(header.tensors.size());
  for (const Tensor& tensor : header.tensors)
    members.push_back(member_of(tensor, file.offset(), file.left()));
  check_coverage(std::move(header.tensors), file.left());
  return members;
}

void write_safetensors(Replacement& file, std::span<const NamedArray> arrays) {
  // With no gaps allowed, the widest elements go first, so that each array is aligned.
  std::vector<size_t> by_width(arrays.size());
  std::iota(by_width.begin(), by_width.end(), 0);
  std::ranges::sort(by_width, {},
                    [&](size_t each) { return std::pair(-arrays[each].array.item_bytes(), each); });
  std::vector<std::string> entries(arrays.size());
  for (int64_t offset = 0; const size_t each : by_width) {
    entries[each] = header_entry(arrays[each], offset);
    offset += arrays[each].array.bytes();
  }

  std::string header = "{";
  for (const std::string& entry : entries) header += (header.size() > 1 ? "," : "") + entry;
  header += '}';
  constexpr int64_t preamble_bytes = sizeof(int64_t);
  constexpr int64_t data_alignment = 64;
  const int64_t length =
      round_up(preamble_bytes + std::ssize(header), data_alignment) - preamble_bytes;
  check_header_bytes(length, Status::invalid_argument);
  header.resize(length, ' ');
  file.append(std::as_bytes(std::span(&length, 1)));
  file.append(header);
  for (const size_t each : by_width)
    ElementStream(arrays[each].array, Order::row_major).append_to(file);
}

}  // namespace lx::io

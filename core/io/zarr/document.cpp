#include "io/zarr/document.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "io/chunked/conventions.h"
#include "runtime/once.h"
#include "runtime/progress.h"

namespace lx::io::zarr {
namespace {

constexpr int max_json_depth = 128;
constexpr int64_t max_kept_values = 10'000;

/// Python writes NaN and Infinity bare, which JSON does not allow. Runs of space are dropped too,
/// since the parser would copy them several times to report an error.
std::string as_strict_json(std::string_view text) {
  std::string strict;
  for (size_t at = 0; at < text.size();) {
    size_t end = at + 1;
    if (text[at] == '"') {
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      ++end;
    }
    const std::string_view rest = text.substr(at);
    constexpr std::array<std::string_view, 3> words{"NaN", "Infinity", "-Infinity"};
    const auto* word =
        std::ranges::find_if(words, [&](auto each) { return rest.starts_with(each); });
    if (word != words.end()) {
      strict.append("\"").append(*word).append("\"");
      end = at + word->size();
    } else if (std::string_view(" \t\r\n").find(text[at]) == std::string_view::npos) {
      strict += rest.substr(0, end - at);
    } else if (!strict.ends_with(' ')) {
      strict += ' ';
    }
    at = end;
  }
  return strict;
}

bool is_wanted_attribute(std::string_view key) {
  return key == "_ARRAY_DIMENSIONS" || std::ranges::count(value_attributes, key) > 0;
}

Json null_json() { return {}; }

/// Builds the tree, but not the values of keys that are not wanted.
class Pruner final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Pruner(const std::string& path, bool are_attributes)
      : path_(path), are_attributes_(are_attributes) {}

  bool start_object(size_t /*elements*/) override { return enter(Json::Kind::object); }
  bool start_array(size_t /*elements*/) override { return enter(Json::Kind::list); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool string(std::string& text) override {
    return take({.kind = Json::Kind::string, .text = std::move(text)});
  }
  bool number_unsigned(uint64_t value) override {
    return take({Json::Kind::number, Scalar(value)});
  }
  bool number_integer(int64_t value) override { return take({Json::Kind::number, Scalar(value)}); }
  bool number_float(double value, const std::string& /*text*/) override {
    return take({Json::Kind::number, Scalar(value)});
  }
  bool boolean(bool value) override { return take({Json::Kind::number, Scalar(value)}); }
  bool null() override { return take({}); }
  bool binary(binary_t& /*value*/) override { return take({}); }

  bool key(std::string& text) override {
    key_ = std::move(text);
    if (open_.size() == 1) is_in_attributes_ = key_ == "attributes";
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    fail(Status::format_error, "'", path_, "' is not JSON at ", excerpt(token));
  }

  Json tree;

 private:
  bool is_wanted() const {
    if (!open_.back()) return false;
    if (open_.size() == (are_attributes_ ? 1 : 2) && (are_attributes_ || is_in_attributes_))
      return is_wanted_attribute(key_);
    return open_.size() > 1 || key_ != "consolidated_metadata";
  }

  /// Null if it is left out.
  Json* added(Json value) {
    if (open_.empty()) return &(tree = std::move(value));
    if (!is_wanted()) return nullptr;
    if (++kept_ > max_kept_values)
      fail(Status::unsupported, "'", path_, "' describes it in more than ", max_kept_values,
           " values");
    value.key = key_;
    return &open_.back()->items.emplace_back(std::move(value));
  }

  bool take(Json value) {
    added(std::move(value));
    return true;
  }

  bool enter(Json::Kind kind) {
    if (std::ssize(open_) == max_json_depth)
      fail(Status::format_error, "'", path_, "' is nested more than ", max_json_depth, " deep");
    open_.push_back(added({kind}));
    return true;
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  const std::string& path_;
  bool are_attributes_;
  bool is_in_attributes_ = false;
  std::string key_;
  /// The objects and lists around the next value.
  std::vector<Json*> open_;
  int64_t kept_ = 0;
};

}  // namespace

const Json& Json::operator[](std::string_view name) const {
  const Json& none = once<null_json>();
  if (kind != Kind::object) return none;
  const auto latest_first = items | std::views::reverse;
  const auto found = std::ranges::find(latest_first, name, &Json::key);
  return found == latest_first.end() ? none : *found;
}

std::optional<int64_t> Json::count() const {
  const bool is_count = number && number->dtype() == DType::int64 && number->whole() >= 0;
  return is_count ? std::optional(static_cast<int64_t>(number->bits(DType::int64, "a count")))
                  : std::nullopt;
}

std::string to_text(const Json& value) {
  if (value.number) return to_text(*value.number);
  if (value.kind == Json::Kind::object) return "{...}";
  if (value.kind != Json::Kind::list) return value.is_null() ? "null" : value.text;
  std::string text;
  for (const Json& item : value.items) text += (text.empty() ? "" : ", ") + to_text(item);
  return '[' + text + ']';
}

Json read_document(const File& file, bool are_attributes) {
  const int64_t size = file.size();
  if (size > max_metadata_bytes) {
    fail(Status::unsupported, "'", file.path(), "' is larger than the limit of ",
         max_metadata_bytes, " bytes of metadata");
  }
  std::string text(size, '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  text = as_strict_json(text);
  poll();
  Pruner pruner(file.path(), are_attributes);
  nlohmann::json::sax_parse(text, &pruner);
  if (pruner.tree.kind != Json::Kind::object)
    fail(Status::format_error, "'", file.path(), "' is not a JSON object");
  return std::move(pruner.tree);
}

}  // namespace lx::io::zarr

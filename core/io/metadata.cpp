#include "io/metadata.h"

#include <map>
#include <optional>
#include <set>

#include "io/json.h"
#include "io/missing_record.h"
#include "runtime/aliases.h"
#include "runtime/progress.h"
#include "runtime/settings.h"

namespace lx::io {
namespace {

/// An entry takes some thirty times the bytes that a file needs for it.
constexpr int64_t max_entries = 1'000'000;

class AnnotatedStorage final : public Storage {
 public:
  AnnotatedStorage(const Array& x, std::shared_ptr<const MetadataText> text)
      : Storage(x.device()), metadata(std::move(text)), elements_(x) {
    file = x.storage().file;
    if (file) alias_.emplace(*this, *file);
  }

  void flush() const override { elements_.storage().flush(); }
  bool is_private() const override { return elements_.storage().is_private(); }
  int64_t owned_bytes() const override { return elements_.storage().owned_bytes(); }
  void before_use() const override { elements_.storage().before_use(); }
  void before_write() const override { elements_.storage().before_write(); }

  const std::shared_ptr<const MetadataText> metadata;

 private:
  Array elements_;
  std::optional<Alias> alias_;
};

Metadata agreed(const std::vector<std::string_view>& texts) {
  Metadata all;
  std::map<std::string, size_t> places;
  std::set<std::string> disputed;
  for (const std::string_view text : texts) {
    for (auto& [key, value] : parse_metadata(text)) {
      const auto [place, is_new] = places.try_emplace(key, all.size());
      if (is_new) {
        all.emplace_back(std::move(key), std::move(value));
      } else if (all[place->second].second != value) {
        disputed.insert(std::move(key));
      }
    }
  }
  std::erase_if(all, [&](const auto& entry) { return disputed.contains(entry.first); });
  return all;
}

}  // namespace

MetadataText::MetadataText(const File& file, MetadataPlace place)
    : records_missing(place.records_missing), text_(place.bytes.count), size_(place.bytes.count) {
  for (const Span chunk : Partition(place.bytes.count, settings().chunk_bytes)) {
    file.read(place.bytes.first + chunk.first,
              std::as_writable_bytes(std::span(&text_[chunk.first], chunk.count)));
    poll();
  }
}

Metadata parse_metadata(std::string_view json) {
  const auto read = [&](int64_t offset, std::span<std::byte> to) {
    json.copy(reinterpret_cast<char*>(to.data()), to.size(), offset);
  };
  Metadata metadata;
  std::map<std::string, size_t> places;
  size_t place = 0;
  // Where the latest key ends, unless its value has turned out to be a string.
  std::optional<int64_t> key_end;
  const auto keep_as_json = [&](int64_t next) {
    if (!key_end) return;
    const size_t first = json.find_first_not_of(": \t\r\n", *key_end);
    const size_t last = json.find_last_not_of(", \t\r\n", next - 1);
    metadata[place].second = json.substr(first, last + 1 - first);
  };
  const int64_t size = std::ssize(json);
  walk_json({read, size}, size, spare_bytes(), [&](const JsonToken& token) {
    using enum JsonToken::Kind;
    if (token.depth == 0 && token.kind == end) keep_as_json(token.end - 1);
    if (token.depth == 1 && token.kind == string) {
      metadata[place].second = token.text;
      key_end.reset();
    } else if (token.depth == 1 && token.kind == key) {
      keep_as_json(token.string_start);
      key_end = token.end;
      place = places.try_emplace(std::string(token.text), metadata.size()).first->second;
      if (std::ssize(places) > max_entries)
        fail(Status::unsupported, "the metadata has more keys than the limit of ", max_entries);
      if (place == metadata.size()) metadata.emplace_back(token.text, "");
    }
  });
  std::erase_if(metadata, [](const auto& entry) { return entry.first.starts_with(missing_label); });
  return metadata;
}

std::string metadata_json(const Metadata& metadata) {
  std::string json;
  std::set<std::string_view> keys;
  for (const auto& [key, value] : metadata) {
    if (!is_utf8(key) || !is_utf8(value))
      fail(Status::invalid_argument, "the metadata at key ", excerpt(key), " is not UTF-8 text");
    if (key.starts_with(missing_label)) {
      fail(Status::invalid_argument, "the metadata has the key ", excerpt(key),
           ", which is kept for a missing-value code; give the array that code instead");
    }
    if (!keys.insert(key).second)
      fail(Status::invalid_argument, "the metadata has the key ", excerpt(key), " twice");
    json += (json.empty() ? '{' : ',') + json_quoted(key) + ':' + json_quoted(value);
    poll();
  }
  return json.empty() ? json : json + '}';
}

Array with_metadata(const Array& x, std::shared_ptr<const MetadataText> metadata) {
  auto storage = std::make_shared<AnnotatedStorage>(x, std::move(metadata));
  return {std::move(storage), x.data(), x.dtype(), x.shape(), x.strides(), x.read_only()};
}

std::string carried_metadata(std::span<const NamedArray> arrays) {
  std::set<const MetadataText*> sources;
  std::set<std::string_view> seen;
  std::vector<std::string_view> texts;
  for (const NamedArray& each : arrays) {
    const auto* storage = dynamic_cast<const AnnotatedStorage*>(&each.array.storage());
    if (!storage || !sources.insert(storage->metadata.get()).second) continue;
    if (seen.insert(storage->metadata->json()).second) texts.push_back(storage->metadata->json());
  }
  const bool verbatim = texts.size() == 1 && !(*sources.begin())->records_missing;
  return verbatim ? std::string(texts[0]) : metadata_json(agreed(texts));
}

}  // namespace lx::io

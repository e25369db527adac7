// The values that file calls take and give, and their C forms.
#ifndef LONGAXIS_FILE_VALUES_HPP
#define LONGAXIS_FILE_VALUES_HPP

#include <longaxis/array.hpp>

namespace lx {
inline namespace v1 {

enum class LoadMode : lx_load_mode {
  copy = LX_LOAD_COPY,
  map = LX_LOAD_MAP,
  map_writable = LX_LOAD_MAP_WRITABLE
};

using Metadata = std::vector<std::pair<std::string, std::string>>;

struct Member {
  std::string name;
  Array array;
};

/// What a file says of one of its arrays. With a refusal, it has only its name besides.
struct MemberInfo {
  std::string name{};
  DType dtype{};
  Dims shape{};
  std::optional<Dims> chunks{};
  Missing missing{};
  std::optional<std::string> refusal{};
};

namespace detail {

/// Unlike std::string, it does not take two texts in braces for the ends of one.
struct Text : std::string {
  Text(const char* text) : std::string(text) {}
  Text(std::string text) : std::string(std::move(text)) {}
};

}  // namespace detail

using OptionalTexts = detail::OptionalList<std::vector<std::string>, detail::Text>;
using OptionalMetadata = detail::OptionalList<Metadata, Metadata::value_type>;

namespace detail {

/// Gives options their C forms, which are valid while it and the options live.
class CForms {
 public:
  const char* operator()(const std::string& text) {
    if (text.find('\0') != std::string::npos) throw InvalidArgument("a text holds a null byte");
    return text.c_str();
  }
  const char* operator()(const std::optional<std::string>& text) {
    return text ? (*this)(*text) : nullptr;
  }
  bool operator()(bool truth) { return truth; }
  lx_dim_t operator()(Integer number) { return number; }
  lx_dim_t operator()(std::optional<Integer> number) { return number.value_or(LX_NONE); }
  lx_dims operator()(const OptionalDims& dims) {
    return dims ? dims->to_c() : lx_dims_of(nullptr, LX_NONE);
  }
  lx_missing operator()(const Missing& missing) { return missing.to_c(); }
  lx_order operator()(Order order) { return static_cast<lx_order>(order); }
  lx_load_mode operator()(LoadMode mode) { return static_cast<lx_load_mode>(mode); }
  lx_dtype operator()(std::optional<DType> dtype) {
    return dtype ? static_cast<lx_dtype>(*dtype) : LX_NO_DTYPE;
  }
  lx_presence operator()(std::optional<bool> is_present) {
    return !is_present ? LX_DETECT : *is_present ? LX_PRESENT : LX_ABSENT;
  }

  lx_texts operator()(const OptionalTexts& texts) {
    if (!texts) return lx_texts_of(nullptr, LX_NONE);
    std::vector<const char*>& items = lists_.emplace_back();
    for (const std::string& text : *texts) items.push_back((*this)(text));
    return lx_texts_of(items.data(), static_cast<lx_dim_t>(items.size()));
  }

  lx_metadata operator()(const OptionalMetadata& metadata) {
    if (!metadata) return lx_carried_metadata();
    for (const auto& [key, value] : *metadata) entries_.push_back({(*this)(key), (*this)(value)});
    return {entries_.data(), static_cast<lx_dim_t>(entries_.size())};
  }

 private:
  std::vector<std::vector<const char*>> lists_;
  std::vector<lx_metadata_entry> entries_;
};

}  // namespace detail
}  // namespace v1
}  // namespace lx

#endif

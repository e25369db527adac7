#include "file_lists.h"

#include <cstring>
#include <memory>

#include "handles.h"
#include "values.h"

namespace lx::capi {
namespace {

/// Items, and after them the numbers and the texts that they point to.
template <class Item>
class ListBlock {
 public:
  ListBlock(size_t items, size_t numbers, size_t text_bytes)
      : block_(::operator new(items * sizeof(Item) + numbers * sizeof(lx_dim_t) + text_bytes)),
        numbers_(reinterpret_cast<lx_dim_t*>(begin() + items)),
        texts_(reinterpret_cast<char*>(numbers_ + numbers)) {}

  Item* begin() const { return static_cast<Item*>(block_.get()); }
  Item* release() { return static_cast<Item*>(block_.release()); }

  /// It takes one byte more than its size.
  const char* kept(const std::string& text) {
    return std::exchange(texts_, stpcpy(texts_, text.c_str()) + 1);
  }
  lx_dims kept(const std::optional<Dims>& dims) {
    if (!dims) return lx_dims_of(nullptr, LX_NONE);
    return {std::exchange(numbers_, std::ranges::copy(*dims, numbers_).out), dims->size()};
  }

 private:
  std::unique_ptr<void, decltype([](void* block) { ::operator delete(block); })> block_;
  lx_dim_t* numbers_;
  char* texts_;
};

bool has_null(const std::string& text) { return text.find('\0') != std::string::npos; }

}  // namespace

lx_member* new_members(const std::vector<io::NamedArray>& arrays) {
  size_t bytes = 0;
  for (const io::NamedArray& each : arrays) bytes += each.name.size() + 1;
  ListBlock<lx_member> list(arrays.size(), 0, bytes);
  lx_member* next = list.begin();
  try {
    for (const auto& [name, x] : arrays) {
      *next = {list.kept(name), new_handle(x)};
      ++next;
    }
  } catch (...) {
    for (const lx_member& made : std::span(list.begin(), next)) release(made.array);
    throw;
  }
  return list.release();
}

lx_member_info* new_member_infos(const std::vector<io::Member>& members) {
  size_t numbers = 0;
  size_t bytes = 0;
  for (const io::Member& each : members) {
    numbers += each.stored.shape.size() + (each.chunk_shape ? each.chunk_shape->size() : 0);
    bytes += each.name.size() + 1 + (each.refusal ? std::strlen(each.refusal->what()) + 1 : 0);
  }
  ListBlock<lx_member_info> list(members.size(), numbers, bytes);
  const lx_dims none = lx_dims_of(nullptr, LX_NONE);
  for (lx_member_info* next = list.begin(); const io::Member& each : members) {
    const char* name = list.kept(each.name);
    const io::StoredArray& stored = each.stored;
    if (each.refusal) {
      const char* refusal = list.kept(std::string(each.refusal->what()));
      *next++ = {name, LX_NO_DTYPE, none, none, lx_no_missing(), refusal};
    } else {
      *next++ = {name,
                 static_cast<lx_dtype>(stored.dtype),
                 list.kept(stored.shape),
                 list.kept(each.chunk_shape),
                 from_missing(stored.missing),
                 nullptr};
    }
  }
  return list.release();
}

lx_metadata new_metadata(const io::Metadata& metadata) {
  size_t bytes = 0;
  for (const auto& [key, value] : metadata) {
    if (has_null(key) || has_null(value))
      fail(Status::unsupported, "the metadata at key ", io::excerpt(key), " holds a null byte");
    bytes += key.size() + value.size() + 2;
  }
  ListBlock<lx_metadata_entry> list(metadata.size(), 0, bytes);
  for (lx_metadata_entry* next = list.begin(); const auto& [key, value] : metadata)
    *next++ = {list.kept(key), list.kept(value)};
  return {list.release(), std::ssize(metadata)};
}

lx_texts new_texts(const io::Labels& texts) {
  size_t bytes = 0;
  for (const std::string& text : texts) bytes += text.size() + 1;
  ListBlock<const char*> list(texts.size(), 0, bytes);
  for (const char** next = list.begin(); const std::string& text : texts) *next++ = list.kept(text);
  return {list.release(), std::ssize(texts)};
}

}  // namespace lx::capi

void lx_free_members(lx_member* members) { ::operator delete(members); }

void lx_free_member_infos(lx_member_info* infos) { ::operator delete(infos); }

void lx_free_metadata(lx_metadata metadata) {
  ::operator delete(const_cast<lx_metadata_entry*>(metadata.items));
}

void lx_free_texts(lx_texts texts) {
  ::operator delete(static_cast<void*>(const_cast<const char**>(texts.items)));
}

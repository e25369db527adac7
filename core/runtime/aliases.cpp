#include "runtime/aliases.h"

#include "runtime/shared.h"

namespace lx {
namespace {

struct Mappings {
  Alias::Table by_file;
};

}  // namespace

Alias::Alias(const Storage& mapping, const MappedFile& file)
    : entry_(Shared<Mappings>()->by_file.emplace(std::pair(file.disk, file.inode), &mapping)) {}

Alias::~Alias() { Shared<Mappings>()->by_file.erase(entry_); }

void for_each_alias(const Storage& storage, FunctionRef<void(const Storage&)> visit) {
  visit(storage);
  if (!storage.file) return;
  const Shared<Mappings> mappings;
  const auto [first, last] =
      mappings->by_file.equal_range({storage.file->disk, storage.file->inode});
  for (auto entry = first; entry != last; ++entry) {
    if (entry->second != &storage) visit(*entry->second);
  }
}

}  // namespace lx

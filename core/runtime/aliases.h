// The mappings that this process has of one file are separate storages of the same bytes.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "array/storage.h"
#include "runtime/function_ref.h"

namespace lx {

/// For its lifetime, makes a mapping known to the others of its file.
class Alias {
 public:
  using Table = std::multimap<std::pair<uint64_t, uint64_t>, const Storage*>;

  Alias(const Storage& mapping, const MappedFile& file);
  Alias(const Alias&) = delete;
  Alias& operator=(const Alias&) = delete;
  ~Alias();

 private:
  Table::iterator entry_;
};

/// Visits `storage`, and under a lock every other mapping of its file, if it has one.
void for_each_alias(const Storage& storage, FunctionRef<void(const Storage&)> visit);

}  // namespace lx

// A file whose arrays each lie side by side in it, and so are mapped as they are.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/container.h"
#include "io/cursor.h"
#include "runtime/mapping.h"

namespace lx::io {

class FlatFile : public Container {
 public:
  FlatFile(const std::string& path, LoadMode mode);

  std::string obstacle_to_mapping(const Member& member) const override;
  Array map(const Member& member) override;
  Array read(const Member& member) override;

  const File file;

 protected:
  /// Gives what `parse(Cursor&)` does, from the start of the file.
  template <class Parse>
  auto parsed(const Parse& parse) const {
    const auto read = [&](int64_t offset, std::span<std::byte> to) { file.read(offset, to); };
    Cursor cursor(read, file.size());
    return parse(cursor);
  }

 private:
  bool is_writable_;
  /// One for all members, since a process may have only so many.
  std::shared_ptr<Mapping> mapping_;
};

}  // namespace lx::io

#include "io/flat_file.h"

#include <fcntl.h>

#include "io/byte_order.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"
#include "source/settling.h"

namespace lx::io {

FlatFile::FlatFile(const std::string& path, LoadMode mode)
    : file(path, mode == LoadMode::map_writable ? O_RDWR : O_RDONLY),
      is_writable_(mode == LoadMode::map_writable) {}

std::string FlatFile::obstacle_to_mapping(const Member& member) const {
  return member.stored.big_endian ? "it is big-endian" : "";
}

Array FlatFile::map(const Member& member) {
  const StoredArray& stored = member.stored;
  if (!mapping_) {
    mapping_ = std::make_shared<Mapping>(
        file, is_writable_ ? Mapping::Access::write : Mapping::Access::read);
    if (is_writable_) before_writing_file(*mapping_);
  }
  if (is_writable_) file.reserve(stored.offset, stored.bytes());
  return stored.view(mapping_, !is_writable_);
}

Array FlatFile::read(const Member& member) {
  const StoredArray& stored = member.stored;
  Array x = allocate_for(member, axis_order(stored.shape.size(), stored.order));
  const Partition parts(x.bytes(), settings().chunk_bytes);
  Team::for_work(x.bytes(), 1).run(parts.count(), [&](int64_t index, int64_t /*worker*/) {
    const Span part = parts[index];
    const std::span bytes(x.data() + part.first, part.count);
    file.read(stored.offset + part.first, bytes);
    if (stored.big_endian) swap_bytes(bytes, stored.dtype);
    checkpoint(part.count / x.item_bytes());
  });
  return x;
}

}  // namespace lx::io

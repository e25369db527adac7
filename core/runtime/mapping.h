#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "array/storage.h"
#include "runtime/aliases.h"
#include "runtime/file.h"
#include "runtime/write_claim.h"

namespace lx {

struct Unmap {
  int64_t bytes;
  void operator()(std::byte* start) const;
};
using Pages = std::unique_ptr<std::byte, Unmap>;

/// The start of a file, with mmap's own arguments.
Pages map_pages(const File& file, int64_t bytes, int protection, int flags);

/// A whole file in memory. It outlives the File.
///
/// The kernel reads ahead of a walk in storage order and writes behind it. Advice to do so, or to
/// expect a sequence, only makes it use smaller pages, and is slower.
class Mapping : public Storage {
 public:
  enum class Access : uint8_t {
    read,
    write,
    fill,     // the file is new, and will be written throughout
    scratch,  // the same, but nothing in it is meant to last
  };

  Mapping(const File& file, Access access);

  std::byte* data() const { return pages_.get(); }
  int64_t bytes() const { return pages_.get_deleter().bytes; }
  void flush() const override;

 private:
  Pages pages_;
  std::optional<Alias> alias_;
  /// Only if writes to it are meant to last.
  std::optional<WriteClaim> written_;
  /// The system reports a lost write only once, so a second flush would seem to succeed.
  mutable std::atomic<int> write_error_ = 0;
};

}  // namespace lx

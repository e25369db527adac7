// libzip, with our files, our errors and cancellation.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/atomic_file.h"
#include "runtime/file.h"
#include "runtime/function_ref.h"

namespace lx::io {

class ZipReader {
 public:
  explicit ZipReader(const File& file);
  ~ZipReader();

  int64_t entries() const;
  std::string name(int64_t entry) const;
  /// What the entry inflates to. Refuses a size that its packed bytes could not give.
  int64_t size(int64_t entry) const;
  /// Whether its bytes lie in the file as they are, and if so where.
  bool is_stored(int64_t entry) const;
  int64_t data_offset(int64_t entry);

  /// Goes back to an entry's first byte.
  void open(int64_t entry);
  void read(std::span<std::byte> to);
  /// Refuses an entry that has more bytes, or the wrong checksum.
  void expect_end();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ZipEntry {
  std::string name;
  int64_t size;
};

/// Refuses entries that ZipReader could not list.
void check_zip_directory(std::span<const ZipEntry> entries);

/// `next(entry)` gives more of an entry's bytes. Entries are asked for in order, each to its end.
void write_zip(AtomicFile& file, std::span<const ZipEntry> entries, bool deflate,
               FunctionRef<std::span<const std::byte>(int64_t)> next);

}  // namespace lx::io

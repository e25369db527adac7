#pragma once

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "runtime/file.h"
#include "runtime/scratch.h"

namespace lx::io::text {

inline constexpr std::string_view gzip_magic = "\x1f\x8b";

/// Inflates the members of a file one after another, and checks the sum of each.
class GzipReader {
 public:
  explicit GzipReader(const File& file);

  /// Gives how many bytes it has filled, which is less than all only at the end.
  int64_t read(std::span<char> to);
  /// How far it has come in the file.
  int64_t position() const { return fetched_ - state_[0].avail_in; }

 private:
  bool start_member();
  void fetch();

  const File& file_;
  int64_t file_bytes_;
  int64_t fetched_ = 0;
  bool is_in_member_ = false;
  Buffer<uint8_t> input_;
  Buffer<inflate_state> state_{1};
};

/// Makes each text a member of its own, so that threads can share a file.
class GzipCompressor {
 public:
  GzipCompressor();

  static int64_t bound(int64_t text_bytes);
  /// `to` has room for the bound.
  std::string_view compress(std::string_view text, char* to) const;

 private:
  std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_;
  HeapCharge charge_;
};

}  // namespace lx::io::text

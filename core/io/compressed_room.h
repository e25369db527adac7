#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "io/members.h"
#include "runtime/function_ref.h"

namespace lx::io {

/// The size of a compressed file is known only at the end, so this refuses at once only arrays that
/// are far too large for the disk's `room`, to judge by the `compressed_size` of some samples.
void check_compressed_room(const std::string& path, std::span<const NamedArray> arrays,
                           int64_t room,
                           FunctionRef<int64_t(std::span<const std::byte>)> compressed_size);

/// Keeps such a file from filling the disk.
class SpaceLimit {
 public:
  explicit SpaceLimit(int64_t room = INT64_MAX) : most_bytes_(room / 10 * 9) {}
  /// Before a write that makes it so large.
  void check(const std::string& path, int64_t bytes) const;

 private:
  int64_t most_bytes_;
};

}  // namespace lx::io

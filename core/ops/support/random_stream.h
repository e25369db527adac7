// Where random operators get their bits: from a seed, or else from the process-wide stream.
#pragma once

#include <cstdint>
#include <optional>

#include "array/scalar.h"
#include "math/generator.h"

namespace lx::ops {

void seed_shared_stream(uint64_t seed);

/// The arguments `seed` and `offset`, checked.
class Seeding {
 public:
  Seeding(const std::optional<Scalar>& seed, int64_t offset);

  /// Without a seed, this is the next `count` positions of the shared stream, which no other call
  /// will get. So it comes after every check, or a refused call would advance that.
  RandomStream take(int64_t count) const;

 private:
  std::optional<RandomStream> given_;
};

}  // namespace lx::ops

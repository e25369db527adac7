#include "ops/support/random_stream.h"

#include <unistd.h>

#include "array/error.h"
#include "runtime/shared.h"

namespace lx::ops {
namespace {

struct SharedStream {
  std::optional<RandomStream> next;
  void after_fork_in_child() { next.reset(); }
};

uint64_t entropy() {
  uint64_t seed = 0;
  if (getentropy(&seed, sizeof seed) != 0)
    fail(Status::io_error, "the system gave no entropy; pass a seed");
  return seed;
}

}  // namespace

void seed_shared_stream(uint64_t seed) { Shared<SharedStream>()->next = {seed, 0}; }

Seeding::Seeding(const std::optional<Scalar>& seed, int64_t offset) {
  if (offset < 0 || (offset > 0 && !seed)) {
    fail(Status::invalid_argument, "offset is ", offset, ", but must be 0",
         seed ? " or more" : " without a seed");
  }
  if (!seed) return;
  const uint64_t bits = seed->bits(seed->real() < 0 ? DType::int64 : DType::uint64, "seed");
  given_ = {bits, static_cast<uint64_t>(offset)};
}

RandomStream Seeding::take(int64_t count) const {
  if (given_) return *given_;
  const Shared<SharedStream> stream;
  const std::optional<RandomStream> next = stream->next;
  const RandomStream taken = next ? *next : RandomStream{entropy(), 0};
  stream->next = {taken.seed, taken.offset + count};
  return taken;
}

}  // namespace lx::ops

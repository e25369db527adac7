#include "ops/random_stream.h"

#include <unistd.h>

#include <optional>

#include "array/error.h"
#include "exec/shared.h"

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

RandomStream take_from_shared_stream(int64_t count) {
  const Shared<SharedStream> stream;
  const std::optional<RandomStream> next = stream->next;
  const RandomStream taken = next ? *next : RandomStream{entropy(), 0};
  stream->next = {taken.seed, taken.offset + count};
  return taken;
}

}  // namespace lx::ops

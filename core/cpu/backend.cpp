#include "cpu/backend.h"

namespace lx::cpu {

const Backend& backend() {
  static constexpr CpuBackend only;
  return only;
}

Backend::Memory CpuBackend::allocate(int64_t bytes, Contents contents) const {
  auto storage = std::make_shared<StorageOf<Allocation>>(Device{}, bytes, contents);
  std::byte* data = storage->owner.data();
  return {std::move(storage), data};
}

}  // namespace lx::cpu

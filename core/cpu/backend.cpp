#include "cpu/backend.h"

#include "exec/devices.h"

namespace lx::cpu {

const Backend& backend() {
  static constexpr CpuBackend only;
  return only;
}

DeviceFacts CpuBackend::describe() const {
  return {"cpu", memory_limit(), std::max<int64_t>(spare_bytes(), 0)};
}

void CpuBackend::precede(void* other_stream) const {
  if (other_stream)
    fail(Status::invalid_argument, "stream is not null, but the CPU has no streams");
}

Backend::Memory CpuBackend::allocate(int64_t bytes, Contents contents) const {
  auto storage = std::make_shared<StorageOf<Allocation>>(Device{}, bytes, contents);
  storage->file = storage->owner.file();
  std::byte* data = storage->owner.data();
  return {std::move(storage), data};
}

}  // namespace lx::cpu

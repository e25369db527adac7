#include "cpu/backend.h"

#include "backend/devices.h"
#include "cpu/chunkwise/backend.h"

namespace lx::cpu {
namespace {

class HostStorage final : public Storage {
 public:
  explicit HostStorage(Allocation block) : Storage(Device{}), block_(std::move(block)) {}

  bool is_private() const override { return true; }
  int64_t owned_bytes() const override { return block_.bytes(); }

 private:
  Allocation block_;
  HeapCharge charge_{sizeof(HostStorage) + sizeof(std::shared_ptr<Storage>)};
};

}  // namespace

const Backend& backend() {
  static constexpr ChunkwiseBackend only;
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
  Allocation block(bytes, contents);
  std::byte* data = block.data();
  if (block.spilled()) return {block.spilled(), data};
  return {std::make_shared<HostStorage>(std::move(block)), data};
}

}  // namespace lx::cpu

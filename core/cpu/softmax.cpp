#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::softmax(const Lines&, bool, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for softmax");
}

}  // namespace lx::cpu

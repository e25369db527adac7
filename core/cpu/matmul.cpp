#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::matmul(const Lines&, const Lines&, const Array&) const {
  fail(Status::unsupported, "there is no kernel for matmul");
}

}  // namespace lx::cpu

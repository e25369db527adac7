#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::histogram(const Array&, const Bins&, const Array*, const Array&) const {
  fail(Status::unsupported, "there is no kernel for histogram");
}

}  // namespace lx::cpu

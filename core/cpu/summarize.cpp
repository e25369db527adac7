#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::summarize(const Statistic&, const Lines&, Missing, const Array&) const {
  fail(Status::unsupported, "there is no kernel for summarize");
}

}  // namespace lx::cpu

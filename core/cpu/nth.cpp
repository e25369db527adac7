#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::nth(const Lines&, const Ranking&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for nth");
}

}  // namespace lx::cpu

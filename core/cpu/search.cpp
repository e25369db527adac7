#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::search(const Lines&, const Lines&, bool, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for search");
}

}  // namespace lx::cpu

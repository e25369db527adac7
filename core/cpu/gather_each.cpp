#include "cpu/backend.h"

namespace lx::cpu {

void CpuBackend::gather_each(const Lines&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for gather_each");
}

void CpuBackend::scatter_each(ScatterOp, const Lines&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for scatter_each");
}

}  // namespace lx::cpu

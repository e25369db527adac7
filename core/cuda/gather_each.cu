#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::gather_each(const Lines&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for gather_each");
}

void CudaBackend::scatter_each(ScatterOp, const Lines&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for scatter_each");
}

}  // namespace lx::cuda

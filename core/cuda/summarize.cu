#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::summarize(const Statistic&, const Lines&, Missing, const Array&) const {
  fail(Status::unsupported, "there is no kernel for summarize");
}

}  // namespace lx::cuda

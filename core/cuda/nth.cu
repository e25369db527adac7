#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::nth(const Lines&, const Ranking&, const Lines&, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for nth");
}

}  // namespace lx::cuda

#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::search(const Lines&, const Lines&, bool, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for search");
}

}  // namespace lx::cuda

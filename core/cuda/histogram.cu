#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::histogram(const Array&, const Bins&, const Array*, const Array&) const {
  fail(Status::unsupported, "there is no kernel for histogram");
}

}  // namespace lx::cuda

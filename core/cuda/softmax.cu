#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::softmax(const Lines&, bool, const Lines&) const {
  fail(Status::unsupported, "there is no kernel for softmax");
}

}  // namespace lx::cuda

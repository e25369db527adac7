#include "cuda/backend.h"

namespace lx::cuda {

void CudaBackend::matmul(const Lines&, const Lines&, const Array&) const {
  fail(Status::unsupported, "there is no kernel for matmul");
}

}  // namespace lx::cuda

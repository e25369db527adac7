// What OpenBLAS gets from us in place of its own runtime, and of Fortran's. Its own allocator
// retries a failed mapping for ever and has no lock, its check of arguments prints, and it takes a
// processor that is newer than itself for the oldest that it knows.
//
// The linker prefers these definitions to those in the archive, and sends the archive's calls of
// NAME to __wrap_NAME (cmake/lapack.cmake).
#include "lapack/openblas.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace lx::lapack {
namespace {

Host the_host;

const char* kernel_family([[maybe_unused]] std::string_view simd) {
#ifdef __x86_64__
  if (simd == "avx512") return "SkylakeX";
  return simd == "avx2" ? "Haswell" : "Prescott";
#else
  return "armv8";
#endif
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)
extern "C" {

void* gotoblas = nullptr;
void gotoblas_dynamic_init();

/// No routine holds a buffer while it calls another that takes one.
void* blas_memory_alloc(int /*position*/) { return the_host.buffer(); }
void blas_memory_free(void* /*buffer*/) {}

/// Kernels for small products take at most 8 MB, and do not check that they got it.
void* __wrap_malloc(size_t /*bytes*/) { return the_host.buffer(); }
void __wrap_free(void* /*block*/) {}

const char* __wrap_getenv(const char* name) {
  return std::string_view(name) == "OPENBLAS_CORETYPE" ? kernel_family(the_host.simd) : nullptr;
}

/// The routine goes on to return the same complaint as its status.
void xerbla_() {}

/// The other families of kernels are never chosen. These stand-ins keep their 20 MB out.
#ifdef __x86_64__
char gotoblas_ATOM, gotoblas_BARCELONA, gotoblas_BOBCAT, gotoblas_BULLDOZER, gotoblas_COOPERLAKE,
    gotoblas_CORE2, gotoblas_DUNNINGTON, gotoblas_EXCAVATOR, gotoblas_NANO, gotoblas_NEHALEM,
    gotoblas_OPTERON, gotoblas_OPTERON_SSE3, gotoblas_PENRYN, gotoblas_PILEDRIVER,
    gotoblas_SANDYBRIDGE, gotoblas_SAPPHIRERAPIDS, gotoblas_STEAMROLLER, gotoblas_ZEN;
#else
char gotoblas_CORTEXA53, gotoblas_CORTEXA55, gotoblas_CORTEXA57, gotoblas_CORTEXA72,
    gotoblas_CORTEXA73, gotoblas_EMAG8180, gotoblas_FALKOR, gotoblas_NEOVERSEN1,
    gotoblas_NEOVERSEN2, gotoblas_NEOVERSEV1, gotoblas_THUNDERX, gotoblas_THUNDERX2T99,
    gotoblas_THUNDERX3T110, gotoblas_TSV110;
#endif

void _gfortran_concat_string(size_t length, char* joined, size_t first_length, const char* first,
                             size_t second_length, const char* second) {
  for (size_t i = 0; i < length; ++i) {
    const size_t later = i - first_length;
    joined[i] = i < first_length ? first[i] : later < second_length ? second[later] : ' ';
  }
}

double _gfortran_pow_r8_i8(double base, int64_t exponent) {
  return std::pow(base, static_cast<double>(exponent));
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,misc-use-internal-linkage)

void start_openblas(const Host& library) {
  the_host = library;
  gotoblas_dynamic_init();
}

const Host& host() { return the_host; }

}  // namespace lx::lapack

// Calls of Fortran routines, which take each argument by address, and then the length of each
// string.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace lx::lapack {

using Fortran = void(...);

inline const int64_t* by_address(const std::same_as<int64_t> auto& number) { return &number; }
inline const double* by_address(const std::same_as<double> auto& number) { return &number; }
inline const char* by_address(const std::same_as<char> auto& letter) { return &letter; }
template <class T>
T* by_address(T* elements) {
  return elements;
}

/// Each string is one letter, and no Fortran routine here takes more than two.
template <class... Arguments>
void call(Fortran* routine, const Arguments&... arguments) {
  routine(by_address(arguments)..., size_t{1}, size_t{1});
}

}  // namespace lx::lapack

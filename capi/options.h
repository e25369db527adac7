// Reads a struct of optional arguments that may be older or newer than this library.
#pragma once

#include <cstring>

#include "array/error.h"

namespace lx::capi {

/// The defaults, with the fields that the caller's version of the struct has in their place.
template <class Options>
Options over_defaults(const Options* given, Options defaults) {
  if (!given) return defaults;
  size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size < sizeof size) {
    fail(Status::invalid_argument, "options has size ", size,
         "; start from the call's defaults function");
  }
  if (size > defaults.struct_size) {
    fail(Status::unsupported, "options has size ", size, ", but this version knows only ",
         defaults.struct_size, " bytes of it");
  }
  std::memcpy(&defaults, given, size);
  return defaults;
}

}  // namespace lx::capi

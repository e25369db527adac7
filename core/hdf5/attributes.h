#pragma once

#include <optional>

#include "hdf5/library.h"

namespace lx::io::hdf5 {

/// It is empty unless it is one string or a few numbers.
std::optional<Attribute> attribute_of(hid_t dataset, const char* name);

}  // namespace lx::io::hdf5

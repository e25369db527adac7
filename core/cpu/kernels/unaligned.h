#pragma once

#include <cstddef>
#include <cstring>

namespace lx::cpu {

template <class T>
T load_unaligned(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store_unaligned(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

}  // namespace lx::cpu

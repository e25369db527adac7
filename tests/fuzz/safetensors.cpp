#include "io/safetensors.h"

#include "fuzz.h"

using namespace lx::io;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzz(data, size, [](Cursor& file) {
    const auto start = Cursor(file).text(9);
    return starts_like_safetensors(start) ? list_safetensors(file, 0).members
                                          : std::vector<Member>{};
  });
}

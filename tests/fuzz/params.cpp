#include "io/params.h"

#include "fuzz.h"

using namespace lx::io;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzz(data, size, [](Cursor& file) { return list_params(file); });
}

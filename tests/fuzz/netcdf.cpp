#include "files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0 || data[0] != 'C') return -1;  // the other formats have fuzzers of their own
  check_members(written("x.nc", {data, size}));
  return 0;
}

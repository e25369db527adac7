#include "files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  write_each({"zarr.json", ".zarray", ".zattrs", "c.0.0", "c.1.0", "0.0"}, {data, size});
  check_members(path_of(""));
  return 0;
}

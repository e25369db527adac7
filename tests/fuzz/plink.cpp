#include "files.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  write_each({"x.bed", "x.fam", "x.bim"}, {data, size});
  const std::string path = path_of("x.bed");
  if (size == 0 || data[0] != 0x6c) return -1;  // the other formats have fuzzers of their own
  check_members(path);
  for (const lx_dim_t axis : {0, 1}) {
    lx_texts ids{};
    if (succeeds(lx_load_labels(path.c_str(), axis, nullptr, &ids))) lx_free_texts(ids);
  }
  return 0;
}

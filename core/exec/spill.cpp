#include "exec/spill.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>

#include "exec/settings.h"
#include "exec/shared.h"

namespace lx {
namespace {

struct Choice {
  std::optional<std::string> folder;
};

int open_unnamed(const std::string& folder) {
  std::string name;
  const int descriptor = checked("make a file in", folder, [&] {
    name = folder + "/.longaxis-XXXXXX";
    return mkostemp(name.data(), O_CLOEXEC);
  });
  unlink(name.c_str());
  return descriptor;
}

}  // namespace

void set_spill_directory(const std::string& path) {
  std::string folder;
  if (!path.empty()) {
    close(open_unnamed(path));
    folder = std::filesystem::absolute(path);
  }
  Shared<Choice>()->folder = folder;
}

std::unique_ptr<Mapping> spill(int64_t bytes) {
  const std::string& by_default = settings().spill_directory;
  const std::string folder = Shared<Choice>()->folder.value_or(by_default);
  if (folder.empty()) return nullptr;
  const File file(open_unnamed(folder), folder);
  file.reserve(0, bytes);
  return std::make_unique<Mapping>(file, Mapping::Access::fill);
}

}  // namespace lx

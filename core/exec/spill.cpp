#include "exec/spill.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>

#include "exec/settings.h"
#include "exec/shared.h"

namespace lx {
namespace {

std::atomic<int64_t> spilled = 0;

struct Choice {
  std::optional<std::string> folder;
};

class Spill final : public Mapping {
 public:
  explicit Spill(const File& source);
  ~Spill() override;

  /// In a forked child, makes each page that it writes a copy.
  void make_private() {
    if (twin_ && mprotect(twin_.get(), bytes(), PROT_READ | PROT_WRITE) == 0)
      mremap(twin_.release(), bytes(), bytes(), MREMAP_MAYMOVE | MREMAP_FIXED, data());
  }

 private:
  /// An unused private mapping of the file, which costs less to keep than its descriptor.
  Pages twin_;
};

struct Spills {
  std::set<Spill*> all;

  void after_fork_in_child() const {
    for (Spill* each : all) each->make_private();
  }
};

Spill::Spill(const File& source)
    : Mapping(source, Access::scratch),
      twin_(map_pages(source, bytes(), PROT_NONE, MAP_PRIVATE | MAP_NORESERVE)) {
  // Linux allows a process 65,530 mappings, and the host needs its share.
  constexpr size_t most_spills = 10'000;
  const Shared<Spills> spills;
  if (spills->all.size() == most_spills)
    fail(Status::out_of_memory, "the limit of ", most_spills, " spilled arrays is reached");
  spills->all.insert(this);
  spilled += bytes();
}

Spill::~Spill() {
  Shared<Spills>()->all.erase(this);
  spilled -= bytes();
}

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

std::string spill_directory() {
  const std::string& by_default = settings().spill_directory;
  return Shared<Choice>()->folder.value_or(by_default);
}

void set_spill_directory(const std::string& path) {
  std::string folder;
  if (!path.empty()) {
    close(open_unnamed(path));
    folder = std::filesystem::absolute(path);
  }
  Shared<Choice>()->folder = folder;
}

std::unique_ptr<Mapping> spill(int64_t bytes) {
  const std::string folder = spill_directory();
  if (folder.empty()) return nullptr;
  const File file(open_unnamed(folder), folder);
  file.reserve(0, bytes);
  return std::make_unique<Spill>(file);
}

int64_t spilled_bytes() { return spilled; }

}  // namespace lx

#include "runtime/spill.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>

#include "array/integers.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/shared.h"

namespace lx {
namespace {

std::atomic<int64_t> spilled = 0;

struct Choice {
  std::optional<std::string> folder;
};

/// The bytes of whole pages that hold a block. One that no disk could hold need not be exact.
int64_t in_pages(int64_t bytes) {
  return round_up(std::min(bytes, INT64_MAX / 2), sysconf(_SC_PAGESIZE));
}

/// A forked child keeps its own writes to itself, but shares the pages that it has not written. So
/// the file ends with a count of the calls that wrote to it, from which the child can tell.
class Spill final : public Mapping, public std::enable_shared_from_this<Spill> {
 public:
  using WriteCount = std::atomic<int64_t>;

  Spill(const File& source, int64_t block_bytes);
  ~Spill() override;

  bool is_private() const override { return !is_inherited_; }
  int64_t owned_bytes() const override { return block_bytes_; }

  void before_use() const override {
    if (!is_inherited_) return;
    check_unchanged();
    Call::current().watch_input(this, [spill = shared_from_this()] { spill->check_unchanged(); });
  }

  void before_write() const override {
    if (!is_inherited_) {
      ++writes_to_file();
      ++known_writes_;
    } else if (twin_) {
      fail(Status::out_of_memory, "the system refused this child its own copy of a spilled array");
    }
  }

  /// Makes each page that the child writes a copy.
  void after_fork_in_child() {
    is_inherited_ = true;
    const int64_t length = in_pages(block_bytes_);
    if (twin_ && mprotect(twin_.get(), length, PROT_READ | PROT_WRITE) == 0)
      mremap(twin_.release(), length, length, MREMAP_MAYMOVE | MREMAP_FIXED, data());
  }

 private:
  WriteCount& writes_to_file() const {
    return *reinterpret_cast<WriteCount*>(data() + in_pages(block_bytes_));
  }

  void check_unchanged() const {
    if (writes_to_file() == known_writes_) return;
    fail(Status::invalid_argument, "the parent process has written to a spilled array since the ",
         "fork, so its elements are lost to this child; let the parent write to a copy");
  }

  int64_t block_bytes_;
  /// An unused private mapping of the block, which costs less to keep than a descriptor.
  Pages twin_;
  bool is_inherited_ = false;
  mutable WriteCount known_writes_ = 0;
};

struct Spills {
  std::set<Spill*> all;

  void after_fork_in_child() const {
    for (Spill* each : all) each->after_fork_in_child();
  }
};

Spill::Spill(const File& source, int64_t block_bytes)
    : Mapping(source, Access::scratch),
      block_bytes_(block_bytes),
      twin_(map_pages(source, in_pages(block_bytes), PROT_NONE, MAP_PRIVATE | MAP_NORESERVE)) {
  // Linux allows a process 65,530 mappings, and the host needs its share.
  constexpr size_t most_spills = 10'000;
  const Shared<Spills> spills;
  if (spills->all.size() == most_spills)
    fail(Status::out_of_memory, "the limit of ", most_spills, " spilled arrays is reached");
  spills->all.insert(this);
  spilled += block_bytes_;
}

Spill::~Spill() {
  Shared<Spills>()->all.erase(this);
  spilled -= block_bytes_;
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

std::shared_ptr<Mapping> spill(int64_t bytes) {
  const std::string folder = spill_directory();
  if (folder.empty()) return nullptr;
  const File file(open_unnamed(folder), folder);
  file.reserve(0, in_pages(bytes) + bytes_of<Spill::WriteCount>);
  return std::make_shared<Spill>(file, bytes);
}

int64_t spilled_bytes() { return spilled; }

}  // namespace lx

#include "io/zarr/store.h"

#include <fcntl.h>

#include <algorithm>

#include "io/members.h"
#include "runtime/folder.h"
#include "runtime/progress.h"
#include "runtime/watched_file.h"

namespace lx::io::zarr {
namespace {

/// Opening a pipe would wait for its writer.
constexpr int to_read = O_RDONLY | O_CLOEXEC | O_NONBLOCK;

}  // namespace

Store::Store(const std::string& path, bool follows_links)
    : root_(checked("open", path, [&] { return ::open(path.c_str(), to_read | O_DIRECTORY); }),
            path),
      follows_links_(follows_links),
      opened_at_(nanoseconds_now()) {
  wait_for_later_stamps(opened_at_);
}

std::unique_ptr<File> Store::walk_to(const std::string& key, bool& is_found) const {
  std::unique_ptr<File> reached;
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = key.find('/', start);
    const std::string name = key.substr(start, end - start);
    if (name.empty() || name == "..")
      fail(Status::invalid_argument, "the key ", excerpt(key), " leaves its folder");
    const std::string shown = path() + '/' + key.substr(0, end);
    const int descriptor = openat((reached ? *reached : root_).descriptor(), name.c_str(),
                                  to_read | (follows_links_ ? 0 : O_NOFOLLOW));
    is_found = descriptor >= 0;
    if (is_found) {
      reached = std::make_unique<File>(descriptor, shown);
      continue;
    }
    const int error = errno;
    struct stat link{};
    // A link to nothing is data that has not been fetched, and not a chunk that was never written.
    if ((error == ENOENT || error == ENOTDIR) &&
        fstatat((reached ? *reached : root_).descriptor(), name.c_str(), &link,
                AT_SYMLINK_NOFOLLOW) != 0)
      break;
    if (error != ELOOP || follows_links_) fail_to("open", shown, error);
    fail(Status::unsupported, "the key ", excerpt(key.substr(0, end)),
         " is a symbolic link, which may leave its folder; pass follow_external to follow it");
  }
  return reached;
}

std::unique_ptr<File> Store::open(const std::string& key) const {
  bool is_found = false;
  std::unique_ptr<File> file = walk_to(key, is_found);
  if (!is_found) {
    check_unchanged(file ? *file : root_);  // or it may have been deleted
    return nullptr;
  }
  if (!S_ISREG(file->facts().st_mode))
    fail(Status::format_error, "the key ", excerpt(key), " is not a regular file");
  return file;
}

std::vector<std::string> Store::children(const std::string& key) const {
  bool is_found = false;
  const std::unique_ptr<File> folder = walk_to(joined(key, "."), is_found);
  if (!is_found) return {};
  std::vector<std::string> names;
  const int error = for_each_entry(folder->descriptor(), [&](const char* name, bool /*is_folder*/) {
    names.emplace_back(name);
    check_member_count(names.size());
    poll();
  });
  if (error != 0) fail_to("list", folder->path(), error);
  std::ranges::sort(names);
  return names;
}

/// A copy may keep the time of the last write, but not that of the last change.
void Store::check_unchanged(const File& file) const {
  const struct stat facts = file.facts();
  const int64_t changed = nanoseconds_in(S_ISDIR(facts.st_mode) ? facts.st_mtim : facts.st_ctim);
  if (facts.st_nlink == 0 || (changed > opened_at_ && changed <= nanoseconds_now()))
    WatchedFile::refuse_changed(path());
}

}  // namespace lx::io::zarr

// Between processes, a claim is a shared lock on the file's folder, at the byte that its inode
// numbers. A lock on the file itself would make the host's own locks wait for good, and closing a
// descriptor of it would drop them.
#include "runtime/write_claim.h"

#include <fcntl.h>

#include <filesystem>
#include <set>

#include "runtime/shared.h"

namespace lx {
namespace {

struct Claims {
  std::multiset<std::pair<dev_t, ino_t>> files;
};

struct flock lock_for(ino_t inode, short type) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = static_cast<off_t>(inode % INT64_MAX);
  lock.l_len = 1;
  return lock;
}

int duplicate(const File& file) {
  return checked("map", file.path(), [&] { return fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0); });
}

/// None if the folder may not be read.
std::optional<File> open_folder_of(const std::string& path) {
  std::error_code unresolved;
  const std::string folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unresolved), unresolved)
          .parent_path();
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  return std::optional<File>(std::in_place, descriptor, std::string());
}

}  // namespace

WriteClaim::WriteClaim(const File& source)
    : file(duplicate(source), source.path()), folder_(open_folder_of(source.path())) {
  const struct stat facts = file.facts();
  identity_ = {facts.st_dev, facts.st_ino};
  const struct flock shared = lock_for(facts.st_ino, F_RDLCK);
  if (folder_) fcntl(folder_->descriptor(), F_OFD_SETLK, &shared);
  Shared<Claims>()->files.insert(identity_);
}

WriteClaim::~WriteClaim() {
  const Shared<Claims> claims;
  claims->files.erase(claims->files.find(identity_));
}

bool WriteClaim::exists(const std::string& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode) &&
         exists(MappedFile{facts.st_dev, facts.st_ino, nullptr, path});
}

bool WriteClaim::exists(const MappedFile& mapped) {
  if (Shared<Claims>()->files.contains({mapped.disk, mapped.inode})) return true;
  const std::optional<File> folder = open_folder_of(mapped.path);
  struct flock found = lock_for(mapped.inode, F_WRLCK);
  return folder && fcntl(folder->descriptor(), F_OFD_GETLK, &found) == 0 &&
         found.l_type == F_RDLCK && found.l_len == 1;
}

}  // namespace lx

#include "exec/write_claim.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "exec/shared.h"

namespace lx {
namespace {

struct Claims {
  std::multiset<std::pair<dev_t, ino_t>> files;
};

/// Past any data, so that it is in the way of no lock on a range of rows.
constexpr off_t locked_byte = INT64_MAX - 1;

struct flock lock_of(short type) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_whence = SEEK_SET;
  lock.l_start = locked_byte;
  lock.l_len = 1;
  return lock;
}

int duplicate(const File& file) {
  return checked("map", file.path(), [&] { return fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0); });
}

bool is_locked(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock found = lock_of(F_WRLCK);
  const bool answered = fcntl(descriptor, F_OFD_GETLK, &found) == 0;
  close(descriptor);
  return answered && found.l_type == F_RDLCK && found.l_start == locked_byte;
}

}  // namespace

WriteClaim::WriteClaim(const File& source) : file(duplicate(source), source.path()) {
  const struct stat facts = file.facts();
  identity_ = {facts.st_dev, facts.st_ino};
  const struct flock shared = lock_of(F_RDLCK);
  fcntl(file.descriptor(), F_OFD_SETLK, &shared);
  Shared<Claims>()->files.insert(identity_);
}

WriteClaim::~WriteClaim() {
  const Shared<Claims> claims;
  claims->files.erase(claims->files.find(identity_));
}

bool WriteClaim::exists(const std::string& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return false;
  const bool is_ours = Shared<Claims>()->files.contains({facts.st_dev, facts.st_ino});
  return is_ours || is_locked(path);
}

}  // namespace lx

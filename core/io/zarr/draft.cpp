#include "io/zarr/draft.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "io/members.h"
#include "io/permissions.h"
#include "io/zarr/store.h"
#include "io/zarr/zarr.h"
#include "runtime/progress.h"

namespace lx::io::zarr {
namespace {

namespace fs = std::filesystem;

bool is_metadata_or_litter(std::string_view name) {
  return std::ranges::count(metadata_names, name) > 0 || name == ".zattrs" ||
         name == ".zmetadata" || name == ".DS_Store";
}

bool is_part_of_a_key(std::string_view name) {
  return name.find_first_not_of("0123456789.", name.starts_with('c') ? 1 : 0) == std::string::npos;
}

/// Something in a Zarr's folder that is not metadata, a chunk, a group or an array.
std::optional<fs::path> stranger_in(const fs::path& folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    poll();
    const std::string name = entry.path().filename();
    if (entry.is_symlink() || !entry.is_directory()) {
      if (!is_metadata_or_litter(name) && !is_part_of_a_key(name)) return entry.path();
    } else if (!is_part_of_a_key(name) && !is_zarr(entry.path())) {
      return entry.path();
    } else if (auto stranger = stranger_in(entry.path())) {
      return stranger;
    }
  }
  return std::nullopt;
}

/// False if there is nothing to replace.
bool check_replaceable(const std::string& path, const fs::path& target) try {
  if (!fs::exists(target)) return false;
  if (!fs::is_directory(target)) refuse_replacing(path, "it is a file, and not a Zarr folder");
  if (!is_zarr(target) && !fs::is_empty(target))
    refuse_replacing(path, "it is a folder, but not a Zarr");
  if (access(target.c_str(), W_OK) != 0) fail_to("write", path);
  check_not_mount_point(path, target);
  if (const std::optional<fs::path> stranger = stranger_in(target))
    refuse_replacing(path, excerpt(stranger->lexically_relative(target).string()),
                     " in it is no part of a Zarr");
  return true;
} catch (const fs::filesystem_error& error) {
  fail_to("replace", path, error.code().value());
}

}  // namespace

Draft::Draft(const std::string& path)
    : target_(resolved(path.substr(0, path.find_last_not_of('/') + 1))),
      place_(temporary_in(target_.parent_path())),
      path_(path),
      folder_(make_folder(), path),
      limit_(room()) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(place_, ignored);
}

int Draft::make_folder() {
  const bool replaces = check_replaceable(path_, target_);
  for (const char* name : metadata_names) {
    if (!model_ && access((target_ / name).c_str(), F_OK) == 0) model_ = target_ / name;
  }
  checked("write", path_, [&] { return mkdir(place_.c_str(), replaces ? S_IRWXU : ACCESSPERMS); });
  const int descriptor = open(place_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  const int error = errno;
  rmdir(place_.c_str());
  fail_to("write", path_, error);
}

void Draft::write(const std::string& key, int64_t offset, std::span<const std::byte> bytes,
                  bool are_last) {
  limit_.check(path_, bytes_ += std::ssize(bytes));
  const fs::path name = place_ / key;
  std::error_code error;
  if (offset == 0) fs::create_directories(name.parent_path(), error);
  if (error) fail_to("write", path_, error.value());
  const int flags = O_WRONLY | O_CLOEXEC | (offset == 0 ? O_CREAT | O_EXCL : 0);
  const File file(checked("write", path_, [&] { return open(name.c_str(), flags, DEFFILEMODE); }),
                  path_);
  file.write(offset, bytes);
  pace_.after_writing(file, std::ssize(bytes));
  if (!are_last) return;
  if (model_) copy_permissions(model_->c_str(), file);
  file.sync();
}

void Draft::commit() {
  std::error_code error;
  for (fs::recursive_directory_iterator each(place_, error), end; each != end;
       each.increment(error)) {
    if (each->is_directory(error)) try_to_sync(each->path());
    poll();
  }
  // Again, since the writing may have taken long.
  const bool replaces = check_replaceable(path_, target_);
  if (replaces) copy_permissions(target_.c_str(), folder_);
  folder_.sync();
  if (replaces) {
    swap_with_old();
  } else {
    checked("write", path_, [&] { return rename(place_.c_str(), target_.c_str()); });
  }
  try_to_sync(target_.parent_path());
}

/// The old one is then where the draft was, and goes as that would have.
void Draft::swap_with_old() {
  if (renameat2(AT_FDCWD, place_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  if (!is_unsupported(errno)) fail_to("replace", path_);
  fs::path aside = temporary_in(target_.parent_path());
  checked("replace", path_, [&] { return rename(target_.c_str(), aside.c_str()); });
  if (rename(place_.c_str(), target_.c_str()) != 0) {
    const int error = errno;
    checked("put back the old data from", aside,
            [&] { return rename(aside.c_str(), target_.c_str()); });
    fail_to("replace", path_, error);
  }
  place_ = std::move(aside);
}

}  // namespace lx::io::zarr

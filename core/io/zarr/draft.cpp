#include "io/zarr/draft.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "io/members.h"
#include "io/permissions.h"
#include "io/zarr/document.h"
#include "io/zarr/store.h"
#include "io/zarr/zarr.h"
#include "runtime/folder.h"
#include "runtime/progress.h"

namespace lx::io::zarr {
namespace {

namespace fs = std::filesystem;

bool is_metadata_or_litter(std::string_view name) {
  return std::ranges::count(metadata_names, name) > 0 || name == ".zattrs" ||
         name == ".zmetadata" || name == ".DS_Store";
}

/// "c", a number, or at the start of a key some of those between dots.
bool is_part_of_a_key(std::string_view name, bool is_first) {
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = is_first ? name.find('.', start) : std::string_view::npos;
    const std::string_view part = name.substr(start, end - start);
    const bool is_number = !part.empty() &&
                           part.find_first_not_of("0123456789") == std::string_view::npos &&
                           (part.size() == 1 || part.front() != '0');
    if (!is_number && !(is_first && start == 0 && part == "c")) return false;
  }
  return true;
}

/// One whose metadata cannot be read is taken for a group, whose files are never taken for chunks.
bool is_array(const fs::path& folder) try {
  return access((folder / ".zarray").c_str(), F_OK) == 0 ||
         read_document(File(folder / "zarr.json", O_RDONLY), false)["node_type"].is("array");
} catch (const Error& error) {
  if (error.status() == Status::cancelled) throw;
  return false;
}

/// `shown` is the path for errors.
void list_folder(const fs::path& folder, const std::string& shown,
                 FunctionRef<void(const char*, bool)> visit) {
  const File opened(
      checked("list", shown,
              [&] { return open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); }),
      {});
  if (const int error = for_each_entry(opened.descriptor(), visit)) fail_to("list", shown, error);
  poll();
}

enum class Holds : uint8_t { nothing, nodes, keys, rests_of_keys };

Holds contents_of(const fs::path& folder) {
  return !is_zarr(folder) ? Holds::nothing : is_array(folder) ? Holds::keys : Holds::nodes;
}

/// Refuses anything under a key but metadata, chunks, groups and arrays.
void check_is_all_zarr(const std::string& path, const fs::path& target, const std::string& key,
                       Holds holds) {
  list_folder(target / key, path, [&](const char* name, bool is_folder) {
    if (holds == Holds::nothing) refuse_replacing(path, "it is a folder, but not a Zarr");
    const std::string own = joined(key, name);
    const bool belongs = holds == Holds::nodes ? is_folder && is_zarr(target / own)
                                               : is_part_of_a_key(name, holds == Holds::keys);
    if (!belongs && (is_folder || !is_metadata_or_litter(name)))
      refuse_replacing(path, excerpt(own), " in it is no part of a Zarr");
    if (is_folder)
      check_is_all_zarr(path, target, own,
                        holds == Holds::nodes ? contents_of(target / own) : Holds::rests_of_keys);
  });
}

/// False if there is nothing to replace.
bool check_replaceable(const std::string& path, const fs::path& target) {
  struct stat old{};
  if (stat(target.c_str(), &old) != 0) {
    if (errno != ENOENT) fail_to("write", path);
    return false;
  }
  if (!S_ISDIR(old.st_mode)) refuse_replacing(path, "it is a file, and not a Zarr folder");
  if (access(target.c_str(), W_OK) != 0) fail_to("write", path);
  check_not_mount_point(path, target);
  check_is_all_zarr(path, target, "", contents_of(target));
  return true;
}

void sync_folders_in(const fs::path& folder, const std::string& shown) {
  list_folder(folder, shown, [&](const char* name, bool is_folder) {
    if (!is_folder) return;
    sync_folders_in(folder / name, shown);
    try_to_sync(folder / name);
  });
}

}  // namespace

Draft::Draft(const std::string& path)
    : path_(path),
      target_(resolved(path.substr(0, path.find_last_not_of('/') + 1))),
      around_(target_.parent_path()),
      place_{temporary_in(around_)},
      folder_(make_folder(), path),
      limit_(room()) {}

Draft::Place::~Place() { remove_folder(AT_FDCWD, path.c_str()); }

int Draft::make_folder() {
  const bool replaces = check_replaceable(path_, target_);
  for (const char* name : metadata_names) {
    if (!model_ && access((target_ / name).c_str(), F_OK) == 0) model_ = target_ / name;
  }
  checked("write", path_,
          [&] { return mkdir(place_.path.c_str(), replaces ? S_IRWXU : ACCESSPERMS); });
  return checked("write", path_,
                 [&] { return open(place_.path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC); });
}

void Draft::write(const std::string& key, int64_t offset, std::span<const std::byte> bytes,
                  bool are_last) {
  limit_.check(path_, bytes_ += std::ssize(bytes));
  const fs::path name = place_.path / key;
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
  sync_folders_in(place_.path, path_);
  // Again, since the writing may have taken long.
  const bool replaces = check_replaceable(path_, target_);
  if (replaces) copy_permissions(target_.c_str(), folder_);
  folder_.sync();
  if (replaces) {
    swap_with_old();
  } else {
    checked("write", path_, [&] { return rename(place_.path.c_str(), target_.c_str()); });
  }
  try_to_sync(around_);
}

/// The old one is then where the draft was, and goes as that would have.
void Draft::swap_with_old() {
  if (renameat2(AT_FDCWD, place_.path.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0)
    return;
  if (!is_unsupported(errno)) fail_to("replace", path_);
  fs::path aside = temporary_in(around_);
  checked("replace", path_, [&] { return rename(target_.c_str(), aside.c_str()); });
  if (rename(place_.path.c_str(), target_.c_str()) != 0) {
    const int error = errno;
    checked("put back the old data from", aside,
            [&] { return rename(aside.c_str(), target_.c_str()); });
    fail_to("replace", path_, error);
  }
  place_.path = std::move(aside);
}

}  // namespace lx::io::zarr

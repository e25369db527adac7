#include "runtime/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

namespace lx {

int for_each_entry(int folder, FunctionRef<void(const char*, bool)> visit) {
  if (lseek(folder, 0, SEEK_SET) != 0) return errno;
  alignas(dirent64) char entries[1024];
  for (;;) {
    const long bytes = syscall(SYS_getdents64, folder, entries, sizeof entries);
    if (bytes <= 0) return bytes == 0 ? 0 : errno;
    for (long at = 0; at < bytes;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + at);
      at += entry->d_reclen;
      const char* name = entry->d_name;
      if (name == std::string_view(".") || name == std::string_view("..")) continue;
      struct stat facts{};
      if (entry->d_type == DT_UNKNOWN) fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW);
      visit(name, entry->d_type == DT_DIR || S_ISDIR(facts.st_mode));
    }
  }
}

void remove_folder(int around, const char* name) noexcept {
  const int folder = openat(around, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  for_each_entry(folder, [folder](const char* entry, bool is_folder) {
    is_folder ? remove_folder(folder, entry) : static_cast<void>(unlinkat(folder, entry, 0));
  });
  close(folder);
  unlinkat(around, name, AT_REMOVEDIR);
}

}  // namespace lx

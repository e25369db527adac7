#include "io/permissions.h"

#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace lx::io {
namespace {

constexpr const char* acl_name = "system.posix_acl_access";

/// These vouch for the old contents, and the ACL is set with the mode.
constexpr std::array<std::string_view, 4> uncopied{"security.capability", "security.evm",
                                                   "security.ima", acl_name};

bool is_absent(int error) { return error == ENODATA || error == EOPNOTSUPP || error == ENOSYS; }

/// Empty if the file has none, and nothing if that cannot be told.
std::optional<std::string> attribute(const char* path, const char* name) {
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path, name, value.data(), value.size());
  if (size < 0 && !is_absent(errno)) return std::nullopt;
  value.resize(std::max<ssize_t>(size, 0));
  return value;
}

/// The "system" ones are other kinds of ACL, such as NFS's, which speak of the file's group.
void copy_attributes(const char* model, int descriptor, bool same_group) {
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(listxattr(model, names.data(), names.size()), 0));
  for (const char* name = names.c_str(); name < names.c_str() + names.size();
       name += std::strlen(name) + 1) {
    if (std::ranges::count(uncopied, name) > 0) continue;
    if (!same_group && std::string_view(name).starts_with("system.")) continue;
    if (const auto value = attribute(model, name))
      fsetxattr(descriptor, name, value->data(), value->size(), 0);
  }
}

// Under another group, anyone may pass from a group's class to that of the others, or back. So both
// classes keep only the rights that all of them had.

mode_t for_another_group(mode_t mode) {
  const mode_t common = mode & mode >> 3 & S_IRWXO;
  return (mode & S_IRWXU) | common << 3 | common;
}

std::string for_another_group(std::string acl) {
  constexpr size_t header_bytes = sizeof(posix_acl_xattr_header);
  std::vector<posix_acl_xattr_entry> entries((acl.size() - header_bytes) /
                                             sizeof(posix_acl_xattr_entry));
  const size_t bytes = std::span(entries).size_bytes();
  std::memcpy(entries.data(), &acl[header_bytes], bytes);
  uint16_t common = ACL_READ | ACL_WRITE | ACL_EXECUTE;
  for (const auto& entry : entries) {
    if (entry.e_tag != ACL_USER_OBJ && entry.e_tag != ACL_USER) common &= entry.e_perm;
  }
  for (auto& entry : entries) {
    if (entry.e_tag == ACL_GROUP_OBJ || entry.e_tag == ACL_OTHER) entry.e_perm = common;
  }
  std::memcpy(&acl[header_bytes], entries.data(), bytes);
  return acl;
}

/// A file inherits its folder's default ACL, whose entries a wider mode would bring into force.
bool remove_acl(int descriptor) {
  return fremovexattr(descriptor, acl_name) == 0 ||
         (fgetxattr(descriptor, acl_name, nullptr, 0) < 0 && is_absent(errno));
}

void copy_access(const char* model, mode_t mode, const File& file, bool same_group) {
  const std::optional<std::string> acl = attribute(model, acl_name);
  if (!acl) return;
  if (!acl->empty()) {
    const std::string kept = same_group ? *acl : for_another_group(*acl);
    fsetxattr(file.descriptor(), acl_name, kept.data(), kept.size(), 0);  // sets the mode too
  } else if (remove_acl(file.descriptor())) {
    const mode_t kept = same_group ? mode : for_another_group(mode);
    // Even the same mode may make a server drop its own kind of ACL.
    if ((file.facts().st_mode & ACCESSPERMS) != kept) fchmod(file.descriptor(), kept);
  }
}

}  // namespace

void copy_permissions(const char* model, const File& file) {
  struct stat old{};
  if (stat(model, &old) != 0) return;
  // Anyone may keep a group of theirs, but only root can keep another's ownership.
  std::ignore = fchown(file.descriptor(), -1, old.st_gid);
  const bool same_group = file.facts().st_gid == old.st_gid;
  copy_attributes(model, file.descriptor(), same_group);
  copy_access(model, old.st_mode & ACCESSPERMS, file, same_group);
  std::ignore = fchown(file.descriptor(), old.st_uid, -1);
}

}  // namespace lx::io

// A Zarr's folder, in which a key such as "a/c/0/1" names a file. It is read as it was when opened:
// a file that has been written since is an error, and so is the loss of one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runtime/file.h"

namespace lx::io::zarr {

/// The first of these that a folder has makes it an array or a group.
inline constexpr std::array metadata_names{"zarr.json", ".zarray", ".zgroup"};

class Store {
 public:
  /// Without `follows_links`, no key leads out of the folder.
  Store(const std::string& path, bool follows_links);

  const std::string& path() const { return root_.path(); }

  /// Null if there is no such key.
  std::unique_ptr<File> open(const std::string& key) const;
  /// What the folder of a key has, or that of "", in the order of their names.
  std::vector<std::string> children(const std::string& key) const;
  /// For after a file has been read.
  void check_unchanged(const File& file) const;

 private:
  /// Anything that is there, or else the last folder on the way, with `is_found` false.
  std::unique_ptr<File> walk_to(const std::string& key, bool& is_found) const;

  File root_;
  bool follows_links_;
  int64_t opened_at_;
};

inline std::string joined(const std::string& key, std::string_view name) {
  return key.empty() ? std::string(name) : key + '/' + std::string(name);
}

}  // namespace lx::io::zarr

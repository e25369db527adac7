#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/atomic_file.h"

namespace lx::io::zarr {

/// A new Zarr, in a hidden folder, that takes the place of the one at a path only once it is whole
/// and on the disk. It replaces nothing but a Zarr with no other files in it, or an empty folder.
class Draft {
 public:
  explicit Draft(const std::string& path);

  int64_t room() const { return folder_.room(); }

  /// Makes the file if it is new. Nothing is added to it after the last bytes.
  void write(const std::string& key, int64_t offset, std::span<const std::byte> bytes,
             bool are_last);
  void commit();

 private:
  /// A folder that goes when this does.
  struct Place {
    ~Place();
    std::filesystem::path path;
  };

  int make_folder();
  void swap_with_old();

  std::string path_;
  std::filesystem::path target_;
  /// Kept, since nothing may fail once the new one is in place.
  std::filesystem::path around_;
  Place place_;
  /// The metadata of the old one, whose permissions the new files get.
  std::optional<std::filesystem::path> model_;
  File folder_;
  SpaceLimit limit_;
  WritePace pace_;
  int64_t bytes_ = 0;
};

}  // namespace lx::io::zarr

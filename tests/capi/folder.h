#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "catch.h"

namespace lx::test {

// A temporary one.
class Folder {
 public:
  Folder() { REQUIRE(mkdtemp(path_.data()) != nullptr); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path_); }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  bool empty() const { return std::filesystem::is_empty(path_); }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "longaxis-XXXXXX";
};

}  // namespace lx::test

#pragma once

#include <cstddef>
#include <cstdint>

#include "array/storage.h"
#include "exec/file.h"

namespace lx {

/// A whole file in memory. It outlives the File.
///
/// The kernel reads ahead of a walk in storage order and writes behind it. Advice to do so, or to
/// expect a sequence, only makes it use smaller pages, and is slower.
class Mapping final : public Storage {
 public:
  enum class Access : uint8_t {
    read,
    write,
    fill,  // the file is new, and will be written throughout
  };

  Mapping(const File& file, Access access);
  ~Mapping() override;

  std::byte* data() const { return data_; }
  void flush() const override;

 private:
  std::string path_;
  int64_t bytes_;
  std::byte* data_;
};

}  // namespace lx

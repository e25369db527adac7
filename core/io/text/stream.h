// The bytes of a text file, plain or gzip. Offsets count those of the text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/text/gzip.h"
#include "runtime/memory.h"
#include "runtime/watched_file.h"

namespace lx::io::text {

class TextFile : public WatchedFile {
 public:
  explicit TextFile(const std::string& path);
  bool is_gzip() const { return is_gzip_; }

 private:
  bool is_gzip_;
};

/// Text that counts against the budget.
class TextBuffer {
 public:
  std::string_view view() const { return {data(), data() + size_}; }
  int64_t size() const { return size_; }

  /// Adds bytes for the caller to fill.
  std::span<char> extend(int64_t bytes);
  void truncate(int64_t size) { size_ = size; }
  void assign(std::string_view text);
  /// Adds the line end that a file's last line may lack.
  void end_line(char newline);

 private:
  char* data() const { return reinterpret_cast<char*>(memory_.data()); }

  Allocation memory_;
  int64_t size_ = 0;
};

class TextStream {
 public:
  explicit TextStream(const TextFile& file, int64_t offset = 0);

  /// Gives false if the text ends before it has added that many.
  bool append_to(TextBuffer& buffer, int64_t bytes);
  /// How far it has come in the file, which for gzip is not the offset.
  int64_t position() const { return gzip_ ? gzip_->position() : offset_; }

 private:
  int64_t read(std::span<char> to);

  const TextFile& file_;
  int64_t file_bytes_;
  int64_t offset_;
  std::optional<GzipReader> gzip_;
};

/// The number, from 1, of the line that an offset lies in. It reads all that comes before, which
/// only an error has to pay for.
int64_t line_number(const TextFile& file, char newline, int64_t offset);

/// The offset after so many lines. Refuses more than there are.
int64_t offset_after_lines(const TextFile& file, char newline, int64_t lines);

}  // namespace lx::io::text

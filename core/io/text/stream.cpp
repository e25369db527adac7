#include "io/text/stream.h"

#include <algorithm>

#include "runtime/partition.h"
#include "runtime/progress.h"

namespace lx::io::text {
namespace {

constexpr int64_t bytes_between_polls = 1 << 19;

}  // namespace

TextFile::TextFile(const std::string& path) : WatchedFile(path) {
  std::string start(std::min(size(), std::ssize(gzip_magic)), '\0');
  read(0, std::as_writable_bytes(std::span(start)));
  is_gzip_ = start == gzip_magic;
}

std::span<char> TextBuffer::extend(int64_t bytes) {
  if (size_ + bytes > memory_.bytes()) {
    // The spare part saves growing again for the next block, which is about as long.
    const int64_t room = size_ + bytes + (size_ + bytes) / 8;
    Allocation larger(room, Contents::unspecified,
                      room <= tile_scratch_bytes ? Budget::counts : Budget::binds);
    std::copy_n(memory_.data(), size_, larger.data());
    memory_ = std::move(larger);
  }
  size_ += bytes;
  return {data() + size_ - bytes, data() + size_};
}

void TextBuffer::assign(std::string_view text) {
  truncate(0);
  std::ranges::copy(text, extend(std::ssize(text)).data());
}

void TextBuffer::end_line(char newline) {
  if (size_ > 0 && view().back() != newline) extend(1)[0] = newline;
}

TextStream::TextStream(const TextFile& file, int64_t offset)
    : file_(file), file_bytes_(file.size()), offset_(offset) {
  if (!file.is_gzip()) return;
  gzip_.emplace(file);
  TextBuffer passed;
  for (const Span step : Partition(offset, bytes_between_polls)) {
    passed.truncate(0);
    append_to(passed, step.count);
  }
}

int64_t TextStream::read(std::span<char> to) {
  if (gzip_) return gzip_->read(to);
  const int64_t count = std::clamp<int64_t>(file_bytes_ - offset_, 0, std::ssize(to));
  file_.read(offset_, std::as_writable_bytes(to.first(count)));
  offset_ += count;
  return count;
}

bool TextStream::append_to(TextBuffer& buffer, int64_t bytes) {
  const int64_t start = buffer.size();
  const std::span<char> room = buffer.extend(bytes);
  for (const Span step : Partition(bytes, bytes_between_polls)) {
    poll();
    if (const int64_t count = read(room.subspan(step.first, step.count)); count < step.count) {
      buffer.truncate(start + step.first + count);
      return false;
    }
  }
  return true;
}

int64_t line_number(const TextFile& file, char newline, int64_t offset) {
  TextStream stream(file);
  TextBuffer buffer;
  int64_t line = 1;
  for (const Span step : Partition(offset, bytes_between_polls)) {
    buffer.truncate(0);
    stream.append_to(buffer, step.count);
    line += std::ranges::count(buffer.view(), newline);
  }
  return line;
}

int64_t offset_after_lines(const TextFile& file, char newline, int64_t lines) {
  TextStream stream(file);
  TextBuffer buffer;
  int64_t offset = 0;
  for (int64_t left = lines; left > 0;) {
    buffer.truncate(0);
    const bool has_more = stream.append_to(buffer, bytes_between_polls);
    for (const char each : buffer.view()) {
      ++offset;
      if (each == newline && --left == 0) return offset;
    }
    if (!has_more)
      fail(Status::out_of_range, "skip_lines is ", lines, ", but it has no line after so many");
  }
  return offset;
}

}  // namespace lx::io::text

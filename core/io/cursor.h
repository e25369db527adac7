#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "array/error.h"
#include "runtime/function_ref.h"

namespace lx::io {

/// Reads a header from its start. No length that the header gives can reach past the end.
class Cursor {
 public:
  using Read = FunctionRef<void(int64_t offset, std::span<std::byte> to)>;

  Cursor(Read read, int64_t size) : read_(read), size_(size) {}

  int64_t offset() const { return offset_; }
  int64_t left() const { return size_ - offset_; }

  /// Gives the offset that it moves on from.
  int64_t skip(int64_t bytes) {
    if (bytes > left()) fail(Status::format_error, "it is truncated, and ends inside a header");
    return std::exchange(offset_, offset_ + bytes);
  }

  void read(std::span<std::byte> to) { read_(skip(std::ssize(to)), to); }

  std::string text(int64_t bytes) {
    const int64_t start = skip(bytes);
    std::string text(bytes, '\0');
    read_(start, std::as_writable_bytes(std::span(text)));
    return text;
  }

  /// Little-endian.
  template <std::integral T>
  T number() {
    T value{};
    read(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

 private:
  Read read_;
  int64_t size_;
  int64_t offset_ = 0;
};

}  // namespace lx::io

#pragma once

#include <algorithm>
#include <cstdint>

#include "array/integers.h"

namespace lx {

/// Consecutive positions.
struct Span {
  int64_t first;
  int64_t count;
  constexpr int64_t end() const { return first + count; }
};

/// A span cut into pieces of one size, but for the last.
class Partition {
 public:
  Partition() = default;
  Partition(Span whole, int64_t size)
      : whole_(whole), size_(std::clamp<int64_t>(size, 1, std::max<int64_t>(whole.count, 1))) {}
  Partition(int64_t count, int64_t size) : Partition(Span{0, count}, size) {}

  /// At most `pieces` pieces, whose size is a multiple of `unit`.
  static Partition at_most(int64_t pieces, int64_t count, int64_t unit) {
    return {count, saturating_product(ceil_div(ceil_div(count, unit), pieces), unit)};
  }

  int64_t total() const { return whole_.count; }
  int64_t size() const { return size_; }
  int64_t count() const { return ceil_div(whole_.count, size_); }
  Span operator[](int64_t piece) const {
    return {whole_.first + piece * size_, std::min(size_, whole_.count - piece * size_)};
  }

  struct Iterator {
    Span rest;
    int64_t size;
    Span operator*() const { return {rest.first, std::min(size, rest.count)}; }
    void operator++() { rest = {(**this).end(), rest.count - (**this).count}; }
    bool operator==(std::default_sentinel_t) const { return rest.count <= 0; }
  };
  Iterator begin() const { return {whole_, size_}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  Span whole_{0, 0};
  int64_t size_ = 1;
};

}  // namespace lx

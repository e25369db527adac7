#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>

#include "array/error.h"

namespace lx {

inline constexpr int64_t max_rank = 32;

/// One number per axis: a shape, strides, or a list of axes. It never allocates.
class Dims {
 public:
  Dims() {}  // not defaulted, so that Dims{} does not clear the unused items
  Dims(const int64_t* first, const int64_t* last) { append(first, last); }
  Dims(std::initializer_list<int64_t> items) : Dims(items.begin(), items.end()) {}
  Dims(const Dims& other) { *this = other; }
  Dims& operator=(const Dims& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    for (int64_t i = 0; i < size_; ++i) items_[i] = other.items_[i];
    return *this;
  }

  static Dims filled(int64_t count, int64_t value);
  /// first, first + 1, ..., last - 1.
  static Dims counting(int64_t first, int64_t last);

  int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t* begin() { return items_; }
  int64_t* end() { return items_ + size_; }
  const int64_t* begin() const { return items_; }
  const int64_t* end() const { return items_ + size_; }
  int64_t& operator[](int64_t i) { return items_[i]; }
  int64_t operator[](int64_t i) const { return items_[i]; }
  int64_t& back() { return items_[size_ - 1]; }
  int64_t back() const { return items_[size_ - 1]; }

  Dims first(int64_t count) const { return {begin(), begin() + count}; }
  Dims from(int64_t position) const { return {begin() + position, end()}; }
  Dims reversed() const;
  /// The items at the given positions.
  Dims pick(const Dims& positions) const;
  bool contains(int64_t item) const { return std::find(begin(), end(), item) != end(); }

  /// For extents of an array that exists, whose product is known to fit.
  int64_t product() const {
    int64_t result = 1;
    for (const int64_t item : *this) result *= item;
    return result;
  }

  void push_back(int64_t item) {
    if (size_ == max_rank) {
      fail(Status::invalid_argument, "the result needs ", max_rank + 1,
           " axes or more, but an array has at most ", max_rank);
    }
    items_[size_++] = item;
  }

  friend Dims operator+(Dims a, const Dims& b) {
    a.append(b.begin(), b.end());
    return a;
  }
  friend bool operator==(const Dims& a, const Dims& b) { return std::ranges::equal(a, b); }

 private:
  void append(const int64_t* first, const int64_t* last) {
    for (; first != last; ++first) push_back(*first);
  }

  int64_t size_ = 0;
  int64_t items_[max_rank];
};

std::string to_text(const Dims& dims);

}  // namespace lx

#include "io/summary.h"

#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "ops/support/elements.h"

namespace lx::io {
namespace {

constexpr int64_t most_shown_whole = 1000;
constexpr int64_t shown_at_each_end = 3;
/// Many short axes would otherwise show billions of elements.
constexpr int64_t most_shown = 10000;
constexpr int64_t line_width = 75;
constexpr int64_t gap = -1;

/// With the fewest digits that read back as the same element.
std::string float_text(double value, DType dtype) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> digits{};
  const auto stored = [&](double each) { return Scalar(each).bits(dtype, "x"); };
  for (int precision = 1; dtype != DType::float64; ++precision) {
    const char* end =
        std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, precision)
            .ptr;
    double rounded = 0;
    std::from_chars(digits.begin(), end, rounded);
    if (stored(rounded) != stored(value)) continue;
    value = rounded;
    break;
  }
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(digits.begin(),
                         std::to_chars(digits.begin(), digits.end(), value, format).ptr);
  return plain && value == std::trunc(value) ? text + ".0" : text;
}

std::string element_text(const Array& x, const Dims& index) {
  const Scalar element = ops::get(x, index);
  return is_float(x.dtype()) ? float_text(element.real(), x.dtype()) : to_text(element);
}

/// For each axis, the positions to show, with `gap` in place of the rest.
std::vector<std::vector<int64_t>> shown_positions(const Array& x) {
  std::vector<std::vector<int64_t>> shown(x.rank());
  int64_t count = 1;
  for (int64_t axis = x.rank() - 1; axis >= 0; --axis) {
    const int64_t extent = x.shape()[axis];
    const bool whole = x.size() <= most_shown_whole || extent <= 2 * shown_at_each_end;
    int64_t head = whole ? extent : shown_at_each_end;
    int64_t tail = whole ? 0 : shown_at_each_end;
    if (count * (head + tail) > most_shown) head = 1, tail = 0;
    count *= head + tail;
    for (int64_t i = 0; i < head; ++i) shown[axis].push_back(i);
    if (head + tail < extent) shown[axis].push_back(gap);
    for (int64_t i = extent - tail; i < extent; ++i) shown[axis].push_back(i);
  }
  return shown;
}

class Summary {
 public:
  explicit Summary(const Array& x) : x_(x), shown_(shown_positions(x)) {
    read({});
    write(0);
  }

  std::string text;

 private:
  void read(const Dims& index) {
    if (index.size() == x_.rank()) {
      elements_.push_back(element_text(x_, index));
      width_ = std::max(width_, elements_.back().size());
      return;
    }
    for (const int64_t position : shown_[index.size()]) {
      if (position != gap) read(index + Dims{position});
    }
  }

  void write(int64_t axis) {
    if (axis == x_.rank()) {
      const std::string& element = elements_[written_++];
      text += std::string(width_ - element.size(), ' ') + element;
      return;
    }
    text += '[';
    for (const int64_t position : shown_[axis]) {
      if (position != 0) separate(axis, position == gap ? 3 : width_);
      if (position == gap) {
        text += "...";
      } else {
        write(axis + 1);
      }
    }
    text += ']';
  }

  void separate(int64_t axis, size_t next_width) {
    const size_t column = text.size() - (text.rfind('\n') + 1);
    const int64_t axes_within = x_.rank() - 1 - axis;
    if (axes_within == 0 && column + 1 + next_width + x_.rank() <= line_width) {
      text += ' ';
    } else {
      text += std::string(std::max<int64_t>(axes_within, 1), '\n') + std::string(axis + 1, ' ');
    }
  }

  const Array& x_;
  std::vector<std::vector<int64_t>> shown_;
  std::vector<std::string> elements_;
  size_t width_ = 0;
  size_t written_ = 0;
};

}  // namespace

std::string summary(const Array& x) { return x.size() == 0 ? "[]" : Summary(x).text; }

}  // namespace lx::io

#include "io/text/digits.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

namespace lx::io::text {
namespace {

char* write_word(std::string_view word, char* to) { return std::ranges::copy(word, to).out; }
char* write_truth(bool truth, char* to) { return write_word(truth ? "TRUE" : "FALSE", to); }

/// The number of fewest digits that rounds to a finite half.
template <Half T>
double shortest_decimal(T element) {
  for (int decimals = 0;; ++decimals) {
    char digits[max_cell_bytes];
    const char* end = std::to_chars(digits, std::end(digits), widen(element),
                                    std::chars_format::scientific, decimals)
                          .ptr;
    double decimal = 0;
    fast_float::from_chars(digits, end, decimal);
    if (cast<T>(decimal) == element) return decimal;
  }
}

template <Floating T>
char* write_float(T element, char* to) {
  const auto value = widen(element);
  if (std::isnan(value)) return write_word("NA", to);
  if (std::isinf(value)) return write_word(value < 0 ? "-Inf" : "Inf", to);
  char* end = nullptr;
  if constexpr (Half<T>) {
    end = std::to_chars(to, to + max_cell_bytes, shortest_decimal(element)).ptr;
  } else {
    end = std::to_chars(to, to + max_cell_bytes, value).ptr;
  }
  // Without a mark, it would read back as an integer.
  const bool has_mark = std::any_of(to, end, [](char each) { return each == '.' || each == 'e'; });
  return has_mark ? end : write_word(".0", end);
}

}  // namespace

char* write_cells(const std::byte* elements, int64_t count, DType dtype,
                  const std::optional<MissingCode>& missing, char separator, char* to) {
  const uint64_t code = missing ? missing->code.bits(dtype, "the missing-value code") : 0;
  with_type(dtype, [&]<class T>(T element) {
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(&element, elements + i * bytes_of<T>, sizeof(T));  // It may be unaligned.
      if constexpr (Floating<T>) {
        to = write_float(element, to);
      } else if (missing && element == from_bits<T>(code)) {
        to = write_word("NA", to);
      } else if (std::same_as<T, Bool> || (missing && missing->logical)) {
        to = write_truth(element != T{}, to);
      } else {
        to = std::to_chars(to, to + max_cell_bytes, widen(element)).ptr;
      }
      *to++ = separator;
    }
  });
  return to;
}

}  // namespace lx::io::text

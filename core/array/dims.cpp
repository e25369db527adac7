#include "array/dims.h"

namespace lx {

Dims Dims::filled(int64_t count, int64_t value) {
  Dims result;
  while (result.size() < count) result.push_back(value);
  return result;
}

Dims Dims::counting(int64_t first, int64_t last) {
  Dims result;
  for (int64_t item = first; item < last; ++item) result.push_back(item);
  return result;
}

Dims Dims::reversed() const {
  Dims result = *this;
  std::ranges::reverse(result);
  return result;
}

Dims Dims::pick(const Dims& positions) const {
  Dims result;
  for (const int64_t position : positions) result.push_back(items_[position]);
  return result;
}

std::string to_text(const Dims& dims) {
  std::string text;
  for (const int64_t item : dims) text += (text.empty() ? "" : ", ") + to_text(item);
  return "(" + text + ")";
}

}  // namespace lx

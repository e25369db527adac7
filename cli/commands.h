// What each command is asked to do. longaxis.1 says what that means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input.h"

namespace lx::cli {

enum class Style : uint8_t { text, json };

void info(const Source& source, Style style);

struct HeadRequest {
  int64_t rows = 10;
  /// Not given, it is as many columns as fit.
  std::optional<int64_t> width;
};
void head(const Input& input, const HeadRequest& request, Style style);

/// With no axes, of all elements.
void stats(const Input& input, const std::vector<int64_t>& axes, Style style);

struct HistRequest {
  int64_t bins = 20;
  /// Wide enough for every 64-bit integer.
  std::optional<long double> low;
  std::optional<long double> high;
};
void hist(const Input& input, const HistRequest& request, Style style);

struct TopRequest {
  int64_t count = 10;
  bool smallest = false;
};
void top(const Input& input, const TopRequest& request, Style style);

struct ConvertRequest {
  std::string target;
  std::vector<std::string> members;
  std::optional<DType> dtype;
  std::vector<int64_t> chunks;
  bool compress = false;
  bool force = false;
  bool lossy = false;
};
void convert(const Source& source, const ConvertRequest& request, Style style);

struct Tolerance {
  double absolute = 0;
  double relative = 0;
};
/// Whether they agree.
bool diff(const Input& a, const Input& b, Tolerance tolerance, Style style);

}  // namespace lx::cli

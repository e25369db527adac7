#include "operators.h"

#include <algorithm>

namespace lx::test {
namespace {

// Reads "sort(x: array, axis: axis? = -1) -> (result: array)".
std::vector<Parameter> parameters_in(const std::string& signature) {
  std::vector<Parameter> parameters;
  const size_t close = signature.find(") -> ");
  for (size_t start = signature.find('(') + 1; start < close;) {
    const size_t end = std::min(signature.find(", ", start), close);
    const std::string text = signature.substr(start, end - start);
    const size_t colon = text.find(": "), type = colon + 2;
    parameters.push_back({text.substr(0, colon),
                          text.substr(type, text.find_first_of("? ", type) - type),
                          !contains(text, " = ")});
    start = end + 2;
  }
  return parameters;
}

std::vector<Operator> read_listing() {
  std::vector<Operator> listing(lx_operator_count());
  for (lx_dim_t index = 0; Operator & each : listing) {
    const char* signature = "";
    ok(lx_operator_describe(index++, &each.name, &signature, nullptr, &each.result_count));
    each.parameters = parameters_in(signature);
  }
  return listing;
}

}  // namespace

const std::vector<Operator>& operators() {
  static const std::vector<Operator> listing = read_listing();
  return listing;
}

Results::~Results() {
  std::ranges::for_each(arrays(), lx_release);
  lx_free_arrays(list);
}

}  // namespace lx::test

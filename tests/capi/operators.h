// The library's own listing of its operators, which drives the tests that cover them all.
#pragma once

#include <string>
#include <vector>

#include "support.h"

namespace lx::test {

struct Parameter {
  std::string name;
  std::string type;  // Without the "?" of one that accepts none.
  bool required;
};

inline bool is_out(const Parameter& parameter) { return parameter.name.starts_with("out"); }

struct Operator {
  const char* name = "";
  std::vector<Parameter> parameters;
  lx_dim_t result_count = 0;
};

const std::vector<Operator>& operators();

// Owns a list that a call has given, and its handles.
struct Results {
  Results() = default;
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results();

  std::span<const lx_array> arrays() const { return {list.items, list.items + list.count}; }

  lx_arrays list{};
};

}  // namespace lx::test

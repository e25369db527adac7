// What the C++ program generated from the operator table's examples calls.
#pragma once

#include <longaxis.hpp>

extern "C" {
#include "example_support.h"
}

template <class T>
lx::Array example(const lx::Dims& shape, std::initializer_list<T> elements) {
  return lx::reshape(lx::array(elements), shape);
}

/// The C checks release their arguments, so they get handles of their own.
inline lx_array another_handle(const lx::Array& x) {
  lx_array handle = nullptr;
  lx::check(lx_with_missing(x.handle(), lx_no_missing(), &handle));
  return handle;
}

inline void expect(const char* name, const lx::Array& found, const lx::Array& wanted) {
  example_report(name, example_matches(another_handle(found), another_handle(wanted)));
}

inline void expect_list(const char* name, const std::vector<lx::Array>& found,
                        const std::vector<lx::Array>& wanted) {
  example_report(name, found.size() == wanted.size());
  for (size_t i = 0; i < found.size(); ++i) expect(name, found[i], wanted.at(i));
}

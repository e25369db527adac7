// lx_invoke and the operator listing.
#include <algorithm>
#include <cstring>
#include <set>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

lx_status invoke(const char* name, const std::vector<lx_argument>& arguments, lx_array* results) {
  return lx_invoke(name, arguments.data(), std::ssize(arguments), results, 1);
}

Integers outcome(const char* name, const std::vector<lx_argument>& arguments) {
  return elements(call(invoke, name, arguments));
}

TEST_CASE("the listing gives each operator once, with its signature and a sentence") {
  std::set<std::string> names;
  for (lx_dim_t index = 0; index < lx_operator_count(); ++index) {
    const char *name = "", *signature = "", *doc = "";
    lx_dim_t results = -1;
    ok(lx_operator_describe(index, &name, &signature, &doc, &results));
    const std::string returned = std::strstr(signature, "->");
    CHECK(results ==
          (contains(returned, ": arrays") ? LX_NONE : std::ranges::count(returned, ':')));
    ok(lx_operator_describe(index, nullptr, nullptr, nullptr, nullptr));
    CAPTURE(name, signature, doc);
    CHECK(names.insert(name).second);
    CHECK(std::string(signature).starts_with(std::string(name) + "("));
    CHECK(contains(signature, ") -> ("));
    CHECK(std::string(doc).ends_with("."));
  }
  for (const char* name : {"zeros", "sum", "argmax", "topk", "cumsum", "insert"}) {
    CHECK(names.contains(name));
  }
  for (const lx_dim_t index : Integers{-1, lx_operator_count(), two_to(32)}) {
    CHECK_REFUSED(lx_operator_describe(index, nullptr, nullptr, nullptr, nullptr), LX_OUT_OF_RANGE,
                  std::to_string(index));
  }
}

TEST_CASE("arguments go by position or by name, and the rest take their defaults") {
  const Array matrix = counting({2, 2});
  const lx_value x = lx_array_value(matrix);
  CHECK(outcome("cumsum", {{nullptr, x}}) == Integers{0, 1, 3, 6});
  CHECK(outcome("cumsum", {{nullptr, x}, {nullptr, lx_int(0)}}) == Integers{0, 1, 2, 4});
  CHECK(outcome("cumsum", {{nullptr, x}, {"reverse", lx_bool(true)}}) == Integers{6, 6, 5, 3});
  CHECK(outcome("cumsum", {{"axis", lx_int(1)}, {"x", x}}) == Integers{0, 1, 2, 5});
  CHECK(outcome("sort", {{"x", x}, {"axis", lx_none()}, {"descending", lx_bool(true)}}) ==
        Integers{3, 2, 1, 0});
}

TEST_CASE("64-bit integers cross whole by name too") {
  CHECK(outcome("full", {{"shape", lx_dims_value(dims({1}))},
                         {"fill_value", lx_int(two_to(53) + 1)}}) == Integers{two_to(53) + 1});
}

TEST_CASE("there is one handle for each result") {
  const Array x = array_of({5, 9, 1});
  const lx_argument topk[] = {{"x", lx_array_value(x)}, {"k", lx_int(2)}};
  lx_array results[3] = {};
  ok(lx_invoke("topk", topk, 2, results, 3));
  CHECK(elements(Array(results[0])) == Integers{9, 5});
  CHECK(elements(Array(results[1])) == Integers{1, 0});
  CHECK(results[2] == nullptr);
  CHECK_REFUSED(lx_invoke("topk", topk, 2, result, 1), LX_INVALID_ARGUMENT, "capacity", "1", "2");

  const lx_argument assign[] = {
      {"x", lx_array_value(x)}, {"index", lx_subscripts_value({})}, {"values", lx_int(4)}};
  ok(lx_invoke("assign", assign, 3, nullptr, 0));
  CHECK(elements(x) == Integers{4, 4, 4});
}

TEST_CASE("a call that does not match a signature is refused") {
  const Array array = counting({3});
  const lx_value x = lx_array_value(array);
  const lx_argument argument{"x", x};
  CHECK_REFUSED(invoke("summ", {{"x", x}}, result), LX_INVALID_ARGUMENT, "summ");
  CHECK_REFUSED(invoke("sum", {{"x", x}, {"axes", lx_none()}}, result), LX_INVALID_ARGUMENT, "sum",
                "axes");
  CHECK_REFUSED(invoke("topk_mask", {{"x", x}, {"k", lx_float(1.5)}}, result), LX_INVALID_ARGUMENT,
                "k ", "1.5");
  CHECK_REFUSED(invoke("sort", {{"x", x}, {nullptr, lx_int(0)}, {"axis", lx_int(0)}}, result),
                LX_INVALID_ARGUMENT, "axis");
  CHECK_REFUSED(invoke("nonzero", std::vector<lx_argument>(7, {nullptr, x}), result),
                LX_INVALID_ARGUMENT, "nonzero", "argument 2");
  CHECK_REFUSED(lx_invoke("sum", &argument, -4, result, 1), LX_INVALID_ARGUMENT, "-4");
}

}  // namespace
}  // namespace lx::test

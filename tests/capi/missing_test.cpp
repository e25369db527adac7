// The calls on missing-value codes. What files and operators do with one is checked from Python.
#include "catch.h"
#include "refusal.h"

using namespace lx::test;

namespace {

Array with_code(lx_array x, lx_value code, bool logical = false) {
  return call(lx_with_missing, x, lx_missing{code, logical});
}

lx_missing missing_of(lx_array x) {
  lx_missing missing{lx_float(0.5), true};
  ok(lx_array_missing(x, &missing));
  return missing;
}

bool share_storage(lx_array a, lx_array b) {
  bool shares = false;
  ok(lx_shares_storage(a, b, &shares));
  return shares;
}

}  // namespace

TEST_CASE("a code belongs to the new handle alone") {
  const Array x = counting({3}, LX_INT8);
  const Array coded = with_code(x, lx_int(-1), true);
  const Array cleared = with_code(coded, lx_none(), true);
  CHECK((missing_of(coded).code.as.integer == -1 && missing_of(coded).logical));
  for (lx_array plain : {lx_array{x}, lx_array{cleared}})
    CHECK((missing_of(plain).code.kind == LX_KIND_NONE && !missing_of(plain).logical));
}

TEST_CASE("a code is read as an element is: a uint for uint64 alone") {
  CHECK(missing_of(with_code(zeros({1}, LX_UINT64), lx_int(7))).code.kind == LX_KIND_UINT);
  CHECK(missing_of(with_code(zeros({1}, LX_UINT32), lx_uint(7))).code.kind == LX_KIND_INT);
}

TEST_CASE("a handle with another code has the same elements, read-only flag and tracking") {
  const Array x = counting({3});
  CHECK(data_of(with_code(x, lx_int(-1))) == data_of(x));
  CHECK(!is_read_only(with_code(x, lx_int(-1))));
  CHECK(is_read_only(with_code(read_only_view(x), lx_int(-1))));
  bool tracked = false;
  const Array variable = call(lx_track, zeros({3}, LX_FLOAT32), nullptr);
  ok(lx_array_tracked(with_code(variable, lx_none()), &tracked));
  CHECK(tracked);
}

TEST_CASE("a code must be an integer that an integer dtype holds") {
  const Array x = zeros({3}, LX_UINT8);
  CHECK_REFUSED(lx_with_missing(x, {lx_int(-1), false}, result), LX_OVERFLOW, "-1", "uint8");
  CHECK_REFUSED(lx_with_missing(x, {lx_uint(256), false}, result), LX_OVERFLOW, "256", "uint8");
  for (const lx_value code : {lx_float(1), lx_bool(true), lx_array_value(x)})
    CHECK_REFUSED(lx_with_missing(x, {code, false}, result), LX_INVALID_ARGUMENT, "an integer");
  for (const lx_dtype dtype : {LX_BOOL, LX_FLOAT32}) {
    const Array other = zeros({3}, dtype);
    CHECK_REFUSED(lx_with_missing(other, {lx_int(1), false}, result), LX_INVALID_ARGUMENT,
                  "integer dtype");
  }
}

TEST_CASE("views share storage even if their elements do not meet, and a copy does not") {
  const Array x = counting({4});
  CHECK(share_storage(x, x));
  CHECK(share_storage(x, with_code(x, lx_int(-1))));
  CHECK(share_storage(slice(x, {{0, 2, 1}}), slice(x, {{2, 4, 1}})));
  CHECK(share_storage(x, slice(x, {{0, 0, 1}})));
  CHECK(!share_storage(x, call(lx_copy, x, nullptr)));
}

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

TEST_CASE("a strided view has the elements that its offset and strides name") {
  const Array x = counting({12});
  const lx_dim_t strides[] = {-4, 1};
  const Array view = call(lx_strided_view, x, 9, dims({3, 2}), strides, false);
  CHECK(elements(view) == Integers{9, 10, 5, 6, 1, 2});
  CHECK(!is_read_only(view));
  CHECK(is_read_only(call(lx_strided_view, x, 9, dims({3, 2}), strides, true)));
  CHECK(is_read_only(call(lx_strided_view, read_only_view(x), 9, dims({3, 2}), strides, false)));
  for (const lx_dim_t offset : {lx_dim_t{7}, lx_dim_t{11}, INT64_MAX, INT64_MIN}) {
    CHECK_REFUSED(lx_strided_view(x, offset, dims({3, 2}), strides, false, result), LX_OUT_OF_RANGE,
                  "reaches outside x");
  }
  CHECK_REFUSED(lx_strided_view(x, 0, dims({1}), nullptr, false, result), LX_INVALID_ARGUMENT,
                "strides");
}

TEST_CASE("a strided view reaches past 2^32") {
  constexpr lx_dim_t far = (lx_dim_t{1} << 32) + 5;
  const Array x = zeros({far + 1}, LX_INT8);
  ok(lx_set(x, dims({far}), lx_int(7)));
  const lx_dim_t backward = -far;
  const Array ends = call(lx_strided_view, x, far, dims({2}), &backward, false);
  CHECK(elements(ends) == Integers{7, 0});
}

}  // namespace
}  // namespace lx::test

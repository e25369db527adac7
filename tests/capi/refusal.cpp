#include "refusal.h"

#include <string>

#include "catch.h"

namespace lx::test {

void check_refused(const std::function<lx_status(lx_array*)>& call, lx_status expected,
                   std::initializer_list<std::string_view> mentions, std::source_location where) {
  // A message left over from a similar refusal must not pass for this one's.
  REQUIRE(lx_invoke("?", nullptr, 0, nullptr, 0) != LX_OK);
  const std::string earlier_message = lx_last_error();
  const auto untouched = reinterpret_cast<lx_array>(&expected);  // Any word that is no handle.
  lx_array results[] = {untouched, untouched, untouched, untouched};
  const lx_dim_t live_before = live_bytes();

  const std::string status = lx_status_name(call(results));
  const std::string message = lx_last_error();

  INFO(where.file_name() << ":" << where.line() << ": " << message);
  CHECK(status == lx_status_name(expected));
  CHECK(message != earlier_message);
  for (const std::string_view mention : mentions) {
    INFO("should mention: " << mention);
    CHECK(contains(message, mention));
  }
  for (lx_array result : results) CHECK(result == untouched);
  CHECK(live_bytes() == live_before);
}

}  // namespace lx::test

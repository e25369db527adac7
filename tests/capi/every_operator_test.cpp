// Refusals that all operators share. The listing drives them, so a new operator is covered too.
#include <algorithm>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "sample_call.h"
#include "support.h"

namespace lx::test {
namespace {

// Visits the parameters that have one of `types`, or all of them if it is empty.
void for_each_parameter(const std::vector<std::string>& types,
                        const std::function<void(const SampleCall&, const Parameter&)>& visit) {
  int visits = 0;
  for (const Operator& each : operators()) {
    const SampleCall call(each);
    for (const Parameter& parameter : call.parameters) {
      if (!types.empty() && std::count(types.begin(), types.end(), parameter.type) == 0) continue;
      CAPTURE(call.name, parameter.name);
      visit(call, parameter);
      ++visits;
    }
  }
  CHECK(visits > 0);
}

Array poisoned(const Integers& shape, lx_dtype dtype) {
  Array x = zeros(shape, dtype);
  std::ranges::fill(bytes_of(x), 'P');
  return x;
}

bool is_poisoned(lx_array x) {
  return std::ranges::all_of(bytes_of(x), [](char byte) { return byte == 'P'; });
}

TEST_CASE("a missing or repeated argument is named") {
  for_each_parameter({}, [](const SampleCall& call, const Parameter& parameter) {
    if (!parameter.required) return;
    CHECK_REFUSED(call.run(call.without(parameter), result), LX_INVALID_ARGUMENT, call.name,
                  parameter.name);
    auto twice = call.arguments;
    twice.push_back({parameter.name.c_str(), lx_int(1)});
    CHECK_REFUSED(call.run(twice, result), LX_INVALID_ARGUMENT, call.name, parameter.name);
  });
}

TEST_CASE("an argument of the wrong kind is named") {
  for_each_parameter({}, [](const SampleCall& call, const Parameter& parameter) {
    const lx_value wrong = parameter.type == "device" ? lx_float(0.5) : lx_device_value(lx_cpu());
    CHECK_REFUSED(call.run_with(parameter, wrong, result), LX_INVALID_ARGUMENT, call.name,
                  parameter.name);
  });
}

TEST_CASE("a stale or null handle is named") {
  const auto check = [](const SampleCall& call, const Parameter& parameter) {
    lx_array x = stale_handle();
    const auto value = [&] {
      return parameter.type.ends_with("arrays") ? lx_arrays_value({&x, 1}) : lx_array_value(x);
    };
    CHECK_REFUSED(call.run_with(parameter, value(), result), LX_BAD_HANDLE, call.name,
                  parameter.name);
    if (!parameter.required) return;
    x = nullptr;
    CHECK_REFUSED(call.run_with(parameter, value(), result), LX_INVALID_ARGUMENT, call.name,
                  parameter.name, "null");
  };
  for_each_parameter({"array", "arrays", "index_arrays", "operand", "indices", "positions"}, check);
}

TEST_CASE("an axis that the input lacks is out of range") {
  for_each_parameter({"axis", "axes"}, [](const SampleCall& call, const Parameter& parameter) {
    for (const lx_dim_t axis :
         Integers{call.axis_count(), -call.axis_count() - 1, two_to(32), INT64_MAX}) {
      const lx_value value = parameter.type == "axes" ? lx_dims_value({&axis, 1}) : lx_int(axis);
      CHECK_REFUSED(call.run_with(parameter, value, result), LX_OUT_OF_RANGE, call.name,
                    std::to_string(axis));
    }
  });
}

TEST_CASE("a number that is no dtype or order is refused") {
  for_each_parameter({"dtype", "order"}, [](const SampleCall& call, const Parameter& parameter) {
    const lx_dim_t past_last = parameter.type == "dtype" ? LX_FLOAT64 + 1 : LX_COLUMN_MAJOR + 1;
    for (const lx_dim_t number : Integers{past_last, -2, two_to(32) + 1}) {
      CHECK_REFUSED(call.run_with(parameter, lx_int(number), result), LX_INVALID_ARGUMENT,
                    call.name, parameter.name, std::to_string(number));
    }
  });
}

TEST_CASE("a number that is none of an enum's words is refused") {
  for_each_parameter({"pad_mode", "search_side", "grid_indexing", "quantile_method"},
                     [](const SampleCall& call, const Parameter& parameter) {
                       for (const lx_dim_t number : Integers{5, -1, two_to(32)}) {
                         CHECK_REFUSED(call.run_with(parameter, lx_int(number), result),
                                       LX_INVALID_ARGUMENT, call.name, parameter.name,
                                       std::to_string(number));
                       }
                     });
}

TEST_CASE("a device that is not there is a device error") {
  for_each_parameter({"device"}, [](const SampleCall& call, const Parameter& parameter) {
    CHECK_REFUSED(call.run_with(parameter, lx_device_value({LX_CUDA, 999}), result),
                  LX_DEVICE_ERROR, call.name);
  });
}

TEST_CASE("an out that is read-only or of another shape is refused, and left as it was") {
  for_each_parameter({"array"}, [](const SampleCall& call, const Parameter& parameter) {
    if (!is_out(parameter)) return;
    lx_array handles[4] = {};
    ok(call.run(handles));
    const std::vector<Array> results(std::begin(handles), std::end(handles));
    const Array& model = results[std::count_if(call.parameters.data(), &parameter, is_out)];

    const Array frozen = read_only_view(poisoned(shape_of(model), dtype_of(model)));
    const Array longer = poisoned({17}, dtype_of(model));
    CHECK_REFUSED(call.run_with(parameter, lx_array_value(frozen), result), LX_READ_ONLY, call.name,
                  parameter.name);
    CHECK_REFUSED(call.run_with(parameter, lx_array_value(longer), result), LX_INVALID_ARGUMENT,
                  call.name, parameter.name, "(17");
    CHECK(is_poisoned(frozen));
    CHECK(is_poisoned(longer));
  });
}

}  // namespace
}  // namespace lx::test

// Refusals that all operators share. The listing drives them, so a new operator is covered too.
#include <algorithm>
#include <string>

#include "catch.h"
#include "refusal.h"
#include "support.h"

namespace lx::test {
namespace {

struct Parameter {
  std::string name;
  std::string type;  // Without the "?" of one that accepts none.
  bool required;
};

bool is_out(const Parameter& parameter) { return parameter.name.starts_with("out"); }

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

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// A valid call of one operator, for a test to spoil.
class Call {
 public:
  explicit Call(lx_dim_t index) {
    const char* signature = "";
    ok(lx_operator_describe(index, &name, &signature, nullptr, &result_count_));
    parameters = parameters_in(signature);
    for (const Parameter& parameter : parameters) {
      if (parameter.required || is_among(parameter.name, {"a_axes", "b_axes"})) {
        arguments.push_back({parameter.name.c_str(), sample(parameter)});
      }
    }
  }

  lx_status run(lx_array* results) const { return run(arguments, results); }

  lx_status run(const std::vector<lx_argument>& given, lx_array* results) const {
    if (result_count_ != LX_NONE)
      return lx_invoke(name, given.data(), std::ssize(given), results, 4);
    lx_arrays list{};
    const lx_status status = lx_invoke_list(name, given.data(), std::ssize(given), &list);
    std::for_each_n(list.items, list.count, lx_release);
    lx_free_arrays(list);
    return status;
  }

  std::vector<lx_argument> without(const Parameter& parameter) const {
    auto rest = arguments;
    std::erase_if(rest, [&](const lx_argument& each) { return each.name == parameter.name; });
    return rest;
  }

  lx_status run_with(const Parameter& parameter, lx_value value, lx_array* results) const {
    auto given = without(parameter);
    given.push_back({parameter.name.c_str(), value});
    return run(given, results);
  }

  // How many axes an `axis` argument can name.
  lx_dim_t axis_count() const {
    return takes_matrix() || is_among(name, {"expand_dims", "stack"}) ? 2 : 1;
  }

  const char* name = "";
  std::vector<Parameter> parameters;
  std::vector<lx_argument> arguments;

 private:
  bool takes_matrix() const {
    return is_among(name, {"diagonal", "trace", "tril", "triu", "ravel_multi_index"});
  }

  lx_value sample(const Parameter& parameter) const {
    const std::string& type = parameter.type;
    if (parameter.name == "mask") return lx_array_value(mask_);
    if (is_among(type, {"array", "operand", "indices"}))
      return lx_array_value(takes_matrix() ? row_ : pair_);
    if (type.ends_with("arrays")) return lx_arrays_value({&handle_, 1});
    if (type == "shape" || type == "counts") return lx_dims_value(dims(shape_));
    if (type == "axes") return lx_int(0);
    if (type == "subscripts") return lx_subscripts_value({});
    if (type == "device") return lx_device_value(lx_cpu());
    if (type == "dtype") return lx_int(LX_INT64);
    // Later scalars are larger, as bounds need to be.
    if (type == "scalar") return lx_int(1 + std::ssize(arguments));
    if (type == "count" || type == "positions") return lx_int(type == "count" ? 2 : 1);
    FAIL(name << " needs a sample of type " << type);
    return lx_none();
  }

  lx_dim_t result_count_ = 0;
  Integers shape_{2};
  Array pair_ = counting(shape_);
  Array row_ = counting({1, 2});
  Array mask_ = full(shape_, 1, LX_BOOL);
  lx_array handle_ = pair_;
};

// Visits the parameters that have one of `types`, or all of them if it is empty.
void for_each_parameter(const std::vector<std::string>& types,
                        const std::function<void(const Call&, const Parameter&)>& visit) {
  int visits = 0;
  for (lx_dim_t index = 0; index < lx_operator_count(); ++index) {
    const Call call(index);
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
  for_each_parameter({}, [](const Call& call, const Parameter& parameter) {
    if (!parameter.required) return;
    CHECK_REFUSED(call.run(call.without(parameter), result), LX_INVALID_ARGUMENT, call.name,
                  parameter.name);
    auto twice = call.arguments;
    twice.push_back({parameter.name.c_str(), lx_int(1)});
    CHECK_REFUSED(call.run(twice, result), LX_INVALID_ARGUMENT, call.name, parameter.name);
  });
}

TEST_CASE("an argument of the wrong kind is named") {
  for_each_parameter({}, [](const Call& call, const Parameter& parameter) {
    const lx_value wrong = parameter.type == "device" ? lx_float(0.5) : lx_device_value(lx_cpu());
    CHECK_REFUSED(call.run_with(parameter, wrong, result), LX_INVALID_ARGUMENT, call.name,
                  parameter.name);
  });
}

TEST_CASE("a stale or null handle is named") {
  const auto check = [](const Call& call, const Parameter& parameter) {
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
  for_each_parameter({"axis", "axes"}, [](const Call& call, const Parameter& parameter) {
    for (const lx_dim_t axis :
         Integers{call.axis_count(), -call.axis_count() - 1, two_to(32), INT64_MAX}) {
      const lx_value value = parameter.type == "axes" ? lx_dims_value({&axis, 1}) : lx_int(axis);
      CHECK_REFUSED(call.run_with(parameter, value, result), LX_OUT_OF_RANGE, call.name,
                    std::to_string(axis));
    }
  });
}

TEST_CASE("a number that is no dtype or order is refused") {
  for_each_parameter({"dtype", "order"}, [](const Call& call, const Parameter& parameter) {
    const lx_dim_t past_last = parameter.type == "dtype" ? LX_FLOAT64 + 1 : LX_COLUMN_MAJOR + 1;
    for (const lx_dim_t number : Integers{past_last, -2, two_to(32) + 1}) {
      CHECK_REFUSED(call.run_with(parameter, lx_int(number), result), LX_INVALID_ARGUMENT,
                    call.name, parameter.name, std::to_string(number));
    }
  });
}

TEST_CASE("a number that is none of an enum's words is refused") {
  for_each_parameter({"pad_mode", "search_side", "grid_indexing", "quantile_method"},
                     [](const Call& call, const Parameter& parameter) {
                       for (const lx_dim_t number : Integers{5, -1, two_to(32)}) {
                         CHECK_REFUSED(call.run_with(parameter, lx_int(number), result),
                                       LX_INVALID_ARGUMENT, call.name, parameter.name,
                                       std::to_string(number));
                       }
                     });
}

TEST_CASE("a device that is not there is a device error") {
  for_each_parameter({"device"}, [](const Call& call, const Parameter& parameter) {
    CHECK_REFUSED(call.run_with(parameter, lx_device_value({LX_CUDA, 999}), result),
                  LX_DEVICE_ERROR, call.name);
  });
}

TEST_CASE("an out that is read-only or of another shape is refused, and left as it was") {
  for_each_parameter({"array"}, [](const Call& call, const Parameter& parameter) {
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

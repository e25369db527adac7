#include "operator.h"

#include <string_view>
#include <vector>

#include "guard.h"
#include "handles.h"

namespace lx::capi {
namespace {

constexpr size_t max_results = 4;

const Operator* find_operator(const char* name) {
  if (!name) return nullptr;
  const auto table = operator_table();
  const auto found =
      std::ranges::lower_bound(table, std::string_view(name), {},
                               [](const Operator* each) { return std::string_view(each->name); });
  return found != table.end() && std::string_view((*found)->name) == name ? *found : nullptr;
}

size_t position_of(const Operator& op, const lx_argument& argument, size_t place) {
  const auto named = [&](const Parameter& each) {
    return std::string_view(each.name) == argument.name;
  };
  const size_t position =
      argument.name ? std::ranges::find_if(op.parameters, named) - op.parameters.begin() : place;
  if (position >= op.parameters.size()) {
    fail(Status::invalid_argument, "there is no argument ",
         argument.name ? "'" + to_text(argument.name) + "'" : to_text(place), " in ", op.signature);
  }
  return position;
}

std::vector<lx_value> bind(const Operator& op, std::span<const lx_argument> arguments) {
  std::vector<lx_value> values(op.parameters.size());
  uint64_t given = 0;
  for (size_t place = 0; place < arguments.size(); ++place) {
    const size_t position = position_of(op, arguments[place], place);
    if (given >> position & 1)
      fail(Status::invalid_argument, op.parameters[position].name, " is given twice");
    given |= uint64_t{1} << position;
    values[position] = arguments[place].value;
  }
  for (size_t position = 0; position < values.size(); ++position) {
    const Parameter& parameter = op.parameters[position];
    if (given >> position & 1) continue;
    if (!parameter.by_default) fail(Status::invalid_argument, parameter.name, " is missing");
    values[position] = *parameter.by_default;
  }
  return values;
}

}  // namespace

void Arguments::check_device(const Array& x, const char* name) const {
  if (!first_array_) {
    first_array_ = name;
    device_ = x.device();
  } else if (x.device() != device_) {
    fail(Status::device_error, first_array_, " is on ", device_, ", but ", name, " is on ",
         x.device(), "; move one with to_device");
  }
}

void hand_over(std::span<const Array> arrays, Results results) {
  if (arrays.empty()) return;
  lx_array handle = results[0] ? new_handle(arrays[0]) : nullptr;
  try {
    hand_over(arrays.subspan(1), results.subspan(1));
  } catch (...) {
    if (handle) release(handle);
    throw;
  }
  if (results[0]) *results[0] = handle;
}

}  // namespace lx::capi

using namespace lx;
using namespace lx::capi;

lx_dim_t lx_operator_count(void) { return std::ssize(operator_table()); }

lx_status lx_operator_describe(lx_dim_t index, const char** name, const char** signature,
                               const char** doc, lx_dim_t* result_count) {
  return guarded("operator_describe", [&] {
    if (index < 0 || index >= lx_operator_count()) {
      fail(Status::out_of_range, "index is ", index, ", but there are ", lx_operator_count(),
           " operators");
    }
    const Operator& op = *operator_table()[index];
    if (name) *name = op.name;
    if (signature) *signature = op.signature;
    if (doc) *doc = op.doc;
    if (result_count) *result_count = op.result_count;
  });
}

lx_status lx_invoke(const char* name, const lx_argument* arguments, lx_dim_t count,
                    lx_array* results, lx_dim_t capacity) {
  const Operator* op = find_operator(name);
  return guarded(op ? op->name : "invoke", [&] {
    required(name, "name");
    if (!op) fail(Status::invalid_argument, "there is no operator '", name, "'");
    check_list(arguments, count, "arguments");
    check_list(results, capacity, "results");
    if (capacity < op->result_count) {
      fail(Status::invalid_argument, "capacity is ", capacity, ", but must be ", op->result_count,
           " or more");
    }
    std::array<lx_array*, max_results> places{};
    for (int64_t i = 0; i < op->result_count; ++i) places.at(i) = results + i;
    const std::vector<lx_value> values = bind(*op, {arguments, arguments + count});
    op->run({op->parameters, values.data()}, std::span(places).first(op->result_count));
  });
}

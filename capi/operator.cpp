#include "operator.h"

#include <memory>
#include <numeric>
#include <string_view>
#include <vector>

#include "guard.h"
#include "handles.h"
#include "runtime/progress.h"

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

void make_handles(std::span<const Array> arrays, EachResult places) {
  std::array<lx_array, max_results> few{};
  std::vector<lx_array> many(arrays.size() > max_results ? arrays.size() : 0);
  const std::span<lx_array> handles = many.empty() ? std::span<lx_array>(few) : many;
  try {
    for (size_t i = 0; i < arrays.size(); ++i)
      handles[i] = places[i] ? new_handle(arrays[i]) : nullptr;
  } catch (...) {
    for (lx_array handle : handles) {
      if (handle) release(handle);
    }
    throw;
  }
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (places[i]) *places[i] = handles[i];
  }
}

/// Runs an operator, with `results_for(operator)` saying where its results go.
template <class ResultsFor>
lx_status invoke(const char* name, const lx_argument* arguments, lx_dim_t count,
                 const ResultsFor& results_for) {
  const Operator* op = find_operator(name);
  return guarded(op ? op->name : "invoke", [&] {
    required(name, "name");
    if (!op) fail(Status::invalid_argument, "there is no operator '", name, "'");
    check_list(arguments, count, "arguments");
    const Results results = results_for(*op);
    const std::vector<lx_value> values = bind(*op, {arguments, arguments + count});
    op->run({op->parameters, values.data()}, results);
  });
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
  Call::current().confirm_inputs();
  if (const auto* each = std::get_if<EachResult>(&results)) return make_handles(arrays, *each);
  lx_arrays* list = std::get<ListResult>(results);
  if (!list) return;
  std::unique_ptr<lx_array[]> handles(new lx_array[arrays.size()]);
  std::vector<lx_array*> places(arrays.size());
  std::iota(places.begin(), places.end(), handles.get());
  make_handles(arrays, places);
  *list = {handles.release(), std::ssize(arrays)};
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
  std::array<lx_array*, max_results> places{};
  return invoke(name, arguments, count, [&](const Operator& op) {
    check_list(results, capacity, "results");
    if (op.result_count == LX_NONE) {
      fail(Status::invalid_argument, "the result is a list, which needs lx_invoke_list");
    }
    if (capacity < op.result_count) {
      fail(Status::invalid_argument, "capacity is ", capacity, ", but must be ", op.result_count,
           " or more");
    }
    for (int64_t i = 0; i < op.result_count; ++i) places.at(i) = results + i;
    return EachResult(places).first(op.result_count);
  });
}

lx_status lx_invoke_list(const char* name, const lx_argument* arguments, lx_dim_t count,
                         lx_arrays* results) {
  return invoke(name, arguments, count,
                [&](const Operator& /*op*/) { return ListResult{&required(results, "results")}; });
}

void lx_free_arrays(lx_arrays list) { delete[] list.items; }

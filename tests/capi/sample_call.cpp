#include "sample_call.h"

#include <stdexcept>

namespace lx::test {
namespace {

// Takes no memory, however long it is.
Array ones(const Integers& shape, lx_dtype dtype) {
  return call(lx_broadcast_to, full({}, 1, dtype), dims(shape), nullptr);
}

Array integers(const Integers& shape) {
  return shape.back() == 2 ? counting(shape) : ones(shape, LX_INT64);
}

}  // namespace

SampleCall::SampleCall(const Operator& called, lx_dim_t length)
    : Operator(called),
      shape_{length},
      vector_(integers(shape_)),
      row_(integers({1, length})),
      mask_(ones(shape_, LX_BOOL)) {
  for (const Parameter& parameter : parameters) {
    if (parameter.required || is_among(parameter.name, {"a_axes", "b_axes"})) {
      arguments.push_back({parameter.name.c_str(), sample(parameter)});
    }
  }
}

lx_status SampleCall::run(const std::vector<lx_argument>& given, lx_array* results) const {
  if (result_count != LX_NONE) return lx_invoke(name, given.data(), std::ssize(given), results, 4);
  Results dropped;
  return lx_invoke_list(name, given.data(), std::ssize(given), &dropped.list);
}

lx_status SampleCall::run_with(const Parameter& parameter, lx_value value,
                               lx_array* results) const {
  auto given = without(parameter);
  given.push_back({parameter.name.c_str(), value});
  return run(given, results);
}

std::vector<lx_argument> SampleCall::without(const Parameter& parameter) const {
  auto rest = arguments;
  std::erase_if(rest, [&](const lx_argument& each) { return each.name == parameter.name; });
  return rest;
}

lx_value SampleCall::sample(const Parameter& parameter) const {
  const std::string& type = parameter.type;
  if (parameter.name == "mask") return lx_array_value(mask_);
  if (is_among(type, {"array", "operand", "indices"}))
    return lx_array_value(takes_matrix() ? row_ : vector_);
  if (type.ends_with("arrays")) return lx_arrays_value({&handle_, 1});
  if (type == "shape") return lx_dims_value(dims(shape_));
  if (type == "counts") return lx_dims_value(dims(counts_));
  if (type == "axes") return lx_int(0);
  if (type == "subscripts") return lx_subscripts_value({});
  if (type == "device") return lx_device_value(lx_cpu());
  if (type == "dtype") return lx_int(LX_INT64);
  // Later scalars are larger, as bounds need to be.
  if (type == "scalar") return lx_int(1 + std::ssize(arguments));
  if (type == "count") return lx_int(shape_.front());
  if (type == "statistic") return lx_int(LX_STATISTIC_SUM);
  if (type == "positions") return lx_int(1);
  throw std::logic_error(name + (" needs a sample of type " + type));
}

}  // namespace lx::test

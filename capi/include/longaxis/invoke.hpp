// How the generated functions reach the operators.
#ifndef LONGAXIS_INVOKE_HPP
#define LONGAXIS_INVOKE_HPP

#include <longaxis/array.hpp>

namespace lx {
inline namespace v1 {
namespace detail {

/// Any argument as an lx_value, which may point into the argument.
class Argument {
 public:
  Argument(const Array& x) : value_(lx_array_value(x.handle())) {}
  Argument(const Operand& operand) : value_(operand.value()) {}
  Argument(const Scalar& number) : value_(number.value()) {}
  Argument(const Dims& dims) : value_(lx_dims_value(dims.to_c())) {}
  Argument(Integer number) : value_(lx_int(number)) {}
  Argument(bool truth) : value_(lx_bool(truth)) {}
  Argument(Device device) : value_(lx_device_value(device)) {}
  template <class Enum, std::enable_if_t<std::is_enum_v<Enum>, bool> = true>
  Argument(Enum word) : value_(lx_int(static_cast<int64_t>(word))) {}
  template <class T>
  Argument(const std::optional<T>& given) : value_(given ? Argument(*given).value_ : lx_none()) {}

  Argument(const std::vector<Array>& arrays) {
    for (const Array& each : arrays) handles_.push_back(each.handle());
    value_ = lx_arrays_value({handles_.data(), static_cast<lx_dim_t>(arrays.size())});
  }
  Argument(const std::vector<Subscript>& index) {
    for (const Subscript& each : index) subscripts_.push_back(each.to_c());
    value_ = lx_subscripts_value({subscripts_.data(), static_cast<lx_dim_t>(index.size())});
  }
  Argument(const Argument&) = delete;

  lx_value value() const { return value_; }

 private:
  std::vector<lx_array> handles_;
  std::vector<lx_subscript> subscripts_;
  lx_value value_{};
};

/// A list from the library, and the call that frees it.
template <class List, void (*Free)(List)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Free(list); }

  List list{};
};

/// Takes over each of the handles, or else releases them all.
template <class HandleAt>
std::vector<Array> adopt_all(int64_t count, const HandleAt& handle_at) {
  std::vector<Array> arrays;
  try {
    for (int64_t i = 0; i < count; ++i) arrays.push_back(Array::adopt(handle_at(i)));
  } catch (...) {
    for (auto i = static_cast<int64_t>(arrays.size()); i < count; ++i) lx_release(handle_at(i));
    throw;
  }
  return arrays;
}

inline std::vector<Array> invoke(const char* name, std::initializer_list<Argument> arguments) {
  std::vector<lx_argument> values;
  values.reserve(arguments.size());
  for (const Argument& each : arguments) values.push_back({nullptr, each.value()});
  Owned<lx_arrays, lx_free_arrays> results;
  check(lx_invoke_list(name, values.data(), static_cast<lx_dim_t>(values.size()), &results.list));
  return adopt_all(results.list.count, [&](int64_t i) { return results.list.items[i]; });
}

}  // namespace detail
}  // namespace v1
}  // namespace lx

#endif

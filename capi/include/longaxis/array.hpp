// The array, and the ways in and out of it.
#ifndef LONGAXIS_ARRAY_HPP
#define LONGAXIS_ARRAY_HPP

#include <algorithm>
#include <longaxis/values.hpp>
#include <memory>

namespace lx {
inline namespace v1 {

class Operand;
class View;

/// Copies share their elements, as variables do in NumPy and PyTorch, and the last one releases
/// them. lx::copy makes new elements.
class Array {
 public:
  /// No array, as for an option that is left out.
  Array() = default;
  Array(std::nullopt_t) {}
  Array(const Array&) = default;
  Array(Array&&) = default;
  Array& operator=(const Array&) & = default;
  Array& operator=(Array&&) & = default;

  /// Takes over a handle from the C interface, and from any scope that has it.
  static Array adopt(lx_array handle) {
    Array x;
    x.handle_.reset(handle, lx_release);
    check(lx_scope_forget(handle));
    return x;
  }

  /// For the C interface. It is valid while this array or a copy lives.
  lx_array handle() const noexcept { return handle_.get(); }

  DType dtype() const { return static_cast<DType>(ask<lx_dtype>(lx_array_dtype)); }
  Device device() const { return {ask<lx_device>(lx_array_device)}; }
  int64_t rank() const { return ask<int64_t>(lx_array_rank); }
  int64_t size() const { return ask<int64_t>(lx_array_size); }
  Dims shape() const { return per_axis(lx_array_shape); }
  /// In elements.
  Dims strides() const { return per_axis(lx_array_strides); }
  bool is_read_only() const { return ask<bool>(lx_array_read_only); }
  bool is_tracked() const { return ask<bool>(lx_array_tracked); }
  /// Whether it views a file whose chunks are decoded as they are read.
  bool is_stored() const { return ask<bool>(lx_array_stored); }
  /// How many positions along an axis, from this one on, lie in the same chunk; with none, 1.
  int64_t chunk_run(int64_t axis, int64_t position) const {
    return ask<int64_t>(lx_array_chunk_run, axis, position);
  }

  Missing missing() const {
    const auto found = ask<lx_missing>(lx_array_missing);
    return {Scalar(found.code), found.logical};
  }
  /// The same elements, with that code or with none.
  Array with_missing(const Missing& missing) const {
    return adopt(ask<lx_array>(lx_with_missing, missing.to_c()));
  }

  /// A view, by a Subscript for each of the first axes. That of a temporary cannot be assigned to.
  template <class... Subscripts>
  [[nodiscard]] View operator()(const Subscripts&... subscripts) const&;
  template <class... Subscripts>
  [[nodiscard]] Array operator()(const Subscripts&... subscripts) const&&;
  [[nodiscard]] View operator[](const Subscript& subscript) const&;
  [[nodiscard]] Array operator[](const Subscript& subscript) const&&;

  /// One element, as a type that holds every value of the dtype.
  template <class T>
  T at(const Dims& index) const {
    if (!can_hold(dtype_of<T>(), dtype())) refuse(dtype_of<T>());
    const auto value = ask<lx_value>(lx_get, index.to_c());
    if (value.kind == LX_KIND_FLOAT) return static_cast<T>(value.as.real);
    if (value.kind == LX_KIND_UINT) return static_cast<T>(value.as.unsigned_integer);
    return static_cast<T>(value.as.integer);
  }

  /// The same for the only element.
  template <class T>
  T item() const {
    return at<T>(only_index());
  }

  /// Whether the only element is nonzero.
  explicit operator bool() const {
    const auto value = ask<lx_value>(lx_get, only_index().to_c());
    return value.kind == LX_KIND_FLOAT ? value.as.real != 0 : value.as.integer != 0;
  }

  /// These copy `count` elements from a position in row-major order on. T is that of the dtype.
  template <class T>
  void read(T* to, int64_t count, int64_t offset = 0) const {
    if (dtype() != dtype_of<T>()) refuse(dtype_of<T>());
    check(lx_read(handle(), LX_ROW_MAJOR, offset, count, to));
    if constexpr (std::is_same_v<T, bool>) {  // ours may be any nonzero byte
      auto* bytes = reinterpret_cast<unsigned char*>(to);
      std::transform(bytes, bytes + count, bytes, [](unsigned char byte) { return byte != 0; });
    }
  }
  template <class T>
  void write(const T* from, int64_t count, int64_t offset = 0) const {
    if (dtype() != dtype_of<T>()) refuse(dtype_of<T>());
    check(lx_write(handle(), LX_ROW_MAJOR, offset, count, from));
  }

  template <class T>
  std::vector<T> to_vector() const {
    const int64_t count = size();
    if (dtype() != dtype_of<T>()) refuse(dtype_of<T>());
    if constexpr (std::is_same_v<T, bool>) {
      const auto truths = std::make_unique<bool[]>(static_cast<size_t>(count));
      read(truths.get(), count);
      return std::vector<bool>(truths.get(), truths.get() + count);
    } else {
      std::vector<T> elements(static_cast<size_t>(count));
      read(elements.data(), count);
      return elements;
    }
  }

  /// As NumPy prints it, with only the ends of long axes.
  friend std::ostream& operator<<(std::ostream& out, const Array& x) {
    return out << x.ask<const char*>(lx_array_text);
  }

 private:
  template <class Result, class Function, class... Arguments>
  Result ask(Function function, const Arguments&... arguments) const {
    return detail::result_of<Result>(function, handle(), arguments...);
  }

  Dims per_axis(lx_status (*function)(lx_array, lx_dim_t*, lx_dim_t)) const {
    const int64_t axes = rank();
    Dims numbers = std::vector<int64_t>(static_cast<size_t>(axes));
    check(function(handle(), numbers.data(), axes));
    return numbers;
  }

  Dims only_index() const {
    if (size() != 1)
      throw InvalidArgument("the array has " + std::to_string(size()) + " elements, not one");
    return std::vector<int64_t>(static_cast<size_t>(rank()));
  }

  [[noreturn]] void refuse(DType wanted) const {
    throw InvalidArgument("the array is " + name_of(dtype()) + ", not " + name_of(wanted) +
                          "; convert it with astype");
  }

  std::shared_ptr<lx_array_handle> handle_;
};

/// What a slice gives, and each operator that never copies. Only such a temporary can be written
/// to, as in `x[0] = 1` and `x[0] += 1`, since a write to any other could be lost.
class View : public Array {
 public:
  explicit View(Array array) : Array(std::move(array)) {}
  View(const View&) = default;
  View(View&&) = default;
  using Array::operator=;
  View& operator=(const View&) & = default;
  View& operator=(View&&) & = default;
  void operator=(const Operand& values) &&;

  template <class... Subscripts>
  [[nodiscard]] View operator()(const Subscripts&... subscripts) const {
    return Array::operator()(subscripts...);
  }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a temporary gives a View too
  [[nodiscard]] View operator[](const Subscript& subscript) const { return (*this)(subscript); }
};

template <class T>
Array array(std::initializer_list<T> elements);

/// An array, a number, a list of numbers, or none.
class Operand {
 public:
  Operand() = default;
  Operand(std::nullopt_t) {}
  Operand(Array array) : array_(std::move(array)), value_(lx_array_value(array_.handle())) {}
  Operand(Scalar number) : value_(number.value()) {}
  template <class T, detail::IfNumber<T> = true>
  Operand(T number) : Operand(Scalar(number)) {}
  template <class T, detail::IfNumber<T> = true>
  Operand(std::initializer_list<T> numbers) : Operand(array(numbers)) {}

  lx_value value() const { return value_; }

 protected:
  explicit Operand(lx_value value) : value_(value) {}

 private:
  Array array_;
  lx_value value_ = lx_none();
};

/// An index, a Range, or an array of indices.
class Positions : public Operand {
 public:
  using Operand::Operand;
  Positions(const Range& range) : Operand(lx_range_value(range.to_c())) {}
};

/// A copy of some numbers, as a vector of their dtype.
template <class T>
Array array(const T* elements, int64_t count) {
  lx_empty_options options = lx_empty_defaults();
  options.dtype = static_cast<lx_dtype>(dtype_of<T>());
  Array x = Array::adopt(detail::result_of<lx_array>(lx_empty, lx_dims_of(&count, 1), &options));
  x.write(elements, count);
  return x;
}

template <class T>
Array array(std::initializer_list<T> elements) {
  return array(elements.begin(), static_cast<int64_t>(elements.size()));
}

template <class T>
Array array(const std::vector<T>& elements) {
  const auto count = static_cast<int64_t>(elements.size());
  if constexpr (std::is_same_v<T, bool>) {
    const auto truths = std::make_unique<bool[]>(static_cast<size_t>(count));
    std::copy(elements.begin(), elements.end(), truths.get());
    return array(truths.get(), count);
  } else {
    return array(elements.data(), count);
  }
}

/// Views your row-major elements, which must outlive every view of them. It is read-only if they
/// are const.
template <class T>
View wrap(T* elements, const Dims& shape) {
  using Element = std::remove_const_t<T>;
  return View(Array::adopt(detail::result_of<lx_array>(
      lx_wrap, const_cast<Element*>(elements), static_cast<lx_dtype>(dtype_of<Element>()),
      shape.to_c(), nullptr, lx_cpu(), std::is_const_v<T>, nullptr, nullptr)));
}

}  // namespace v1
}  // namespace lx

#endif

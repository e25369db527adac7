#include "hdf5/attributes.h"

namespace lx::io::hdf5 {
namespace {

constexpr size_t most_attribute_bytes = 1 << 16;

std::string text_of(hid_t attribute, hid_t type) {
  if (checked(H5Tis_variable_str(type)) > 0) {
    char* held = nullptr;
    checked(H5Aread(attribute, type, static_cast<void*>(&held)));
    const std::unique_ptr<char, decltype([](char* each) { H5free_memory(each); })> text(held);
    return held ? held : "";
  }
  if (H5Tget_size(type) > most_attribute_bytes) return {};
  std::vector<char> text(H5Tget_size(type) + 1);
  checked(H5Aread(attribute, type, text.data()));
  return text.data();
}

std::vector<Scalar> numbers_of(hid_t attribute, DType dtype, int64_t count) {
  return with_bits(dtype, [&]<class K>(K) {
    std::vector<K> elements(count);
    checked(H5Aread(attribute, type_of(dtype), elements.data()));
    std::vector<Scalar> numbers;
    numbers.reserve(count);
    for (const K bits : elements) numbers.push_back(Scalar::of_bits(bits, dtype));
    return numbers;
  });
}

}  // namespace

std::optional<Attribute> attribute_of(hid_t dataset, const char* name) {
  if (checked(H5Aexists(dataset, name)) == 0) return std::nullopt;
  const Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  const int64_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING && count == 1) return Attribute{.text = text_of(attribute, type)};
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || count < 1 || count > max_attribute_numbers)
    return Attribute{};
  const DType dtype = element_type(type).dtype;
  return Attribute{numbers_of(attribute, dtype, count), dtype};
}

}  // namespace lx::io::hdf5

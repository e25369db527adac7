#include "hdf5/library.h"

namespace lx::io::hdf5 {
namespace {

Handle half_type(size_t fraction_bits) {
  const size_t exponent_bits = 15 - fraction_bits;
  Handle type(H5Tcopy(H5T_IEEE_F32LE));
  checked(H5Tset_fields(type, 15, fraction_bits, exponent_bits, 0, fraction_bits));
  checked(H5Tset_size(type, 2));
  checked(H5Tset_ebias(type, (size_t{1} << (exponent_bits - 1)) - 1));
  return type;
}

Handle bool_type() {
  Handle type(H5Tenum_create(H5T_STD_I8LE));
  for (const int8_t truth : {int8_t{0}, int8_t{1}})
    checked(H5Tenum_insert(type, truth ? "TRUE" : "FALSE", &truth));
  return type;
}

const char* class_name(H5T_class_t kind) {
  switch (kind) {
    case H5T_STRING:
      return "a string";
    case H5T_COMPOUND:
      return "a compound, such as a record or a complex number";
    case H5T_REFERENCE:
      return "a reference";
    case H5T_VLEN:
      return "a list";
    case H5T_ARRAY:
      return "an array";
    case H5T_FLOAT:
      return "a long float";
    case H5T_INTEGER:
      return "a long integer";
    default:
      return "opaque";
  }
}

}  // namespace

Handle type_of(DType dtype) {
  if (dtype == DType::boolean) return bool_type();
  if (is_half(dtype)) return half_type(dtype == DType::float16 ? 10 : 7);
  if (is_float(dtype))
    return Handle(H5Tcopy(dtype == DType::float32 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE));
  const std::array by_width{H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_I32LE, H5T_STD_I64LE};
  Handle type(H5Tcopy(by_width.at(bit_width(item_bytes(dtype)) - 1)));
  if (kind_of(dtype) != Kind::signed_integer) checked(H5Tset_sign(type, H5T_SGN_NONE));
  return type;
}

ElementType element_type(hid_t type) {
  const H5T_class_t kind = checked(H5Tget_class(type));
  if (kind == H5T_ENUM) {
    if (checked(H5Tequal(type, bool_type())) > 0) return {DType::boolean, false, true};
    return element_type(Handle(H5Tget_super(type)));
  }
  const auto bytes = static_cast<int64_t>(H5Tget_size(type));
  const bool is_number = kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_BITFIELD;
  if (!is_number || bytes < 1 || bytes > 8) {
    fail(Status::unsupported, "its dtype is ", class_name(kind),
         ", and not a bool, integer or float of up to 64 bits");
  }
  const bool big_endian = bytes > 1 && H5Tget_order(type) == H5T_ORDER_BE;
  const Handle little(H5Tcopy(type));
  checked(H5Tset_order(little, H5T_ORDER_LE));
  for (const DType dtype : all_dtypes) {
    const bool are_bits =
        kind == H5T_BITFIELD && dtype == bits_dtype(dtype) && item_bytes(dtype) == bytes;
    if (are_bits || checked(H5Tequal(little, type_of(dtype))) > 0) return {dtype, big_endian, true};
  }
  const Kind nearest = kind == H5T_FLOAT                ? Kind::floating
                       : H5Tget_sign(type) == H5T_SGN_2 ? Kind::signed_integer
                                                        : Kind::unsigned_integer;
  const int64_t width =
      std::max<int64_t>(int64_t{1} << bit_width(bytes - 1), kind == H5T_FLOAT ? 4 : 1);
  return {find_dtype(nearest, width).value_or(DType::float64), false, false};
}

}  // namespace lx::io::hdf5

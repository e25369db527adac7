#include "math/key_codec.h"

#include "array/scalar.h"

namespace lx {
namespace {

uint64_t sign_bit(DType dtype) { return uint64_t{1} << (8 * item_bytes(dtype) - 1); }

uint64_t magnitude_mask(DType dtype) {
  return is_float(dtype) ? sign_bit(dtype) - 1 : 2 * sign_bit(dtype) - 1;
}

uint64_t infinity_bits(DType dtype) {
  return Scalar(std::numeric_limits<double>::infinity()).bits(dtype, "infinity");
}

}  // namespace

Match Match::zero(DType dtype) { return {magnitude_mask(dtype), 0, 0}; }

Match Match::nonzero(DType dtype) { return {magnitude_mask(dtype), 1, magnitude_mask(dtype) - 1}; }

Match Match::equal_to(std::optional<uint64_t> bits, DType dtype) {
  if (!bits) return nothing();
  const uint64_t mask = magnitude_mask(dtype);
  if ((*bits & mask) == 0) return zero(dtype);
  if (dtype == DType::boolean) return nonzero(dtype);
  if (is_float(dtype) && (*bits & mask) > infinity_bits(dtype)) {
    const uint64_t first_nan = infinity_bits(dtype) + 1;
    return {mask, first_nan, mask - first_nan};
  }
  return {mask | sign_bit(dtype), *bits, 0};
}

KeyCodec::KeyCodec(DType dtype, Preference preference, std::optional<uint64_t> missing_bits)
    : flip_((kind_of(dtype) == Kind::signed_integer ? sign_bit(dtype) : 0) ^
            (preference == Preference::largest ? UINT64_MAX : 0)),
      infinity_(is_float(dtype) ? infinity_bits(dtype) : 0),
      nan_key_(preference == Preference::smallest ? UINT64_MAX : 0) {
  if (!missing_bits) return;
  missing_key_ = with_type(dtype, [&]<class T>(T) -> uint64_t {
    return key<Floating<T>>(static_cast<Bits<T>>(*missing_bits));
  });
  has_missing_ = true;
}

}  // namespace lx

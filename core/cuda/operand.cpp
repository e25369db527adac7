#include "cuda/operand.h"

#include <cstring>

#include "math/layout.h"

namespace lx::cuda {
namespace {

uint64_t host_constant(const Array& x, DType as) {
  if (const Layout all(x, Dims::counting(0, x.rank())); !all.is_even() || all.step() != 0) {
    fail(Status::internal_error, "a kernel was given host memory of shape ", x.shape());
  }
  uint64_t bits = 0;
  std::memcpy(&bits, x.data(), x.item_bytes());
  return convert_bits(bits, x.dtype(), as);
}

}  // namespace

Operand::Operand(const Array& x, const Dims& batch_axes, const Dims& line_axes, DType seen_as)
    : dtype(x.dtype()),
      as(seen_as),
      stored_bytes(narrow<int32_t>(x.item_bytes())),
      seen_bytes(narrow<int32_t>(item_bytes(seen_as))) {
  const auto append = [&](const Layout& axes) {
    std::ranges::copy(axes.extents(), extents + rank);
    std::ranges::copy(axes.strides(), strides + rank);
    rank += narrow<int32_t>(axes.extents().size());
  };
  append(Layout(x, batch_axes));
  batch_rank = rank;
  append(Layout(x, line_axes));
  step = strides[rank - 1];
  if (x.size() == 0) return;
  if (x.device().kind == DeviceKind::cpu) {
    constant = host_constant(x, as);
    return;
  }
  data = x.data();
  aligned = reinterpret_cast<uintptr_t>(data) % stored_bytes == 0;
  plain = aligned && dtype == as && rank == batch_rank + 1;
}

Operand Operand::matrix(void* data, DType dtype, int64_t length) {
  Operand matrix;
  matrix.data = static_cast<std::byte*>(data);
  matrix.dtype = matrix.as = dtype;
  matrix.stored_bytes = matrix.seen_bytes = narrow<int32_t>(item_bytes(dtype));
  matrix.plain = true;
  matrix.batch_rank = 1;
  matrix.rank = 2;
  matrix.strides[0] = length * item_bytes(dtype);
  matrix.step = matrix.strides[1] = item_bytes(dtype);
  return matrix;
}

Operand Operand::seen_as(DType other) const {
  Operand seen = *this;
  seen.as = other;
  seen.seen_bytes = narrow<int32_t>(item_bytes(other));
  seen.plain = plain && other == as;
  return seen;
}

Operand Operand::blanking(Missing missing, double value) const {
  Operand blanked = *this;
  blanked.blank = Match::equal_to(missing, dtype);
  blanked.stand_in = convert_bits(to_bits(value), DType::float64, as);
  blanked.plain = plain && !missing;
  return blanked;
}

Operand Operand::from_line(int64_t line) const {
  Operand rest = *this;
  rest.first_line += line;
  return rest;
}

bool Operand::is_plain_matrix() const {
  return plain && batch_rank == 1 && step == stored_bytes && strides[0] % packet_bytes == 0 &&
         reinterpret_cast<uintptr_t>(data) % packet_bytes == 0;
}

}  // namespace lx::cuda

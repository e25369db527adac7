#include "array/array.h"

#include <cstdlib>
#include <utility>

#include "array/integers.h"

namespace lx {
namespace {

/// True unless each stride steps over all that the shorter ones reach.
bool may_repeat_elements(const Dims& shape, const Dims& strides) {
  for (int64_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const int64_t stride = std::abs(strides[axis]);
    int64_t reach = 0;
    for (int64_t other = 0; other < shape.size(); ++other) {
      const int64_t shorter = std::abs(strides[other]);
      if (other != axis && shorter <= stride) reach += shorter * (shape[other] - 1);
    }
    if (stride <= reach) return true;
  }
  return false;
}

/// In bytes. Two mappings of one file may be the same bytes at different addresses, and deferred
/// elements are at no distance from any others.
std::optional<int128> distance_between(const Array& from, const Array& to) {
  if (&from.storage() == &to.storage()) return int128{to.place()} - from.place();
  if (from.is_deferred() || to.is_deferred()) return std::nullopt;
  const auto& a = from.storage().file;
  const auto& b = to.storage().file;
  if (a && b && a->disk == b->disk && a->inode == b->inode)
    return (to.data() - b->start) - (from.data() - a->start);
  return int128{reinterpret_cast<intptr_t>(to.data())} - reinterpret_cast<intptr_t>(from.data());
}

}  // namespace

int64_t checked_bytes(const Dims& shape, DType dtype) {
  if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; })) {
    fail(Status::invalid_argument, "shape ", shape, " has a negative extent");
  }
  int64_t bytes = item_bytes(dtype);
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(bytes, std::max<int64_t>(extent, 1), &bytes)) {
      fail(Status::overflow, "shape ", shape, " of ", dtype, " takes more than 2^63 - 1 bytes");
    }
  }
  return shape.contains(0) ? 0 : bytes;
}

Dims axis_order(int64_t rank, Order order) {
  const Dims axes = Dims::counting(0, rank);
  return order == Order::row_major ? axes : axes.reversed();
}

Dims contiguous_strides(const Dims& shape, const Dims& axis_order) {
  Dims strides = shape;
  int64_t stride = 1;
  for (int64_t place = shape.size() - 1; place >= 0; --place) {
    strides[axis_order[place]] = stride;
    stride *= std::max<int64_t>(shape[axis_order[place]], 1);
  }
  return strides;
}

Array::Array(std::shared_ptr<Storage> storage, std::byte* data, DType dtype, const Dims& shape,
             const Dims& strides, bool read_only)
    : storage_(std::move(storage)),
      place_(reinterpret_cast<intptr_t>(data)),
      size_(checked_bytes(shape, dtype) == 0 ? 0 : shape.product()),
      dtype_(dtype),
      read_only_(read_only),
      shape_(shape),
      strides_(strides) {
  int128 below = 0;
  int128 above = item_bytes();
  for (int64_t axis = 0; axis < rank(); ++axis) {
    const int128 step = int128{strides[axis]} * item_bytes();
    const int128 length = step < 0 ? -step : step;
    (step < 0 ? below : above) += length * std::max<int64_t>(shape[axis] - 1, 0);
    if (length > INT64_MAX || below + above > INT64_MAX) {
      fail(Status::overflow, "strides ", strides, " of shape ", shape, " span over 2^63 - 1 bytes");
    }
  }
  if (size_ == 0) return;
  reach_below_ = static_cast<int64_t>(below);
  reach_above_ = static_cast<int64_t>(above);
  read_only_ = read_only_ || may_repeat_elements(shape, strides);
}

Array Array::view(int64_t offset, const Dims& shape, const Dims& strides) const {
  Array part(storage_, nullptr, dtype_, shape, strides, read_only_);
  part.place_ = part.size_ == 0 ? place_ : place_ + offset * item_bytes();
  part.is_promised_unchanged_ = is_promised_unchanged_;
  return part;
}

Array Array::reinterpreted(int64_t bytes, DType dtype, const Dims& shape,
                           const Dims& strides) const {
  storage_->store();
  Array other(storage_, nullptr, dtype, shape, strides, read_only_);
  other.place_ = place_ + bytes;
  return other;
}

Array Array::promised_unchanged() const {
  Array promised = *this;
  promised.read_only_ = promised.is_promised_unchanged_ = true;
  return promised;
}

Array Array::checked_view(int64_t offset, const Dims& shape, const Dims& strides,
                          bool read_only) const {
  Array part = view(0, shape, strides);
  part.read_only_ = part.read_only_ || read_only;
  if (part.size_ == 0) return part;
  const int128 start = int128{offset} * item_bytes();
  if (start - part.reach_below_ < -reach_below_ || start + part.reach_above_ > reach_above_) {
    fail(Status::out_of_range, "shape ", shape, " with strides ", strides, " from offset ", offset,
         " reaches outside x");
  }
  part.place_ += offset * item_bytes();
  return part;
}

bool Array::is_contiguous(Order order) const {
  int64_t wanted = 1;
  for (int64_t step = 0; step < rank() && size_ > 0; ++step) {
    const int64_t axis = order == Order::row_major ? rank() - 1 - step : step;
    if (shape_[axis] > 1 && strides_[axis] != wanted) return false;
    wanted *= shape_[axis];
  }
  return true;
}

Dims Array::axis_order() const {
  const auto place = [&](int64_t axis) {
    return std::pair(strides_[axis] == 0 ? INT64_MIN : -std::abs(strides_[axis]), axis);
  };
  Dims axes = Dims::counting(0, rank());
  std::ranges::sort(axes, {}, place);
  return axes;
}

bool Array::may_overlap(const Array& other) const {
  const std::optional<int128> distance = distance_between(*this, other);
  return distance && size_ > 0 && other.size_ > 0 && device() == other.device() &&
         *distance - other.reach_below_ < reach_above_ &&
         *distance + other.reach_above_ > -reach_below_;
}

bool Array::lines_up_with(const Array& other) const {
  if (distance_between(*this, other) != 0 || item_bytes() != other.item_bytes() ||
      shape_ != other.shape_) {
    return false;
  }
  for (int64_t axis = 0; axis < rank(); ++axis) {
    if (shape_[axis] > 1 && strides_[axis] != other.strides_[axis]) return false;
  }
  return true;
}

bool Array::coincides_with(const Array& other) const {
  return lines_up_with(other) && data() == other.data();
}

}  // namespace lx

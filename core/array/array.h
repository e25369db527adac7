// An array is a view: a shared storage, the address of its first element, and a dtype, a shape and
// strides. Copying one copies no elements.
//
//   const Array x = allocate({rows, columns}, DType::float32, Device{});  // backend/devices.h
//   const Array last_column = picked(x, 1, columns - 1);                  // array/views.h
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "array/dims.h"
#include "array/dtype.h"
#include "array/missing.h"
#include "array/storage.h"

namespace lx {

enum class Order : int32_t { row_major, column_major };

/// The bytes that a shape takes. Refuses a negative extent, and a product past 2^63 - 1 with empty
/// axes counted as 1, so that the product of any of the extents fits too.
int64_t checked_bytes(const Dims& shape, DType dtype);

/// The axes of a contiguous layout, from the slowest to the fastest.
Dims axis_order(int64_t rank, Order order);

/// For a shape that has been checked.
Dims contiguous_strides(const Dims& shape, const Dims& axis_order);

class TapeNode;

/// How an array came about, for gradients. Operators neither read it nor pass it on.
struct Trace {
  /// The call that made the array, if it is tracked, and which of its results this is.
  std::shared_ptr<const TapeNode> node;
  int64_t result = 0;
  /// That of the storage at the time.
  uint64_t version = 0;
};

/// A strided view of storage. Copying it shares the elements, and `const` does not cover them.
class Array {
 public:
  /// Checks the shape and the reach of the strides, which count elements.
  Array(std::shared_ptr<Storage> storage, std::byte* data, DType dtype, const Dims& shape,
        const Dims& strides, bool read_only = false);

  /// Other elements of the same storage, starting `offset` elements from this array's first.
  Array view(int64_t offset, const Dims& shape, const Dims& strides) const;
  /// The same for a user's numbers. It refuses to reach past this array's lowest or highest
  /// element.
  Array checked_view(int64_t offset, const Dims& shape, const Dims& strides, bool read_only) const;

  /// The same bytes as elements of any dtype, from `bytes` past this array's first. It stores a
  /// deferred array.
  Array reinterpreted(int64_t bytes, DType dtype, const Dims& shape, const Dims& strides) const;
  /// A read-only view whose owner promises that nobody else writes to the elements.
  Array promised_unchanged() const;

  /// It stores a deferred array first.
  std::byte* data() const {
    return reinterpret_cast<std::byte*>(storage_->origin() + place_);  // NOLINT(*-int-to-ptr)
  }
  /// Of the first element, in bytes from the origin of the storage.
  int64_t place() const { return place_; }
  bool is_deferred() const { return storage_->is_deferred(); }
  DType dtype() const { return dtype_; }
  int64_t item_bytes() const { return lx::item_bytes(dtype_); }
  Device device() const { return storage_->device(); }
  const Storage& storage() const { return *storage_; }
  const Dims& shape() const { return shape_; }
  const Dims& strides() const { return strides_; }
  int64_t rank() const { return shape_.size(); }
  int64_t size() const { return size_; }
  int64_t bytes() const { return size_ * item_bytes(); }
  /// The bytes from the lowest element to the end of the highest.
  int64_t reach() const { return reach_below_ + reach_above_; }
  /// The part of that which lies before the first element.
  int64_t reach_below() const { return reach_below_; }
  bool read_only() const { return read_only_; }
  bool is_promised_unchanged() const { return is_promised_unchanged_; }

  bool is_contiguous(Order order) const;
  /// The axes from the slowest in memory to the fastest. Those of stride 0 count as slowest.
  Dims axis_order() const;

  /// Whether the ranges of bytes meet, in memory or in a file. Those of interleaved arrays do.
  bool may_overlap(const Array& other) const;
  /// Whether each index names the same place, in memory or in a file, in both. The bytes may still
  /// differ: on overlayfs, a file and the copy that is made for writing share an inode number.
  bool lines_up_with(const Array& other) const;
  /// Whether each index names the same address in both.
  bool coincides_with(const Array& other) const;
  /// How many arrays have this storage.
  int64_t owners() const { return storage_.use_count(); }
  bool is_sole_owner() const { return owners() == 1; }

  Trace trace;
  /// Operators do not read it. Their entry points set that of each result, as the table says.
  std::optional<MissingCode> missing;

 private:
  std::shared_ptr<Storage> storage_;
  intptr_t place_;
  int64_t size_;
  int64_t reach_below_ = 0;  // bytes before place_ that elements cover, and from place_ on
  int64_t reach_above_ = 0;
  DType dtype_;
  bool read_only_;
  bool is_promised_unchanged_ = false;
  Dims shape_;
  Dims strides_;
};

}  // namespace lx

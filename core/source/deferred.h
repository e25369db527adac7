// A deferred result is storage that holds an elementwise operation in place of its elements. Arrays
// view it as they would memory, so they have the strides of the eager result, and whoever reads one
// computes its tiles on the way.
//
//   const Array y = *deferred(MapOp::add, inputs, axis_order);  // if it may wait
//   const Program program(sliced(y, 0, 10, 20));                // program.h: what a reader runs
//   before_writing(inputs[0].array);                            // settling.h: y keeps its values
//
// A stored array is storage of the same kind, with chunks in place of an operation.
//
// [in doubt, it is stored] `Array::data()` stores a deferred array, so code that knows nothing of
// all this is right, and only takes the memory that it took before.
//
// [one lock] The operands of every deferred result, and who reads what, are guarded by the lock of
// the Graph. It is never held while elements are computed. An array may not end under it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "array/views.h"
#include "math/map_input.h"
#include "math/map_op.h"
#include "runtime/file_version.h"
#include "runtime/memory.h"
#include "runtime/progress.h"
#include "source/chunks.h"

namespace lx {

/// What computing one element of a result takes, in bytes of memory traffic or their like in time.
struct Cost {
  double computing = 0;
  /// The traffic that its temporaries would have made, had nothing been deferred.
  double spared = 0;
  /// The length of its program, which bounds the time to compile it and the depth of recursion.
  int64_t length = 0;
};

class Deferred final : public Storage, public std::enable_shared_from_this<Deferred> {
 public:
  struct Operand : MapInput {
    /// If the array is in a file.
    std::shared_ptr<const FileVersion> version;
  };

  /// The operands have one shape, in which the result is row-major. With no `function`, the one
  /// operand is only converted.
  Deferred(std::optional<MapOp> function, std::vector<Operand> given);
  explicit Deferred(std::shared_ptr<const Chunks> stored);
  ~Deferred() override;

  /// For an array that is deferred, or was.
  static Deferred& of(const Array& x) {
    return static_cast<Deferred&>(const_cast<Storage&>(x.storage()));
  }

  Array whole();
  int64_t bytes() const { return shape.product() * item_bytes(dtype); }
  /// From now on it is these elements, which are row-major, and needs its operands no more.
  void become(const Array& elements);

  void store() const override;
  bool is_private() const override { return is_deferred() || memory().is_private(); }
  int64_t owned_bytes() const override { return is_deferred() ? 0 : memory().owned_bytes(); }
  void before_use() const override;
  void before_write() const override { memory().before_write(); }

  const std::optional<MapOp> op;
  const DType dtype;
  const Dims shape;
  /// Null unless it is a stored array.
  const std::shared_ptr<const Chunks> chunks;
  /// Whether it is one, or was deferred from one.
  const bool reads_chunks;

  // Under the lock:
  std::vector<Operand> operands;
  Cost cost;
  double elements_computed = 0;
  int64_t times_read = 0;

 private:
  const Storage& memory() const;

  std::optional<Array> elements_;
  HeapCharge charge_;
};

inline bool reads_chunks(const Array& x) { return x.is_deferred() && Deferred::of(x).reads_chunks; }
/// Whether x is a view of a stored array.
inline bool is_in_chunks(const Array& x) { return x.is_deferred() && Deferred::of(x).chunks; }

/// The rest of it may be far larger than memory, so such a view is copied where another is stored.
inline bool is_part_of_stored(const Array& x) {
  return is_in_chunks(x) && unrepeated(x).bytes() < Deferred::of(x).bytes();
}

/// Within its lifetime, the elementwise operators of this call may defer. Others stay eager, since
/// a composite operator uses its temporaries as copies.
class Deferring {
 public:
  explicit Deferring(bool is_allowed) : outer_(std::exchange(call_.may_defer, is_allowed)) {}
  Deferring(const Deferring&) = delete;
  Deferring& operator=(const Deferring&) = delete;
  ~Deferring() { call_.may_defer = outer_; }

 private:
  Call& call_ = Call::current();
  bool outer_;
};

/// Whether the library would hear of a write to x in time, or else could tell afterwards.
bool can_wait(const Array& x);

/// The result of `op` on inputs of one shape, laid out in `axis_order`, or with no `op` the one
/// input converted. None if it is to be computed now.
std::optional<Array> deferred(std::optional<MapOp> op, std::span<const MapInput> inputs,
                              const Dims& axis_order);

/// The same result for any inputs, to be read within this call and then dropped.
Array fused(MapOp op, std::span<const MapInput> inputs, const Dims& axis_order);

// These two are defined in backend/devices.cpp.
/// The elements of x in new, row-major memory of its device.
Array copy_in_memory(const Array& x);
int64_t free_bytes(Device device);

}  // namespace lx

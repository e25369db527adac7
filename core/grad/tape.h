// The record of calls on tracked arrays. Each array points to the call that made it, and each call
// to those that made its inputs, so the tape lives as long as some result does.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "array/array.h"
#include "runtime/memory.h"

namespace lx {

/// All that the tape knows of an array that it does not keep.
struct ArrayMeta {
  explicit ArrayMeta(const Array& x) : shape(x.shape()), dtype(x.dtype()), device(x.device()) {}
  Dims shape;
  DType dtype;
  Device device;
};

class TapeNode {
 public:
  /// From the gradient of each result to that of one input.
  using Pullback = std::function<Array(std::span<const Array>)>;

  struct Input {
    Trace source;
    Pullback pullback;
    HeapCharge closure_charge{0};
    HeapCharge charge{sizeof(Input)};
  };

  struct Result {
    ArrayMeta meta;
    /// A view of what `track` was given may change, as parameters do between steps.
    bool is_variable = false;
    HeapCharge charge{sizeof(Result)};
  };

  static std::shared_ptr<TapeNode> make();

  std::vector<Input> inputs;
  std::vector<Result> results;
  /// Why no gradient can pass, if none can. With no inputs, nothing is known of what came before.
  std::string fault;
  Status fault_status = Status::invalid_argument;

 private:
  static void destroy(TapeNode* node);

  TapeNode* next_to_destroy_ = nullptr;
  HeapCharge charge_{sizeof(TapeNode) + 2 * sizeof(std::shared_ptr<TapeNode>)};
};

namespace grad {

/// This thread's. While it is off, results are not tracked.
bool is_recording();
void set_recording(bool on);

/// Whether tracked values were written into the array, by a call that gave another handle or none.
inline bool is_overwritten(const Array& x) {
  return x.storage().tracked_version.load(std::memory_order_relaxed) > x.trace.version;
}

inline bool is_tracked(const Array& x) {
  return x.trace.node || (is_overwritten(x) && is_float(x.dtype()));
}

/// The trace of a tracked array, behind a fault if its elements are no longer what that describes.
Trace checked_trace(const Array& x);

}  // namespace grad
}  // namespace lx

// Differences are taken one slab of the result at a time, from a window of the input that is n
// positions longer.
#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/in_order.h"

namespace lx::ops {
namespace {

/// x with what goes before and after it along an axis, which are never joined whole.
class Extended {
 public:
  Extended(const Array& x, int64_t axis, const std::optional<Operand>& prepend,
           const std::optional<Operand>& append)
      : axis_(axis), dtype_(x.dtype()), device_(x.device()) {
    for (const std::optional<Operand>* end : {&prepend, &append}) {
      if (*end) dtype_ = promote(dtype_, promoted(x, **end));
    }
    if (prepend) add(as_end(x, *prepend, "prepend"));
    add(x);
    if (append) add(as_end(x, *append, "append"));
  }

  DType dtype() const { return dtype_; }
  int64_t length() const { return length_; }
  const std::vector<Array>& parts() const { return parts_; }

  /// A view if the box lies in one part, and otherwise a copy in the layout `axis_order`.
  Array window(const Slab& box, const Dims& axis_order) const {
    std::vector<Array> shares;
    for (int64_t start = box.start[axis_]; const Array& part : parts_) {
      Slab share = box;
      share.start[axis_] = std::max<int64_t>(start, 0);
      share.shape[axis_] =
          std::min(start + box.shape[axis_], part.shape()[axis_]) - share.start[axis_];
      if (share.shape[axis_] > 0) shares.push_back(share.of(part));
      start -= part.shape()[axis_];
    }
    if (shares.size() == 1 && shares[0].dtype() == dtype_ && shares[0].device() == device_)
      return shares[0];
    Array joined = allocate(box.shape, dtype_, device_, axis_order);
    for (int64_t start = 0; const Array& share : shares) {
      backend(device_).copy(share, sliced(joined, axis_, start, start + share.shape()[axis_]));
      start += share.shape()[axis_];
    }
    return joined;
  }

 private:
  Array as_end(const Array& x, const Operand& end, const char* name) const {
    const Axis along(x, axis_);
    Array given = as_array(end, dtype_, name);
    if (given.rank() == 0) return broadcast(given, along.shape_with({1}), name);
    if (given.rank() != x.rank() || given.shape() != along.shape_with({given.shape()[axis_]})) {
      fail(Status::invalid_argument, name, " has shape ", given.shape(), ", which differs from ",
           x.shape(), " on another axis than ", axis_);
    }
    return given;
  }

  void add(const Array& part) {
    length_ = checked_extent(int128{length_} + part.shape()[axis_]);
    parts_.push_back(part);
  }

  int64_t axis_;
  DType dtype_;
  Device device_;
  int64_t length_ = 0;
  std::vector<Array> parts_;
};

Array difference(const Array& x, int64_t axis, const std::optional<Array>& out) {
  const Array later = sliced(x, axis, 1, x.shape()[axis]);
  const Array earlier = sliced(x, axis, 0, x.shape()[axis] - 1);
  return x.dtype() == DType::boolean ? not_equal(later, earlier, out)
                                     : subtract(later, earlier, out);
}

void differences_by_slabs(const Extended& input, int64_t axis, int64_t n, const Array& result) {
  // Slabs take whole spans of the axis, so that the n positions they share are a small part.
  const int64_t length = result.shape()[axis];
  const int64_t span = std::clamp<int64_t>(saturating_product(4, n), 1, length);
  Dims spans = result.shape();
  spans[axis] = ceil_div(length, span);
  const Dims axis_order = result.axis_order();
  const int64_t most = std::max<int64_t>(slab_elements(result.device()) / (span + n), 1);
  for_each_slab(spans, axis_order, most, [&](Slab box) {
    box.start[axis] *= span;
    box.shape[axis] = std::min(box.shape[axis] * span, length - box.start[axis]);
    const Array target = box.of(result);
    box.shape[axis] += n;
    Array values = input.window(box, axis_order);
    if (n == 0) return backend(target).copy(values, target);
    for (int64_t done = 1; done < n; ++done) values = difference(values, axis, std::nullopt);
    difference(values, axis, target);
  });
}

}  // namespace

Array diff(const Array& x, int64_t n, int64_t axis, const std::optional<Operand>& prepend,
           const std::optional<Operand>& append, const std::optional<Array>& out) {
  const int64_t along = checked_axis(axis, x.shape());
  check_count(n, "n");
  const Dims axes = x.axis_order();
  const bool is_by_slabs = n != 1 || prepend || append;
  const Array readable = is_by_slabs ? unpermuted(readable_in_order(permuted(x, axes)), axes) : x;
  const Extended input(readable, along, prepend, append);
  std::vector<const Array*> inputs;
  for (const Array& part : input.parts()) inputs.push_back(&part);
  ResultSpec spec = resized(x, along, std::max<int64_t>(input.length() - n, 0));
  spec.dtype = input.dtype();
  return produce(out, spec, inputs, [&](const Array& result) {
    if (n == 1 && inputs.size() == 1) {
      difference(x, along, result);
    } else {
      differences_by_slabs(input, along, n, result);
    }
  });
}

}  // namespace lx::ops

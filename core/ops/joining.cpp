#include <functional>
#include <numeric>

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/output.h"
#include "runtime/progress.h"

namespace lx::ops {

Array concat(const std::vector<Array>& arrays, std::optional<int64_t> axis,
             const std::optional<Array>& out) {
  if (arrays.empty())
    fail(Status::invalid_argument, "arrays is empty, but needs one array or more");
  const Array& first = arrays.front();
  const Axis joined(first, axis);
  std::vector<const Array*> inputs;
  std::vector<DType> dtypes;
  int64_t length = 0;
  for (const Array& x : arrays) {
    if (axis &&
        (x.rank() != first.rank() || Axis(x, axis).shape_with({}) != joined.shape_with({}))) {
      fail(Status::invalid_argument, "array ", inputs.size(), " has shape ", x.shape(),
           ", which differs from ", first.shape(), " on another axis than ", joined.first());
    }
    length = checked_extent(int128{length} + Axis(x, axis).length());
    inputs.push_back(&x);
    dtypes.push_back(x.dtype());
  }
  // Promotion is not associative. Floats first gives the narrowest dtype, as in NumPy.
  std::ranges::sort(dtypes, std::greater());
  const DType dtype = std::accumulate(dtypes.begin(), dtypes.end(), DType::boolean, promote);

  return produce(
      out, {joined.shape_with({length}), dtype, first.device()}, inputs, [&](const Array& result) {
        const WorkEstimate estimate(result.size());
        int64_t start = 0;
        for (const Array& x : arrays) {
          const int64_t stop = start + Axis(x, axis).length();
          const Array part = sliced(result, joined.first(), start, stop);
          if (x.size() > 0)
            backend(x).copy(x, axis ? part : reshape(part, x.shape(), Order::row_major, false));
          start = stop;
        }
      });
}

Array stack(const std::vector<Array>& arrays, int64_t axis, const std::optional<Array>& out) {
  std::vector<Array> layers;
  for (const Array& x : arrays) {
    if (x.shape() != arrays.front().shape()) {
      fail(Status::invalid_argument, "array ", layers.size(), " has shape ", x.shape(),
           ", but the first has shape ", arrays.front().shape());
    }
    layers.push_back(expand_dims(x, {axis}));
  }
  return concat(layers, axis, out);
}

}  // namespace lx::ops

#include "ops/operators.h"
#include "ops/support/axes.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// Whether each value belongs after its probe. Comparisons with NaN are false, but NaN is largest.
Array goes_after(const Array& probes, const Array& values, SearchSide side) {
  if (side == SearchSide::right)
    return where(equal(values, values, {}), less_equal(probes, values, {}), Scalar(true), {});
  return where(greater_equal(probes, values, {}), Scalar(false), equal(probes, probes, {}), {});
}

/// A binary search made of operators, for an x that the primitive cannot take as it is.
void bisect(const Array& x, const std::optional<Array>& sorter, const Array& values,
            SearchSide side, const Array& result) {
  for_each_slab(reads_chunks(values) ? values : result, [&](const Slab& slab) {
    const Array passed = zeros(slab.shape, DType::int64, Order::row_major, x.device(), {});
    for (int64_t open = x.size(); open > 0;) {
      const int64_t step = std::max<int64_t>(open / 2, 1);
      const Array places = add(passed, Scalar(step - 1), {});
      const Array probes = take(x, sorter ? take(*sorter, places, 0, {}) : places, 0, {});
      add(passed, multiply(goes_after(probes, slab.of(values), side), Scalar(step), {}), passed);
      open -= step;
    }
    backend(x).copy(passed, slab.of(result));
  });
}

void find_places(const Array& x, const std::optional<Array>& sorter, const Array& values,
                 SearchSide side, const Array& result) {
  if (straddle_int64(x.dtype(), values.dtype())) return bisect(x, sorter, values, side, result);
  const DType dtype = ranked_as(promote(x.dtype(), values.dtype()));
  const bool is_ready = !sorter && x.dtype() == dtype;
  if (!is_ready && x.size() > slab_elements(x.device()))
    return bisect(x, sorter, values, side, result);

  const Array sorted = is_ready ? x : astype(sorter ? take(x, *sorter, 0, {}) : x, dtype, {});
  const Dims axes = result.axis_order();
  backend(x).search({sorted, 1}, Lines::along(values, axes), side == SearchSide::right,
                    Lines::along(result, axes));
}

}  // namespace

Array searchsorted(const Array& x, const Operand& values, SearchSide side,
                   const std::optional<Array>& sorter, const std::optional<Array>& out) {
  check_is_vector(x, "x");
  if (sorter) {
    check_shaped_like(x, *sorter, "sorter");
    Axis(x, 0).check_positions(*sorter, "sorter");
  }
  const Array sought = comparable_with(x.dtype(), values, "values");
  return produce(out, {sought.shape(), DType::int64, x.device()},
                 {&x, &sought, sorter ? &*sorter : &x}, [&](const Array& result) {
                   if (x.size() == 0) return backend(x).clear(result);
                   find_places(x, sorter, sought, side, result);
                 });
}

}  // namespace lx::ops

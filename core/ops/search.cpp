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

Array elements_at(const Array& x, const Array& places) {
  Array elements = allocate(places.shape(), x.dtype(), x.device());
  backend(x).gather({x, 1}, places, {elements, places.rank()});
  return elements;
}

/// Checks a copy of the entries, since another process may write to a mapped sorter.
Array sorted_at(const Array& x, const std::optional<Array>& sorter, const Array& places) {
  if (!sorter) return elements_at(x, places);
  const Array entries = elements_at(*sorter, places);
  Axis(x, 0).check_positions(entries, "sorter");
  return elements_at(x, entries);
}

/// A search made of operators, for an x that the primitive cannot take as it is. A round has a
/// fixed cost, so few values probe many places in each.
void search_by_probing(const Array& x, const std::optional<Array>& sorter, const Array& values,
                       SearchSide side, const Array& result) {
  constexpr int64_t probes_per_round = 256;
  for_each_slab(reads_chunks(values) ? values : result, [&](const Slab& slab) {
    const int64_t count = slab.shape.product();
    const int64_t parts = 2 + probes_per_round / count;
    // A host scalar must stay one.
    const Array sought =
        values.rank() == 0 ? values : reshape(slab.of(values), {count}, Order::row_major, {});
    Array last_passed =
        full({count}, Scalar(int64_t{-1}), DType::int64, Order::row_major, x.device(), {});
    for (int64_t open = x.size(); open > 0;) {
      const int64_t step = open / parts + 1;
      const Array offsets = arange(Scalar(open % step + 1), Scalar(open + 1), Scalar(step),
                                   DType::int64, x.device(), {});
      const Array places = add(last_passed, *reshaped(offsets, {offsets.size(), 1}), {});
      where(goes_after(sorted_at(x, sorter, places), sought, side), places, last_passed, places);
      last_passed =
          offsets.size() == 1 ? picked(places, 0, 0) : max(places, Dims{0}, false, {}, {});
      open = step - 1;
    }
    add(*reshaped(last_passed, slab.shape), Scalar(int64_t{1}), slab.of(result));
  });
}

/// Whether probing beats a pass over x. The values are then one slab, so a refusal writes nothing.
bool are_few(const Array& values, const Array& x) {
  constexpr int64_t fixed_cost = 1 << 14;  // in elements of that pass
  return !reads_chunks(values) && values.size() <= slab_elements(x.device()) &&
         fixed_cost + 4 * values.size() * bit_width(x.size()) < x.size();
}

void find_places(const Array& x, const std::optional<Array>& sorter, const Array& values,
                 SearchSide side, const Array& result) {
  if (straddle_int64(x.dtype(), values.dtype()))
    return search_by_probing(x, sorter, values, side, result);
  const DType dtype = ranked_as(promote(x.dtype(), values.dtype()));
  const bool is_ready = !sorter && x.dtype() == dtype;
  if (!is_ready && (x.size() > slab_elements(x.device()) || are_few(values, x)))
    return search_by_probing(x, sorter, values, side, result);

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
    check_holds_integers(*sorter, "sorter");
  }
  const Array sought = comparable_with(x.dtype(), values, "values");
  if (sorter && !are_few(sought, x)) Axis(x, 0).check_positions(*sorter, "sorter");
  return produce(out, {sought.shape(), DType::int64, x.device()},
                 {&x, &sought, sorter ? &*sorter : &x}, [&](const Array& result) {
                   if (x.size() == 0) return backend(x).clear(result);
                   find_places(x, sorter, sought, side, result);
                 });
}

}  // namespace lx::ops

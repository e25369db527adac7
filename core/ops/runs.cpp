// One read, a slab at a time. The runs that start in each slab are kept, and joined at the end.
#include <vector>

#include "ops/operators.h"
#include "ops/support/checks.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "runtime/budget_exemption.h"
#include "runtime/progress.h"

namespace lx::ops {
namespace {

struct RunsOfSlab {
  Array values;
  /// Positions in x.
  Array starts;
};

/// An operator would count each part as a further read of a deferred result, and soon store it all.
Array computed_part(const Array& part) {
  if (!part.is_deferred()) return part;
  Array elements = allocate(part.shape(), part.dtype(), part.device());
  backend(part).copy(part, elements);
  return elements;
}

std::vector<RunsOfSlab> runs_by_slab(const Array& x, Missing missing) {
  std::vector<RunsOfSlab> runs;
  const Device device = x.device();
  std::optional<Array> last;
  for_each_slab(x, [&](const Slab& slab) {
    const int64_t count = slab.shape[0];
    const Array elements = computed_part(slab.of(x));
    const Array starts_run = allocate({count}, DType::boolean, device);
    const Array head = picked(starts_run, 0, 0);
    fill(head, Scalar(true));
    if (last) not_equal(picked(elements, 0, 0), *last, head);
    not_equal(sliced(elements, 0, 1, count), sliced(elements, 0, 0, count - 1),
              sliced(starts_run, 0, 1, count));
    if (missing)
      logical_or(starts_run, equal(elements, Scalar::of_bits(*missing, x.dtype()), {}), starts_run);
    last = astype(picked(elements, 0, count - 1), x.dtype(), {});

    const BudgetExemption none(0);  // these are kept
    const Array starts = picked(nonzero(starts_run, {}), 0, 0);
    if (starts.size() == 0) return;
    const Array values = allocate(starts.shape(), x.dtype(), device);
    backend(x).gather({elements, 1}, starts, {values, 1});
    runs.push_back({values, add(starts, Scalar(slab.start[0]), starts)});
  });
  return runs;
}

}  // namespace

std::array<Array, 2> run_lengths(const Array& x, const std::optional<Scalar>& skip,
                                 const std::optional<Array>& out_values,
                                 const std::optional<Array>& out_lengths) {
  check_is_vector(x, "x");
  const std::vector<RunsOfSlab> runs = runs_by_slab(x, missing_in(x.dtype(), skip));
  int64_t count = 0;
  for (const RunsOfSlab& some : runs) count += some.values.size();

  // x has been read, so the results may overlap it.
  const Output values(
      out_values,
      {.shape = {count}, .dtype = x.dtype(), .device = x.device(), .out_name = "out_values"}, {});
  const Output lengths(
      out_lengths,
      {.shape = {count}, .dtype = DType::int64, .device = x.device(), .out_name = "out_lengths"},
      std::array{&values.array()});
  const WorkEstimate estimate(count, 2);
  int64_t first = 0;
  for (size_t i = 0; i < runs.size(); ++i) {
    const Array& starts = runs[i].starts;
    const int64_t last = starts.size() - 1;
    const auto own = [&](const Output& all) {
      return sliced(all.array(), 0, first, first + last + 1);
    };
    backend(x).copy(runs[i].values, own(values));
    subtract(sliced(starts, 0, 1, last + 1), sliced(starts, 0, 0, last),
             sliced(own(lengths), 0, 0, last));
    const Operand end =
        i + 1 < runs.size() ? Operand(picked(runs[i + 1].starts, 0, 0)) : Scalar(x.size());
    subtract(end, picked(starts, 0, last), picked(own(lengths), 0, last));
    first += starts.size();
  }
  return {values.finish(), lengths.finish()};
}

}  // namespace lx::ops

#include "grad/formulas.h"

#include "ops/operators.h"
#include "ops/support/operands.h"
#include "ops/support/output.h"
#include "ops/support/slabs.h"
#include "source/deferred.h"
#include "source/storing.h"

namespace lx::grad {

using namespace ops;

namespace {

Array with_rank(const Array& x, int64_t rank) {
  return broadcast(x, Dims::filled(rank - x.rank(), 1) + x.shape(), "an operand");
}

DType seen_as(DType dtype, DType working) {
  if (dtype == DType::boolean) return dtype;
  return is_float(dtype) ? promote(dtype, working) : working;
}

}  // namespace

Array evaluate_formula(const ArrayMeta& result, Formula formula,
                       std::span<const Operand> operands) {
  const DType working = unhalved(std::get<Array>(operands[0]).dtype());
  Dims shape = result.shape;
  std::vector<Array> arrays;
  for (const Operand& operand : operands) {
    // Nothing writes to them before this returns.
    arrays.push_back(lazy(as_array(operand, result.dtype, "an operand")));
    shape = broadcast_shapes(shape, arrays.back().shape());
  }
  Dims order = axis_order(shape.size(), Order::row_major);
  for (Array& x : arrays) {
    x = unrepeated(with_rank(x, shape.size()));
    if (x.shape() == shape) order = x.axis_order();
  }

  const bool sums = shape.product() != result.shape.product();
  const Dims padded = Dims::filled(shape.size() - result.shape.size(), 1) + result.shape;
  const Array total = allocate(padded, sums ? DType::float64 : result.dtype, result.device, order,
                               sums ? Contents::zeros : Contents::unspecified);
  // Deferred terms take no room. Slabs are for many sums, and for a device, which stores parts of a
  // long formula.
  const int64_t slab_size = slab_elements(result.device);
  const bool is_one_pass = result.device == Device{} && (!sums || total.size() <= slab_size);
  const int64_t at_a_time = is_one_pass ? INT64_MAX : slab_size;
  for_each_slab(shape, order, at_a_time, [&](const Slab& slab) {
    const Array values = [&] {
      const Deferring deferring(true);
      std::vector<Array> terms;
      terms.reserve(arrays.size());
      for (const Array& x : arrays)
        terms.push_back(converted(slab.of(x), seen_as(x.dtype(), working)));
      return broadcast_to(formula(terms), slab.shape);
    }();
    expect_reads(values);
    const Array part = slab.of(total);
    if (sums) {
      add(part, summed_to(values, part.shape(), DType::float64), part);
    } else {
      assign(part, {}, values);
    }
  });
  return reshape(converted(total, result.dtype), result.shape, Order::row_major, false);
}

}  // namespace lx::grad

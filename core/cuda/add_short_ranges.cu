// A short range lies in at most two stripes of x. Those parts are sorted by stripe, stably, and one
// thread then adds all the parts of each stripe.
#include "cuda/backend.h"
#include "cuda/cub_sort.h"
#include "cuda/thread_coord.cuh"
#include "math/scatter_add.h"
#include "runtime/partition.h"

namespace lx::cuda {
namespace {

/// Two parts for each range from `first` on: the stripe of each, and the number of its range.
struct RangeParts {
  Operand starts;
  Operand ends;
  int64_t first;
  uint64_t* stripes;
  uint32_t* numbers;
  /// What an empty part has for its stripe.
  uint64_t nowhere;
};

struct FindStripes {
  Plan plan;
  RangeParts parts;

  __device__ void operator()(int64_t item) const {
    const Line<int64_t> starts(parts.starts, 0);
    const Line<int64_t> ends(parts.ends, 0);
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t j, int) {
      const int64_t start = starts.get(parts.first + j / 2);
      const int64_t end = ends.get(parts.first + j / 2);
      const int64_t stripe = start / short_range + j % 2;
      const bool is_empty = end <= start || end <= stripe * short_range;
      parts.stripes[j] = is_empty ? parts.nowhere : stripe;
      parts.numbers[j] = static_cast<uint32_t>(j / 2);
    });
  }
};

template <class T, class Add>
struct AddToStripes {
  Plan plan;
  RangeParts parts;
  Operand values;
  Operand x;

  __device__ void operator()(int64_t item) const {
    const Line<T> line(x, 0);
    ThreadCoord(plan, item).for_each_run<1>([&](int64_t j, int) {
      const uint64_t stripe = parts.stripes[j];
      if (stripe == parts.nowhere || (j > 0 && parts.stripes[j - 1] == stripe)) return;
      const int64_t low = static_cast<int64_t>(stripe) * short_range;
      for (; j < plan.length && parts.stripes[j] == stripe; ++j) {
        const int64_t range = parts.first + parts.numbers[j];
        const T value = Line<T>(values, 0).get(range);
        const int64_t start = std::max(Line<int64_t>(parts.starts, 0).get(range), low);
        const int64_t end = std::min(Line<int64_t>(parts.ends, 0).get(range), low + short_range);
        for (int64_t i = start; i < end; ++i) line.set(i, cast<T>(Add{}(line.get(i), value)));
      }
    });
  }
};

}  // namespace

void CudaBackend::add_short_ranges(ScatterOp op, const Array& starts, const Array& ends,
                                   const Array& values, const Array& x) const {
  const Partition batches(starts.size(),
                          std::min<int64_t>(gpu_.limits().batch_items / 32, UINT32_MAX));
  const int64_t stripe_count = ceil_div(x.size(), short_range);
  const SortBuffers<uint64_t> stripe_buffers(gpu_, 2 * batches.size());
  const SortBuffers<uint32_t> number_buffers(gpu_, 2 * batches.size());
  for (const Span some : batches) {
    gpu_.poll();
    const Plan plan = Batch(1).plan(gpu_, 2 * some.count, bytes_of<uint64_t>);
    TwoBuffers<uint64_t> stripes = stripe_buffers.get();
    TwoBuffers<uint32_t> numbers = number_buffers.get();
    const auto parts = [&] {
      return RangeParts{Operand::flat(starts, DType::int64),
                        Operand::flat(ends, DType::int64),
                        some.first,
                        stripes.current,
                        numbers.current,
                        static_cast<uint64_t>(stripe_count)};
    };
    launch(gpu_, FindStripes{plan, parts()});
    radix_sort(gpu_, stripes, numbers, plan.length, bit_width(stripe_count));
    with_addition(x.dtype(), op == ScatterOp::saturating_add, [&]<class T, class Add>(T, Add) {
      launch(gpu_, AddToStripes<T, Add>{plan, parts(), Operand::flat(values, x.dtype()),
                                        Operand::flat(x, x.dtype())});
    });
  }
}

}  // namespace lx::cuda

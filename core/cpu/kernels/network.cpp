// Batcher's merge exchange (Knuth, algorithm 5.2.2M), on a matrix in the cache. Its comparisons do
// not depend on the data, so each lane of a vector can sort a column of its own.
#include "cpu/kernels/network.h"

#include <algorithm>

#include "array/integers.h"
#include "cpu/kernels/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/network.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class K>
HWY_INLINE void exchange(K* lower, K* higher, int64_t count) {
  const hn::ScalableTag<K> tag;
  for (int64_t i = 0; i < count; i += static_cast<int64_t>(hn::Lanes(tag))) {
    const auto a = hn::LoadU(tag, lower + i);
    const auto b = hn::LoadU(tag, higher + i);
    hn::StoreU(hn::Min(a, b), tag, lower + i);
    hn::StoreU(hn::Max(a, b), tag, higher + i);
  }
}

template <class K>
void sort_columns(void* matrix, int64_t rows, int64_t columns) {
  auto* keys = static_cast<K*>(matrix);
  // Every other run of rows, from `first` on, meets the rows `distance` further on.
  const auto exchange_runs = [&](int64_t first, int64_t run, int64_t distance) HWY_ATTR {
    for (int64_t row = first; row + distance < rows; row += 2 * run) {
      exchange(keys + row * columns, keys + (row + distance) * columns,
               std::min(run, rows - distance - row) * columns);
    }
  };
  const int64_t longest = (int64_t{1} << bit_width(rows - 1)) / 2;
  for (int64_t run = longest; run > 0; run /= 2) {
    exchange_runs(0, run, run);
    for (int64_t reach = longest; reach > run; reach /= 2) exchange_runs(run, run, reach - run);
  }
}

NetworkKernel find_network(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> NetworkKernel { return sort_columns<K>; });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_network);

NetworkKernel network_kernel(DType dtype) { return LX_DISPATCH(find_network)(dtype); }

}  // namespace lx::cpu
#endif

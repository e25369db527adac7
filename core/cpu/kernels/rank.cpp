// The vector half of sorting and selecting: turns elements into keys, in one read.
#include "cpu/kernels/rank.h"

#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/prefetch.h"
#include "exec/cuts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/rank.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class K, bool floats>
KeyRange make_keys(const Ranking& given, const void* elements, int64_t count, void* keys) {
  const Ranking ranking = given;
  const auto* __restrict source = static_cast<const K*>(elements);
  auto* __restrict target = static_cast<K*>(keys);
  K lowest = std::numeric_limits<K>::max();
  K highest = 0;
  for (const Span run : Cuts(count, prefetched_run<K>)) {
    prefetch_beyond(source + run.first, run.count);
    for (int64_t i = run.first; i < run.end(); ++i) {
      const K key = ranking.key<floats>(source[i]);
      target[i] = key;
      lowest = std::min(lowest, key);
      highest = std::max(highest, key);
    }
  }
  return {lowest, highest};
}

template <class K, bool floats>
void lowest_keys(const Ranking& given, const void* elements, int64_t count, int64_t group,
                 void* results) {
  const Ranking ranking = given;
  auto* next = static_cast<K*>(results);
  for (const Span members : Cuts(count, group)) {
    const K* source = static_cast<const K*>(elements) + members.first;
    prefetch_beyond(source, std::min(members.count, 4 * prefetched_run<K>));
    K lowest = std::numeric_limits<K>::max();
    for (int64_t i = 0; i < members.count; ++i)
      lowest = std::min(lowest, ranking.key<floats>(source[i]));
    *next++ = lowest;
  }
}

template <class K, bool floats>
void lower_keys(const Ranking& given, const Block& elements, void* results) {
  const Ranking ranking = given;
  const Block block = elements;
  auto* __restrict lowest = static_cast<K*>(results);
  for (int64_t r = 0; r < block.rows; ++r) {
    const K* __restrict row = block.row<K>(r);
    for (int64_t c = 0; c < block.columns; ++c)
      lowest[c] = std::min(lowest[c], ranking.key<floats>(row[c]));
  }
}

template <class K>
void within(KeyRange range, const void* keys, int64_t count, Bool* __restrict inside) {
  const Match match{UINT64_MAX, range.lowest, range.highest - range.lowest};
  const auto* __restrict source = static_cast<const K*>(keys);
  for (int64_t i = 0; i < count; ++i) inside[i] = static_cast<Bool>(match.holds(source[i]));
}

RankKernels find_rank(DType dtype) {
  return with_type(dtype, []<class T>(T) {
    using K = Bits<T>;
    return RankKernels{make_keys<K, Floating<T>>, lowest_keys<K, Floating<T>>,
                       lower_keys<K, Floating<T>>, within<K>};
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_rank);

RankKernels rank_kernels(DType dtype) { return LX_DISPATCH(find_rank)(dtype); }

}  // namespace lx::cpu
#endif

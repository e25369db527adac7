// Counts the elements that match, in one read. Counts are kept as narrow as the elements, for as
// long as they can hold.
#include "cpu/kernels/reducer.h"

#include "cpu/kernels/dispatch.h"
#include "runtime/memory.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/count.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class K>
HWY_INLINE bool counts_as_one(const Match& wanted, const Match& missing, K bits) {
  const bool is_wanted = wanted.holds(bits);
  const bool is_missing = missing.holds(bits);
  return is_wanted && !is_missing;
}

template <class K>
HWY_INLINE int64_t count_row(const Match wanted, const Match missing, const K* row,
                             int64_t length) {
  constexpr int64_t lanes = cache_line_bytes / bytes_of<K>;
  int64_t count = 0;
  int64_t c = 0;
  while (length - c >= 4 * lanes) {
    K counts[lanes] = {};
    const int64_t end = c + lanes * std::min<int64_t>((length - c) / lanes, UINT8_MAX);
    for (; c < end; c += lanes) {
      prefetch_beyond(row + c);
#pragma omp simd
      for (int64_t lane = 0; lane < lanes; ++lane)
        counts[lane] = static_cast<K>(counts[lane] + counts_as_one(wanted, missing, row[c + lane]));
    }
    uint32_t all_lanes = 0;
    for (const K part : counts) all_lanes += static_cast<uint32_t>(part);
    count += all_lanes;
  }
  uint32_t rest = 0;
  for (; c < length; ++c) rest += counts_as_one(wanted, missing, row[c]);
  return count + rest;
}

template <class K>
class Count final : public TotalReducer<int64_t> {
 public:
  void along(const ReduceParams& params, const Block& block, int64_t, void* states) const override {
    const bool none_missing = params.missing.mask == Match::nothing().mask;
    for (int64_t r = 0; r < block.rows; ++r) {
      const K* row = block.row<K>(r);
      static_cast<int64_t*>(states)[r] +=
          none_missing ? count_row(params.wanted, Match::nothing(), row, block.columns)
                       : count_row(params.wanted, params.missing, row, block.columns);
    }
  }

  void across(const ReduceParams& params, const Block& block, int64_t,
              void* states) const override {
    const Match wanted = params.wanted;
    const Match missing = params.missing;
    auto* totals = static_cast<int64_t*>(states);
    constexpr int64_t width = 4096 / bytes_of<K>;
    for (const Span rows : Partition(block.rows, UINT8_MAX)) {
      for (const Span columns : Partition(block.columns, width)) {
        K counts[width];
        std::fill_n(counts, columns.count, 0);
        for (int64_t r = rows.first; r < rows.end(); ++r) {
          const K* row = block.row<K>(r) + columns.first;
#pragma omp simd
          for (int64_t c = 0; c < columns.count; ++c)
            counts[c] = static_cast<K>(counts[c] + counts_as_one(wanted, missing, row[c]));
        }
        for (int64_t c = 0; c < columns.count; ++c) totals[columns.first + c] += counts[c];
      }
    }
  }

  bool is_settled(const ReduceParams& params, const void* states, int64_t lanes) const override {
    const auto* counts = static_cast<const int64_t*>(states);
    return params.asks_whether && std::find(counts, counts + lanes, 0) == counts + lanes;
  }

  DType result_dtype(ReduceOp) const override { return DType::int64; }

  /// `all` counts the zeros.
  void finish(const ReduceParams& params, const void* states, int64_t lanes,
              void* results) const override {
    const bool wants_none = params.op == ReduceOp::all;
    for (int64_t i = 0; i < lanes; ++i) {
      const int64_t count = static_cast<const int64_t*>(states)[i];
      static_cast<int64_t*>(results)[i] = wants_none ? count == 0 : count;
    }
  }
};

const Reducer& find_count(DType dtype) {
  return with_bits(dtype, []<class K>(K) -> const Reducer& {
    static constexpr Count<K> reducer;
    return reducer;
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_count);

const Reducer& count_reducer(DType dtype) { return LX_DISPATCH(find_count)(dtype); }

}  // namespace lx::cpu
#endif

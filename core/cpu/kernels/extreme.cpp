// Finds the first element with the lowest key, in one read. Along a line, only a tile that beats
// the best so far is searched for the place, from the cache. Across lines, places are kept in the
// element's own width. Either way the tile's 64-bit position is added once, to the result.
#include "cpu/kernels/reducer.h"

#include <algorithm>
#include <limits>

#include "cpu/kernels/dispatch.h"
#include "cpu/kernels/lowest_key.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/kernels/extreme.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lx::cpu::HWY_NAMESPACE {
namespace {

template <class K>
struct Best {
  int64_t position = -1;
  K key = 0;
  K bits = 0;

  bool loses_to(K later_key) const { return position < 0 || later_key < key; }
};

template <class K, bool floats>
class Extreme final : public Reducer {
 public:
  explicit constexpr Extreme(DType dtype) : dtype_(dtype) {}

  int64_t state_bytes() const override { return bytes_of<Best<K>>; }

  void start(void* states, int64_t lanes) const override {
    std::fill_n(static_cast<Best<K>*>(states), lanes, Best<K>{});
  }

  void along(const ReduceParams& params, const Block& block, int64_t first,
             void* states) const override {
    const KeyCodec codec = params.codec;
    const auto count = narrow<uint32_t>(block.columns);
    for (int64_t r = 0; r < block.rows; ++r) {
      const K* row = block.row<K>(r);
      const K lowest = lowest_key<floats>(codec, row, count);
      Best<K>& best = static_cast<Best<K>*>(states)[r];
      if (!best.loses_to(lowest)) continue;
      uint32_t place = count - 1;
      for (uint32_t c = 0; c < count; ++c) {
        const uint32_t unless_equal = -uint32_t{codec.key<floats>(row[c]) != lowest};
        place = std::min(place, c | unless_equal);
      }
      best = {first + place, lowest, row[place]};
    }
  }

  void across(const ReduceParams& params, const Block& block, int64_t first,
              void* states) const override {
    for (const Span rows : Partition(block.rows, std::numeric_limits<uint8_t>::max())) {
      for (const Span columns : Partition(block.columns, strip)) {
        const Block part{reinterpret_cast<std::byte*>(block.row<K>(rows.first) + columns.first),
                         rows.count, columns.count, block.pitch};
        across_strip(params.codec, part, first + rows.first,
                     static_cast<Best<K>*>(states) + columns.first);
      }
    }
  }

  void merge(void* states, const void* later, int64_t lanes) const override {
    for (int64_t i = 0; i < lanes; ++i) {
      Best<K>& best = static_cast<Best<K>*>(states)[i];
      const Best<K>& rival = static_cast<const Best<K>*>(later)[i];
      if (best.loses_to(rival.key) || (rival.key == best.key && rival.position < best.position))
        best = rival;
    }
  }

  void renumber(void* states, int64_t lanes,
                FunctionRef<int64_t(int64_t)> position_in_line) const override {
    for (Best<K>& best : std::span(static_cast<Best<K>*>(states), lanes))
      best.position = position_in_line(best.position);
  }

  DType result_dtype(ReduceOp op) const override {
    return gives_position(op) ? DType::int64 : dtype_;
  }

  void finish(const ReduceParams& params, const void* states, int64_t lanes,
              void* results) const override {
    for (int64_t i = 0; i < lanes; ++i) {
      const Best<K>& best = static_cast<const Best<K>*>(states)[i];
      if (gives_position(params.op)) {
        const bool all_missing = params.codec.has_missing() && best.key == last_key;
        static_cast<int64_t*>(results)[i] = all_missing ? -1 : best.position;
      } else {
        static_cast<K*>(results)[i] = best.bits;
      }
    }
  }

 private:
  static constexpr K last_key = std::numeric_limits<K>::max();
  static constexpr int64_t strip = 4096 / bytes_of<K>;

  static void across_strip(const KeyCodec codec, const Block block, int64_t first, Best<K>* bests) {
    K lowest[strip];
    K places[strip];
    std::fill_n(lowest, block.columns, last_key);
    std::fill_n(places, block.columns, 0);
    for (int64_t r = 0; r < block.rows; ++r) {
      const K* row = block.row<K>(r);
      for (int64_t c = 0; c < block.columns; ++c) {
        const K key = codec.key<floats>(row[c]);
        const K place = places[c];
        places[c] = key < lowest[c] ? static_cast<K>(r) : place;
        lowest[c] = std::min(key, lowest[c]);
      }
    }
    for (int64_t c = 0; c < block.columns; ++c) {
      if (!bests[c].loses_to(lowest[c])) continue;
      const auto place = static_cast<int64_t>(places[c]);
      bests[c] = {first + place, lowest[c], block.row<K>(place)[c]};
    }
  }

  DType dtype_;
};

const Reducer& find_extreme(DType dtype) {
  return with_type(dtype, []<class T>(T) -> const Reducer& {
    static constexpr Extreme<Bits<T>, Floating<T>> reducer(dtype_of<T>());
    return reducer;
  });
}

}  // namespace
}  // namespace lx::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lx::cpu {

HWY_EXPORT(find_extreme);

const Reducer& extreme_reducer(DType dtype) { return LX_DISPATCH(find_extreme)(dtype); }

}  // namespace lx::cpu
#endif

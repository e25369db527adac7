#include "cpu/backend.h"
#include "cpu/line_work.h"
#include "cpu/radix_select.h"
#include "cpu/radix_sort.h"
#include "cpu/short_lines.h"
#include "cpu/topk_by_bands.h"
#include "math/topk_groups.h"
#include "source/storing.h"

namespace lx::cpu {
namespace {

/// The first k of each line, found by the threads that a schedule gives it.
template <class K>
class LineSelector {
 public:
  LineSelector(const Lines& x, const KeyCodec& codec, int64_t k)
      : schedule(x, 2 * bytes_of<K>),
        kernels(rank_kernels(ranked_as(x.dtype()))),
        codec_(codec),
        length_(x.length()),
        k_(k),
        source_(Grid::of_lines(x)),
        readers_(schedule.workers(),
                 [&](Arena& arena) {
                   return Reader(arena, source_, ranked_as(x.dtype()),
                                 std::min(length_, tile_elements(bytes_of<K>)));
                 }),
        spaces_(schedule.workers(), [&](Arena& arena) { return SelectSpace<K>(arena, length_); }),
        leaders_(source_, codec, k, schedule.workers()),
        filters_(schedule.lines_at_once(),
                 [&](Arena& arena) { return TopkFilter<K>(arena, leaders_.groups(), k); }) {
    expect_work(x.array.size(), prunes() ? 1 : 3 + bytes_of<K> / 2);
  }

  bool prunes() const { return leaders_.groups().count() > 0; }

  int64_t select(int64_t line, Team team, int64_t first, int64_t capacity,
                 typename RadixSelect<K>::Emit emit) const {
    const auto read = [&](int64_t worker, Span tile) {
      return readers_[first + worker].template read_run<K>(Grid::line_tile(line, tile));
    };
    const ItemSource<K> source{read, length_};
    leaders_.run(line, source, team, first, filters_[first]);
    return RadixSelect<K>(codec_, kernels, team, spaces_.all().subspan(first, team.size()))
        .select(source, k_, capacity, filters_[first], emit);
  }

  const LineSchedule schedule;
  const RankKernels kernels;

 private:
  const KeyCodec& codec_;
  int64_t length_;
  int64_t k_;
  Grid source_;
  Scratch<Reader> readers_;
  Scratch<SelectSpace<K>> spaces_;
  LeaderSearch<K> leaders_;
  Scratch<TopkFilter<K>> filters_;
};

template <class K>
void select_lines(const Lines& x, const KeyCodec& codec, const Lines& values,
                  const Lines& indices) {
  const int64_t k = values.length();
  const LineSelector<K> selector(x, codec, k);
  const int64_t capacity = selector.prunes() ? 2 * k : k;
  const std::optional<Grid> value_grid = grid_of(&values);
  const std::optional<Grid> index_grid = grid_of(&indices);

  struct TopkScratch {
    Items<K> candidates;
    ResultLine<K> values;
    ResultLine<int64_t> indices;
  };
  const Scratch lines(selector.schedule.lines_at_once(), [&](Arena& arena) {
    return TopkScratch{Items<K>::take_from(arena, capacity, true),
                       {arena, value_grid, capacity},
                       {arena, index_grid, capacity}};
  });
  const Scratch spaces(selector.schedule.workers(),
                       [&](Arena& arena) { return SortSpace<K>(arena, capacity, true); });

  expect_work(values.array.size(), RadixSort<K>::passes);
  selector.schedule.run([&](int64_t line, Team team, int64_t first) {
    TopkScratch& own = lines[first];
    const Items<K> candidates = own.candidates;
    const int64_t count =
        selector.select(line, team, first, capacity, [&](int64_t slot, int64_t position, K bits) {
          candidates.bits[slot] = bits;
          candidates.indices[slot] = position;
        });
    const auto read = [&](int64_t /*worker*/, Span tile) -> const K* {
      return candidates.bits + tile.first;
    };
    // Once the sort has scattered the candidates, their memory is free to be its spare.
    RadixSort<K>(codec, selector.kernels, team, spaces.all().subspan(first, team.size()))
        .sort({read, count, candidates.indices}, {own.values.open(line), own.indices.open(line)},
              &candidates);
    own.values.close();
    own.indices.close();
  });
  for (TopkScratch& own : lines.all()) {
    own.values.flush();
    own.indices.flush();
  }
}

}  // namespace

void CpuBackend::topk(const Lines& x, const KeyCodec& codec, const Lines& values,
                      const Lines& indices) const {
  constexpr int passes_without_filter = 3;
  const bool is_short = are_short_lines(x, true);
  if (!is_short && topk_group_size(x.length(), values.length()) == 0)
    expect_reads(x.array, passes_without_filter);
  if (const int64_t band = band_length(x, values.length()))
    return topk_by_bands(x, band, codec, values, indices);
  if (is_short || values.length() > x.length() / 2) return sort(x, codec, &values, &indices);
  with_bits(x.dtype(), [&]<class K>(K) { select_lines<K>(x, codec, values, indices); });
}

void CpuBackend::topk_mask(const Lines& x, const KeyCodec& codec, int64_t k,
                           const Lines& mask) const {
  if (are_short_lines(x, true)) return topk_mask_of_short_lines(x, codec, k, mask);
  const Grid target = Grid::of_lines(mask);
  with_bits(x.dtype(), [&]<class K>(K) {
    const LineSelector<K> selector(x, codec, k);
    clear(mask.array);
    selector.schedule.run([&](int64_t line, Team team, int64_t first) {
      std::byte* marks = target.matrix(line);
      selector.select(line, team, first, k, [&](int64_t, int64_t position, K) {
        marks[target.columns().offset(position)] = std::byte{1};
      });
    });
  });
}

}  // namespace lx::cpu

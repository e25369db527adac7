// Short lines are sorted side by side. Others go to a radix select, unless many ranks are wanted of
// a line that fits the cache, which is then sorted there.
#include <array>

#include "cpu/backend.h"
#include "cpu/line_work.h"
#include "cpu/radix_sort.h"
#include "cpu/rank_select.h"
#include "cpu/short_lines.h"
#include "runtime/settings.h"

namespace lx::cpu {
namespace {

/// Lines, the ranks that are wanted of them, and where the elements of those ranks go.
template <class K>
class NthCall {
 public:
  NthCall(const Lines& x, const KeyCodec& codec, const Lines& ranks, const Lines& out)
      : codec_(codec),
        dtype_(ranked_as(x.dtype())),
        kernels_(rank_kernels(dtype_)),
        size_(x.array.size()),
        length_(x.length()),
        source_(Grid::of_lines(x)),
        ranks_(Grid::of_lines(ranks)),
        target_(Grid::of_lines(out)),
        together_(out.length(), settings().chunk_bytes / (2 * bytes_of<int64_t>)),
        schedule_(x, 4 * bytes_of<K>),
        readers_(schedule_.workers(),
                 [&](Arena& arena) {
                   return Reader(arena, source_, dtype_,
                                 std::min(length_, tile_elements(bytes_of<K>)));
                 }),
        lines_(schedule_.lines_at_once(), [&](Arena& arena) {
          return LineScratch{{arena, ranks_, DType::int64, together_.size()},
                             arena.take<K>(together_.size()),
                             {arena, target_, dtype_, together_.size()}};
        }) {}

  void by_selecting() const {
    using Select = RankSelect<K>;
    const Scratch spaces(schedule_.workers(), [&](Arena& arena) {
      return typename Select::Space(arena, length_, together_.size());
    });
    const Scratch memory(schedule_.lines_at_once(), [&](Arena& arena) {
      return typename Select::Memory(arena, length_, together_.size());
    });
    const int usual_reads = memory[0].capacity == length_ ? 1 : bit_width(bytes_of<K> / 2 + 1);
    const int64_t searches = ceil_div(together_.total(), Select::most_ranks());
    expect_work(saturating_product(size_, searches), usual_reads);
    for_each_line([&](int64_t line, const ItemSource<K>& items, Team team, int64_t first) {
      Select select(dtype_, codec_, team, spaces.all().subspan(first, team.size()), memory[first]);
      answer(line, first,
             [&](std::span<const int64_t> wanted, K* keys) { select.find(items, wanted, keys); });
    });
  }

  void by_sorting() const {
    const Scratch spaces(schedule_.workers(),
                         [&](Arena& arena) { return SortSpace<K>(arena, length_, false); });
    const Scratch copies(schedule_.lines_at_once(), [&](Arena& arena) {
      return std::pair{Items<K>::take_from(arena, length_, false),
                       Items<K>::take_from(arena, RadixSort<K>::most_spare(length_), false)};
    });
    expect_work(size_, RadixSort<K>::passes);
    for_each_line([&](int64_t line, const ItemSource<K>& items, Team team, int64_t first) {
      const Items<K> sorted = copies[first].first;
      RadixSort<K>(codec_, kernels_, team, spaces.all().subspan(first, team.size()))
          .sort(items, sorted, &copies[first].second);
      answer(line, first, [&](std::span<const int64_t> wanted, K* keys) {
        std::array<K, 256> picked;
        for (const Span some : Partition(std::ssize(wanted), std::ssize(picked))) {
          for (int64_t i = 0; i < some.count; ++i) picked[i] = sorted.bits[wanted[some.first + i]];
          kernels_.keys(codec_, picked.data(), some.count, keys + some.first);
        }
      });
    });
  }

 private:
  struct LineScratch {
    Reader ranks;
    K* keys;
    Writer results;
  };

  void for_each_line(FunctionRef<void(int64_t, const ItemSource<K>&, Team, int64_t)> visit) const {
    schedule_.run([&](int64_t line, Team team, int64_t first) {
      const auto read = [&](int64_t worker, Span tile) {
        return readers_[first + worker].template read_run<K>(Grid::line_tile(line, tile));
      };
      visit(line, {read, length_}, team, first);
    });
  }

  /// Writes a line's results, given a function that finds the keys of some ranks.
  void answer(int64_t line, int64_t first,
              FunctionRef<void(std::span<const int64_t>, K*)> find) const {
    LineScratch& own = lines_[first];
    for (const Span some : together_) {
      const Tile tile = Grid::line_tile(line, some);
      find(std::span(own.ranks.template read_run<int64_t>(tile), some.count), own.keys);
      own.results.produce(tile, [&](const Block& found) {
        kernels_.elements(codec_, own.keys, some.count, found.data);
      });
      checkpoint(some.count);
    }
  }

  const KeyCodec& codec_;
  DType dtype_;
  RankKernels kernels_;
  int64_t size_;
  int64_t length_;
  Grid source_;
  Grid ranks_;
  Grid target_;
  Partition together_;
  LineSchedule schedule_;
  Scratch<Reader> readers_;
  Scratch<LineScratch> lines_;
};

}  // namespace

void CpuBackend::nth(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                     const Lines& out) const {
  if (are_short_lines(x, false)) return nth_of_short_lines(x, codec, ranks, out);
  constexpr int64_t many_ranks = 16;
  const bool sorts =
      out.length() >= many_ranks && x.length() <= settings().chunk_bytes / x.array.item_bytes();
  with_bits(x.dtype(), [&]<class K>(K) {
    const NthCall<K> call(x, codec, ranks, out);
    sorts ? call.by_sorting() : call.by_selecting();
  });
}

}  // namespace lx::cpu

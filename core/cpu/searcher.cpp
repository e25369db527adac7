#include "cpu/searcher.h"

#include <array>

#include "cpu/iterator.h"
#include "cpu/kernels/unaligned.h"

namespace lx::cpu {
namespace {

bool guide_pays(const Lines& sorted, int64_t searches) {
  constexpr int64_t shortest = 8;
  // Building takes about as long as a search for each key, and a tile of them besides.
  return sorted.count() == 1 && sorted.length() >= shortest &&
         sorted.length() <= GuideTable::longest &&
         searches >= 2 * (sorted.length() + tile_elements(bytes_of<int64_t>));
}

}  // namespace

Searcher::Searcher(const Lines& sorted, int64_t searches)
    : lines_(Grid::of_lines(sorted)),
      codec_(sorted.dtype(), Preference::smallest),
      bisect_(search_kernel(sorted.dtype())),
      kernels_(rank_kernels(sorted.dtype())),
      is_guided_(guide_pays(sorted, searches)),
      guide_(1, [&](Arena& arena) { return GuideTable(arena, is_guided_ ? sorted.length() : 0); }) {
  if (!is_guided_) return;
  with_key_type(sorted.dtype(), [&]<class K, bool floats>(KeyType<K, floats>) {
    const std::byte* first = lines_.matrix(0);
    guide_[0].build(sorted.length(), [&](int64_t i) -> uint64_t {
      return codec_.key<floats>(load_unaligned<K>(first + i * lines_.columns().step()));
    });
  });
}

void Searcher::find(int64_t line, bool after_equals, const void* values, int64_t count,
                    int64_t* places) const {
  if (!is_guided_) {
    const Layout& columns = lines_.columns();
    return bisect_({lines_.matrix(line), columns.step(), columns.size(), codec_}, after_equals,
                   values, count, places);
  }
  with_bits(lines_.dtype(), [&]<class K>(K) {
    std::array<K, 512> keys;
    for (const Span group : Partition(count, std::ssize(keys))) {
      kernels_.keys(codec_, static_cast<const K*>(values) + group.first, group.count, keys.data());
      guide_[0].search(std::span<const K>(keys.data(), group.count), after_equals,
                       places + group.first);
    }
  });
}

}  // namespace lx::cpu

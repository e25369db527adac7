// One read. A group of lines becomes the columns of a matrix in the cache, whose keys go through a
// sorting network.
#include "cpu/short_lines.h"

#include <cstring>

#include "cpu/iterator.h"
#include "cpu/kernels/network.h"
#include "cpu/kernels/rank.h"
#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// One worker's group of lines. Its matrices have a row for each position, `width` apart.
template <class K>
class ColumnSorter {
 public:
  ColumnSorter(Arena& arena, const Grid& x, const KeyCodec& codec, int64_t width)
      : codec_(&codec),
        kernels_(rank_kernels(ranked_as(x.dtype()))),
        network_(sorting_network(x.dtype())),
        length_(x.rows().size()),
        width_(width),
        reader_(arena, x, ranked_as(x.dtype()), length_ * width),
        keys_(arena.take<K>(length_ * width)),
        places_(arena.take<K>(length_ * width)) {}

  void read(Span lanes) {
    elements_ = reader_.read({0, {0, length_}, lanes});
    for_each_run(elements_, [&](const K* elements, int64_t at, int64_t count) {
      kernels_.keys(*codec_, elements, count, keys_ + at);
    });
  }

  /// Whether each element can be told from its key, which -0 and most NaNs cannot.
  bool keys_are_faithful() {
    bool faithful = true;
    for_each_run(elements_, [&](const K* elements, int64_t at, int64_t count) {
      kernels_.elements(*codec_, keys_ + at, count, places_);
      faithful = faithful && std::memcmp(elements, places_, count * sizeof(K)) == 0;
    });
    return faithful;
  }

  void sort_keys() { network_.sort(keys_, length_, width_); }
  void sort_with_places() { network_.sort_stably(keys_, places_, length_, width_); }

  /// The next two serve after `sort_keys`.
  void decode_into(const Block& values) const {
    for_each_run(values, [&](K* to, int64_t at, int64_t count) {
      kernels_.elements(*codec_, keys_ + at, count, to);
    });
  }

  void pick_into(const Block& ranks, const Block& values) const {
    const int64_t width = width_;
    for (int64_t r = 0; r < values.rows; ++r) {
      const int64_t* wanted = ranks.row<int64_t>(r);
      for (int64_t c = 0; c < values.columns; ++c) places_[c] = keys_[wanted[c] * width + c];
      kernels_.elements(*codec_, places_, values.columns, values.row<K>(r));
    }
  }

  /// The rest serve after `sort_with_places`.
  void gather_into(const Block& values) const {
    const Block from = elements_;
    for_each_place(values.rows, [from, values](int64_t r, int64_t c, int64_t place) {
      values.row<K>(r)[c] = from.row<K>(place)[c];
    });
  }

  void places_into(const Block& indices) const {
    for (int64_t r = 0; r < indices.rows; ++r)
      std::copy_n(places_ + r * width_, indices.columns, indices.row<int64_t>(r));
  }

  void mark_first(int64_t k, const Block& mask) const {
    for (int64_t r = 0; r < mask.rows; ++r) std::fill_n(mask.row<uint8_t>(r), mask.columns, 0);
    for_each_place(k,
                   [mask](int64_t, int64_t c, int64_t place) { mask.row<uint8_t>(place)[c] = 1; });
  }

 private:
  /// Calls `visit(items, place in a matrix, count)` on each row, or once if there are no gaps.
  template <class Visitor>
  void for_each_run(const Block& block, const Visitor& visit) const {
    if (block.is_packed() && block.columns == width_)
      return visit(block.row<K>(0), 0, block.rows * width_);
    for (int64_t r = 0; r < block.rows; ++r) visit(block.row<K>(r), r * width_, block.columns);
  }

  template <class Visitor>
  void for_each_place(int64_t rows, const Visitor visit) const {
    const int64_t columns = elements_.columns;
    for (int64_t r = 0; r < rows; ++r) {
      const K* places = places_ + r * width_;
      for (int64_t c = 0; c < columns; ++c) visit(r, c, static_cast<int64_t>(places[c]));
    }
  }

  const KeyCodec* codec_;
  RankKernels kernels_;
  SortingNetwork network_;
  int64_t length_;
  int64_t width_;
  Reader reader_;
  Block elements_{};
  K* keys_;
  K* places_;  // free for other uses unless the sort is stable
};

/// Cuts lines into groups, in the order of their memory.
class LineGroups {
 public:
  explicit LineGroups(const Lines& x)
      : x_(x),
        batch_(slowest_first(x.array, x.batch_rank())),
        width_(round_up(
            std::clamp<int64_t>(tile_elements(x.array.item_bytes()) / x.length(), 1, x.count()),
            network_row_bytes / x.array.item_bytes())) {}

  int64_t width() const { return width_; }
  /// With a column for each line.
  Grid grid(const Lines& lines) const { return {lines.array, {}, lines.line_axes(), batch_}; }

  /// Calls `visit(sorter, lanes, own)` with each group read. `plan(Arena&)` makes a worker's `own`.
  template <class K, class Plan, class Visitor>
  void run(const KeyCodec& codec, int64_t results, const Plan& plan, const Visitor& visit) const {
    const Grid source = grid(x_);
    const Partition groups(x_.count(), width_);
    const Team team = Team::for_work(x_.array.size() + results, 4 * bytes_of<K>);
    const Scratch workers(team.size(), [&](Arena& arena) {
      return std::pair{ColumnSorter<K>(arena, source, codec, width_), plan(arena)};
    });
    expect_work(x_.array.size());
    team.for_each(groups.count(), x_.length() * width_ * bytes_of<K>,
                  [&](int64_t group, int64_t worker) {
                    auto& [sorter, own] = workers[worker];
                    sorter.read(groups[group]);
                    visit(sorter, groups[group], own);
                    checkpoint(x_.length() * groups[group].count);
                  });
  }

 private:
  const Lines& x_;
  Dims batch_;
  int64_t width_;
};

}  // namespace

bool are_short_lines(const Lines& x, bool with_indices) {
  // A network's work for each element grows with the length, and is shared by a vector's lanes.
  const int64_t row = network_row_bytes / x.array.item_bytes();
  const int64_t lanes = sorting_network(x.dtype()).lanes * std::min(x.count(), row) / row;
  const int64_t worthwhile = std::max<int64_t>(lanes * (with_indices ? 32 : 128), 16);
  const int64_t most_places = x.array.item_bytes() == 1 ? 256 : 65536;
  return x.length() <= std::min({worthwhile, most_places, 4 * tile_elements(network_row_bytes)});
}

void sort_short_lines(const Lines& x, const KeyCodec& codec, const Lines* values,
                      const Lines* indices) {
  const LineGroups groups(x);
  const Lines& some_result = values ? *values : *indices;
  const Grid value_grid = groups.grid(some_result);
  const Grid index_grid = groups.grid(indices ? *indices : some_result);
  const int64_t count = some_result.length();
  const auto writers = [&](Arena& arena) {
    const int64_t size = count * groups.width();
    return std::pair{Writer(arena, value_grid, ranked_as(x.dtype()), values ? size : 0),
                     Writer(arena, index_grid, DType::int64, indices ? size : 0)};
  };
  with_bits(x.dtype(), [&]<class K>(K) {
    groups.run<K>(codec, 0, writers, [&](ColumnSorter<K>& sorter, Span lanes, auto& own) {
      const Tile tile{0, {0, count}, lanes};
      if (!indices && sorter.keys_are_faithful()) {
        sorter.sort_keys();
        return own.first.produce(tile, [&](const Block& to) { sorter.decode_into(to); });
      }
      sorter.sort_with_places();
      if (values) own.first.produce(tile, [&](const Block& to) { sorter.gather_into(to); });
      if (indices) own.second.produce(tile, [&](const Block& to) { sorter.places_into(to); });
    });
  });
}

void topk_mask_of_short_lines(const Lines& x, const KeyCodec& codec, int64_t k, const Lines& mask) {
  const LineGroups groups(x);
  const Grid target = groups.grid(mask);
  const auto writer = [&](Arena& arena) {
    return Writer(arena, target, DType::boolean, x.length() * groups.width());
  };
  with_bits(x.dtype(), [&]<class K>(K) {
    groups.run<K>(codec, 0, writer, [&](ColumnSorter<K>& sorter, Span lanes, Writer& own) {
      sorter.sort_with_places();
      own.produce({0, {0, x.length()}, lanes}, [&](const Block& to) { sorter.mark_first(k, to); });
    });
  });
}

void nth_of_short_lines(const Lines& x, const KeyCodec& codec, const Lines& ranks,
                        const Lines& out) {
  const LineGroups groups(x);
  const Grid rank_grid = groups.grid(ranks);
  const Grid target = groups.grid(out);
  const Partition results(out.length(), tile_elements(bytes_of<int64_t>) / groups.width());
  const auto plan = [&](Arena& arena) {
    const int64_t size = results.size() * groups.width();
    return std::pair{Reader(arena, rank_grid, DType::int64, size),
                     Writer(arena, target, ranked_as(x.dtype()), size)};
  };
  with_bits(x.dtype(), [&]<class K>(K) {
    groups.run<K>(codec, out.array.size(), plan,
                  [&](ColumnSorter<K>& sorter, Span lanes, auto& own) {
                    sorter.sort_keys();
                    for (const Span rows : results) {
                      const Block wanted = own.first.read({0, rows, lanes});
                      own.second.produce({0, rows, lanes},
                                         [&](const Block& to) { sorter.pick_into(wanted, to); });
                    }
                  });
  });
}

}  // namespace lx::cpu

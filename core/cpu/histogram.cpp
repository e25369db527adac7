// One read. Each piece of the input adds to a table of its own, and the tables are then added in
// order; pieces depend on the shape alone. Where bins are too many for a table to each thread,
// threads divide the bins among them, and each reads the whole piece.
#include <array>

#include "cpu/backend.h"
#include "cpu/iterator.h"
#include "cpu/kernels/even_bins.h"
#include "cpu/searcher.h"
#include "cpu/tile_io.h"
#include "math/bins.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::cpu {
namespace {

/// Reads elements as their bins, before `Bins::lowest` is taken off.
class BinReader {
 public:
  /// `searcher` is for edges that are not evenly spaced.
  BinReader(Arena& arena, const Grid& x, const Bins& bins, const Searcher* searcher,
            int64_t capacity)
      : bins_(&bins),
        searcher_(searcher),
        elements_(arena, x, bins.edges ? bins.edges->dtype() : DType::int64, capacity),
        found_(arena.take<int64_t>(bins.edges ? capacity : 0)) {}

  const int64_t* read(Span positions) {
    const Block elements = elements_.read(Grid::line_tile(0, positions));
    if (!bins_->edges) return elements.row<int64_t>(0);
    const Array& edges = *bins_->edges;
    if (bins_->spacing) {
      even_bins_kernel(edges.dtype())(*bins_->spacing, edges.data(), elements.data, positions.count,
                                      found_);
    } else {
      search_edges(edges, elements);
    }
    return found_;
  }

 private:
  void search_edges(const Array& edges, const Block& elements) const {
    searcher_->find(0, true, elements.data, elements.columns, found_);
    with_bits(edges.dtype(), [&]<class K>(K) {
      const K last_edge = reinterpret_cast<const K*>(edges.data())[edges.size() - 1];
      const Match is_last = Match::equal_to(last_edge, edges.dtype());
      int64_t* bin = found_;
      for (const K element : std::span(elements.row<K>(0), elements.columns))
        *bin++ -= 1 + is_last.holds(element);
    });
  }

  const Bins* bins_;
  const Searcher* searcher_;
  Reader elements_;
  int64_t* found_;
};

/// Neighbours often share a bin, and would wait for each other if they shared its total too.
constexpr int64_t turns = 4;

/// Adds `weight(i)` for each bin among `count` from `lowest` on, to each table in turn.
template <class T, class Weight>
void add_in_turn(std::span<const int64_t> bins, uint64_t lowest, uint64_t count,
                 const std::array<T*, turns> tables, const Weight& weight) {
  std::array<T, turns> ignored{};
  const auto add = [&](int64_t i, int64_t turn) {
    const uint64_t bin = bins[i] - lowest;
    // Indexing leaves no branch, which would be a guess for half the elements of a narrow range.
    T* const bases[] = {&ignored[turn], tables[turn]};
    const uint64_t inside = bin < count;
    bases[inside][bin & -inside] += weight(i);
  };
  const bool leaves_cache = count > static_cast<uint64_t>(settings().chunk_bytes / bytes_of<T>);
  int64_t i = 0;
  if (constexpr int64_t ahead = 32; leaves_cache) {
    for (; i + ahead < std::ssize(bins); ++i) {
      __builtin_prefetch(tables[0] + std::min(bins[i + ahead] - lowest, count - 1), 1);
      add(i, 0);
    }
  }
  for (; i + turns <= std::ssize(bins); i += turns) {
    for (int64_t turn = 0; turn < turns; ++turn) add(i + turn, turn);
  }
  for (; i < std::ssize(bins); ++i) add(i, 0);
}

template <class T>
void add_to_bins(const Array& x, const Bins& bins, const Array* weights, std::span<T> totals) {
  constexpr int64_t most_pieces = 256;
  const int64_t bin_count = std::ssize(totals);
  const int64_t tile = std::min(x.size(), tile_elements(bytes_of<T>));
  const int64_t chunk = settings().chunk_bytes / bytes_of<T>;
  // Clearing and adding the tables must take little time, and they must take little room.
  const int64_t affordable =
      std::min(x.size() / 8 / std::max(bin_count, chunk / 8), 8 * chunk / bin_count);
  const Partition pieces =
      Partition::at_most(std::clamp<int64_t>(affordable, 1, most_pieces), x.size(), tile);
  const int64_t tables_each = pieces.count() == 1 ? 0 : bin_count <= tile / turns ? turns : 1;
  const Scratch tables(pieces.count(),
                       [&](Arena& arena) { return arena.take<T>(tables_each * bin_count); });

  const Team team = Team::for_work(x.size(), 2 * bytes_of<T>);
  const Partition shares = Partition::at_most(
      bin_count > chunk / 8 ? ceil_div(team.size(), pieces.count()) : 1, bin_count, 1);
  const Grid source = Grid::of_lines({x, x.rank()});
  const Grid weight_grid = Grid::of_lines({weights ? *weights : x, x.rank()});
  std::optional<Searcher> searcher;
  if (bins.edges && !bins.spacing) searcher.emplace(Lines{*bins.edges, 1}, x.size());
  const Scratch readers(team.size(), [&](Arena& arena) {
    return std::pair{BinReader(arena, source, bins, searcher ? &*searcher : nullptr, tile),
                     Reader(arena, weight_grid, dtype_of<T>(), weights ? tile : 0)};
  });

  expect_work(x.size(), narrow<int>(shares.count()));
  team.run(pieces.count() * shares.count(), [&](int64_t task, int64_t worker) {
    const int64_t piece = task / shares.count();
    const Span share = shares[task % shares.count()];
    std::array<T*, turns> own{};
    for (int64_t turn = 0; turn < turns; ++turn) {
      T* table = tables_each == 0 ? totals.data() : tables[piece] + turn % tables_each * bin_count;
      own[turn] = table + share.first;
      if (turn < tables_each) std::fill_n(own[turn], share.count, 0);
    }
    const uint64_t lowest = static_cast<uint64_t>(bins.lowest) + share.first;
    for (const Span positions : Partition(pieces[piece], tile)) {
      const std::span found(readers[worker].first.read(positions), positions.count);
      if (weights) {
        const T* each = readers[worker].second.template read_run<T>(Grid::line_tile(0, positions));
        add_in_turn(found, lowest, share.count, own, [each](int64_t i) { return each[i]; });
      } else {
        add_in_turn(found, lowest, share.count, own, [](int64_t) { return T{1}; });
      }
      checkpoint(positions.count);
    }
  });

  for (const T* piece : tables.all()) {
    for (int64_t turn = 0; turn < tables_each; ++turn) {
      for (int64_t bin = 0; bin < bin_count; ++bin) totals[bin] += piece[turn * bin_count + bin];
    }
  }
}

}  // namespace

void CpuBackend::histogram(const Array& x, const Bins& bins, const Array* weights,
                           const Array& out) const {
  const auto add_as = [&]<class T>(T) {
    add_to_bins(x, bins, weights, std::span(reinterpret_cast<T*>(out.data()), out.size()));
  };
  is_float(out.dtype()) ? add_as(double{}) : add_as(int64_t{});
}

}  // namespace lx::cpu

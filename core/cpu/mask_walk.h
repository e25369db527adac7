// Work that follows a mask. One read of the mask counts each piece, which tells every thread where
// its results start; a second goes with the data. No list of all the positions is ever made.
#pragma once

#include <cstdint>
#include <utility>

#include "cpu/tile_io.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::cpu {

/// One tile of the mask.
struct Stretch {
  Span positions;
  const Bool* mask;
  /// Where its true positions come among all of them.
  Span selected;
};

class MaskWalk {
 public:
  /// Makes the first read.
  MaskWalk(const Array& mask, int64_t tile_length);

  int64_t selected() const { return starts_[pieces_.count()]; }

  /// Calls `body(group, stretch, state)` for each stretch that has something true, where `plan`
  /// makes each thread's state. `elements` and `item_bytes` size the work over all lane groups.
  template <class Plan, class Body>
  void run(int64_t lane_groups, int64_t elements, int64_t item_bytes, const Plan& plan,
           const Body& body) const {
    const Team team = Team::for_work(elements, item_bytes);
    const Scratch workers(team.size(),
                          [&](Arena& arena) { return std::pair{reader(arena), plan(arena)}; });
    const int64_t tasks = lane_groups * pieces_.count();
    const int64_t lanes = ceil_div(elements, lane_groups * pieces_.total());
    expect_work(elements);
    team.for_each(tasks, saturating_product(elements / tasks, item_bytes),
                  [&](int64_t task, int64_t w) {
                    const int64_t piece = task % pieces_.count();
                    Span selected{starts_[piece], 0};
                    for (const Span positions : Partition(pieces_[piece], tile_length_)) {
                      const Block mask = reread(workers[w].first, positions);
                      // The bound matters only if another thread is writing to the mask.
                      selected = {selected.end(),
                                  std::min(count_true(mask), this->selected() - selected.end())};
                      if (selected.count > 0) {
                        body(task / pieces_.count(),
                             Stretch{positions, mask.row<Bool>(0), selected}, workers[w].second);
                      }
                      checkpoint(positions.count * lanes);
                    }
                  });
  }

 private:
  struct MaskReader {
    Reader tiles;
    std::byte* unpacked;
  };

  MaskReader reader(Arena& arena) const;
  Block reread(MaskReader& reader, Span positions) const;
  uint8_t* bits_of(Span positions) const;
  static int64_t count_true(const Block& mask);

  Grid grid_;
  int64_t tile_length_;
  Partition pieces_;
  Buffer<int64_t> starts_;
  /// A deferred mask is kept as bits between the two reads, if those are few.
  bool is_packed_;
  Buffer<uint8_t> bits_;
};

}  // namespace lx::cpu

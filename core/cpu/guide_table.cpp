#include "cpu/guide_table.h"

#include <numeric>

namespace lx::cpu {
namespace {

constexpr int zone_bits = 12;  // a zone for each sign and exponent of float64
constexpr int64_t most_zones = 1 << zone_bits;
constexpr int64_t most_cells_per_key = 4;

}  // namespace

GuideTable::GuideTable(Arena& arena, int64_t capacity)
    : keys_(arena.take<uint64_t>(capacity)),
      zones_(arena.take<Zone>(capacity > 0 ? most_zones : 0)),
      starts_(arena.take<uint16_t>(capacity > 0 ? most_zones + most_cells_per_key * capacity : 0)) {
}

void GuideTable::build(int64_t count, FunctionRef<uint64_t(int64_t)> key_at) {
  const std::span keys(keys_, count);
  range_ = {};
  for (int64_t i = 0; i < count; ++i) {
    keys[i] = key_at(i);
    range_.include({keys[i], keys[i]});
  }

  const KeyBins zones(range_, zone_bits);
  zone_shift_ = zones.shift;
  std::fill_n(zones_, zones.last + 1, Zone{});
  for (const uint64_t key : keys) ++zones_[zones.of(key)].base;  // counts, for now
  uint64_t cells = 0;
  for (uint64_t zone = 0; zone <= zones.last; ++zone) {
    const auto members = static_cast<int64_t>(zones_[zone].base);
    const int bits = members == 0 ? 0 : std::min(bit_width(members) + 1, zone_shift_);
    zones_[zone] = {cells - (zone << bits), static_cast<uint64_t>(zone_shift_ - bits)};
    cells += uint64_t{1} << bits;
  }

  const std::span starts(starts_, cells);
  std::ranges::fill(starts, 0);
  for (const uint64_t key : keys) ++starts[cell_of(key)];
  fullest_ = std::ranges::max(starts);
  last_start_ = count - fullest_;
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint16_t{0},
                      std::plus<uint16_t>());
}

}  // namespace lx::cpu

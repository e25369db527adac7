#include "plan.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "rank_search.h"

namespace lx::cli {
namespace {

struct Method {
  int passes;
  int64_t sample_size;
  double bytes_per_line;
};

/// From the fewest passes to the most.
std::array<Method, 3> methods_for(int64_t length, DType dtype) {
  const auto bytes_for = [&](int64_t copies, int64_t elements) {
    constexpr double for_counts_and_moments = 512;
    return static_cast<double>(copies * item_bytes(dtype)) * static_cast<double>(elements) +
           for_counts_and_moments;
  };
  const auto by_samples = [&](int narrowings) {
    // The first, one for each quartile, and one that is being sorted.
    constexpr int64_t samples = 5;
    const int64_t size = RankSearch::sample_size(length, narrowings);
    return Method{1 + narrowings, size, bytes_for(samples, size)};
  };
  constexpr int64_t as_read_and_sorted = 2;
  return {Method{1, 0, bytes_for(as_read_and_sorted, length)}, by_samples(1), by_samples(2)};
}

}  // namespace

Plan plan_for(int64_t lines, int64_t length, DType dtype) {
  const auto methods = methods_for(length, dtype);
  const auto all = static_cast<double>(lines);
  const double room = static_cast<double>(memory_limit()) / 2;  // the rest is for blocks and chunks
  const Method least = std::ranges::min(methods, {}, &Method::bytes_per_line);
  // A pass is saved where that takes little memory, or not much more than the least.
  const double little = std::min(512.0 * (1 << 20), room / 2);
  const double worth_a_pass = std::min(std::max(little, 3 * all * least.bytes_per_line), room);
  for (const Method& each : methods) {
    if (all * each.bytes_per_line <= worth_a_pass) return {each.passes, each.sample_size, lines};
  }

  const auto group_of = [&](const Method& each) { return std::floor(room / each.bytes_per_line); };
  const auto reads_by = [&](const Method& each) {
    return each.passes * std::ceil(all / group_of(each));
  };
  const Method best = group_of(least) < 1 ? least : std::ranges::min(methods, {}, reads_by);
  return {best.passes, best.sample_size, static_cast<int64_t>(std::max(group_of(best), 1.0))};
}

}  // namespace lx::cli

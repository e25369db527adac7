// The path of `longaxis stats` that no real sample can be made to take.
#include "../../cli/rank_search.h"

#include "catch.h"

namespace {

TEST_CASE("a rank is found although the sample misleads") {
  constexpr int64_t length = 50'000;
  constexpr int64_t sample_size = 256;
  lx::seed(1);
  const lx::Array lines =
      lx::stack({lx::permutation(length), lx::permutation(length), lx::permutation(length)});
  const lx::Array sizes = lx::full({3, 1}, sample_size);
  const lx::Array run = lx::arange(sample_size);
  const lx::Array too_low_too_high_and_fair =
      lx::stack({run, run + length - sample_size, run * 195});
  const lx::Array ranks = lx::broadcast_to(lx::array<int64_t>({24'999, 25'000}), {3, 2});
  const lx::cli::Moments moments{.count = lx::full({3, 1}, length),
                                 .min = 0 * sizes,
                                 .max = lx::full({3, 1}, length - 1),
                                 .mean = {},
                                 .spread = {}};

  lx::cli::RankSearch search(ranks, moments, {too_low_too_high_and_fair, sizes});
  for (int pass = 0; pass < 20 && !search.is_done(); ++pass) {
    search.add(lines(lx::whole, lx::Range{0, 777}));
    search.add(lines(lx::whole, lx::Range{777}));
    search.end_pass();
  }
  CHECK(search.is_done());
  CHECK(search.found().to_vector<int64_t>() == ranks.to_vector<int64_t>());
}

}  // namespace

// The array is cut into bands of whole lines. A band that fits in memory is read once. A longer one
// is read for its moments and a sample, and then once or twice for its quartiles.
#include "summary.h"

#include <algorithm>

#include "blocks.h"
#include "budget.h"
#include "dims.h"
#include "elements.h"
#include "meter.h"
#include "moments.h"
#include "plan.h"
#include "rank_search.h"

namespace lx::cli {
namespace {

constexpr int64_t quartiles = 3;

struct BandSummary {
  Moments moments;
  Array neighbours;
};

/// For each line, the ranks on the two sides of each quartile.
Array quartile_ranks(const Array& counts) {
  const Array quarters = maximum(counts - 1, 0) * array({1, 1, 2, 2, 3, 3});
  return floor_divide(quarters + array({0, 3, 0, 3, 0, 3}), 4);
}

/// So that they sort last, as NaN does.
void move_missing_to(const Array& max, const Array& rows) {
  if (rows.missing().code.has_value()) where(is_missing(rows), max, rows, {.out = rows});
}

class Band {
 public:
  Band(Array x, const Dims& kept, Meter& meter)
      : x_(std::move(x)), lines_(product_of(picked(x_.shape(), kept))), meter_(meter) {
    for (const int64_t axis : axes_in_storage_order(x_)) {
      if (std::ranges::count(kept, axis) == 0) along_.push_back(axis);
    }
    order_ = followed_by(kept, along_);
  }

  BandSummary summarize(const Plan& plan) const {
    return plan.passes == 1 ? in_memory() : in_passes(plan);
  }

 private:
  /// In memory, with a row for each line.
  Array read(const Array& part) const {
    Array rows = reshape(as_numbers(copy(transpose(part, {.axes = order_}))), {lines_, -1});
    meter_.advance(bytes_of(part));
    return rows;
  }

  void pass(const std::function<void(const Array&)>& visit) const {
    // What is done for each line of a part must not outweigh what is done for its elements.
    const int64_t long_enough = std::min(lines_ * 1024, largest_block_size(x_));
    Blocks(x_, along_, std::max(usual_block_size(x_), long_enough))
        .for_each([&](const Array& part, const auto&) { visit(read(part)); });
  }

  BandSummary in_memory() const {
    const Array rows = read(x_);
    const Moments moments = Moments::of(rows);
    move_missing_to(moments.max, rows);
    return {moments, take_along_axis(sort(rows), quartile_ranks(moments.count))};
  }

  std::pair<Moments, Sample> first_pass(int64_t sample_size) const {
    const int64_t length = x_.size() / lines_;
    Moments moments;
    Array drawn;
    int64_t seen = 0;
    const auto share_of_seen = [&] {
      return static_cast<int64_t>(int128{sample_size} * seen / length);
    };
    pass([&](const Array& rows) {
      if (seen == 0)
        drawn = empty({lines_, sample_size}, {.dtype = rows.dtype()}).with_missing(rows.missing());
      moments = seen == 0 ? Moments::of(rows) : merged(moments, Moments::of(rows));
      const int64_t first = share_of_seen();
      seen += rows.shape()[1];
      const Array places = randint(share_of_seen() - first, 0, rows.shape()[1]);
      take(rows, places, {.axis = 1, .out = drawn(whole, Range{first, share_of_seen()})});
    });
    const Array sizes =
        sample_size - count_nonzero(is_missing(drawn), {.axis = 1, .keepdims = true});
    move_missing_to(moments.max, drawn);
    return {moments, {sort(drawn), sizes}};
  }

  BandSummary in_passes(const Plan& plan) const {
    const auto [moments, sample] = first_pass(plan.sample_size);
    std::vector<RankSearch> searches;
    searches.reserve(quartiles);
    for (const Array& ranks : split(quartile_ranks(moments.count), quartiles, {.axis = 1}))
      searches.emplace_back(ranks, moments, sample);

    int passes = 1;
    for (; !std::ranges::all_of(searches, &RankSearch::is_done); ++passes) {
      if (passes >= plan.passes) meter_.expect_more(bytes_of(x_));
      std::vector<RankSearch*> open;
      for (RankSearch& search : searches) {
        if (!search.is_done()) open.push_back(&search);
      }
      pass([&, &max = moments.max](const Array& rows) {
        move_missing_to(max, rows);
        for (RankSearch* search : open) search->add(rows);
      });
      for (RankSearch* search : open) search->end_pass();
    }
    meter_.expect_more(std::min(passes - plan.passes, 0) * bytes_of(x_));
    return {moments,
            concat({searches[0].found(), searches[1].found(), searches[2].found()}, {.axis = 1})};
  }

  Array x_;
  Dims order_;
  Dims along_;
  int64_t lines_;
  Meter& meter_;
};

/// Of zeros. It may be long, and lives while chunks are decoded.
Summary blank_summary(int64_t lines, DType dtype) {
  const BudgetShare share(1.0 / 8);
  const auto column = [&](DType of) { return zeros(lines, {.dtype = of}); };
  return {column(int64),   column(dtype),   column(dtype),
          column(float64), column(float64), zeros({lines, quartiles, 2}, {.dtype = dtype})};
}

}  // namespace

Summary summarize(const Array& x, const Dims& kept) {
  seed(0);  // so that a file always takes the same passes
  const Dims kept_shape = picked(x.shape(), kept);
  const int64_t lines = product_of(kept_shape);
  const Summary all = blank_summary(lines, number_dtype(x.dtype()));
  if (x.size() == 0) return all;

  const int64_t length = x.size() / lines;
  Blocks bands(x, kept, usual_block_size(x));
  const int64_t sharing_chunks = product_of(picked(bands.shape(), kept));
  const Plan plan = plan_for(sharing_chunks, length, x.dtype());
  if (plan.lines_at_once < sharing_chunks)
    bands = Blocks(x, kept, plan.lines_at_once * length, Blocks::Cuts::anywhere);
  Meter meter("stats", plan.passes * bytes_of(x));
  bands.for_each([&](const Array& band, const std::vector<Range>& ranges) {
    std::vector<Subscript> place;
    for (const int64_t axis : kept) place.emplace_back(ranges[axis]);
    const auto store = [&](const Array& results, const Array& found, const Dims& each = {}) {
      const Array target = slice(reshape(results, followed_by(kept_shape, each)), place);
      assign(target, {}, reshape(found, target.shape()));
    };
    const auto [moments, neighbours] = Band(band, kept, meter).summarize(plan);
    store(all.count, moments.count);
    store(all.min, moments.min);
    store(all.max, moments.max);
    store(all.mean, moments.mean);
    store(all.spread, moments.spread);
    store(all.neighbours, neighbours, {quartiles, 2});
  });
  return all;
}

}  // namespace lx::cli

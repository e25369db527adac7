// Filter and refine. For a tile of queries and points, one matrix product gives a lower bound of
// each distance. The few pairs that could beat a query's k-th neighbour are then measured exactly.
#include <cmath>

#include "ops/analysis/metrics.h"
#include "ops/support/inspection.h"
#include "ops/support/operands.h"
#include "ops/support/row_blocks.h"
#include "ops/support/slabs.h"
#include "ops/support/terms.h"
#include "runtime/settings.h"
#include "source/deferred.h"

namespace lx::ops {
namespace {

/// For each of some queries, keys and the indices of their points. NaN and -1 fill the rows up.
struct Candidates {
  Array keys;
  Array indices;

  static Candidates none(const Dims& shape, Device device) {
    return {full(shape, Scalar(std::nan("")), {}, Order::row_major, device, {}),
            full(shape, Scalar(int64_t{-1}), {}, Order::row_major, device, {})};
  }
};

Array below(const Array& scores, const Array& limits) {
  const Deferring deferring(true);
  return less(scores, limits, {});
}

Array count_in_each_row(const Array& flags) { return count_nonzero(flags, Dims{1}, false, {}, {}); }

class NeighbourSearch {
 public:
  NeighbourSearch(const Array& queries, int64_t k, Metric metric, int64_t most_points)
      : queries_(queries),
        k_(k),
        metric_(metric),
        most_points_(most_points),
        best_(Candidates::none({queries.shape()[0], k}, queries.device())),
        bounds_(queries, metric, DType::float32, most_points),
        limits_(limits_for(counting(0, queries.shape()[0], queries.device()))) {}

  const Candidates& best() const { return best_; }

  /// `first` is the index of the first of these points. They come in order.
  void add(const Array& points, int64_t first) {
    const Array all_scores = bounds_.scores(points);
    const Array counts = count_in_each_row(below(all_scores, limits_));
    const Array rows = picked(nonzero(counts, {}), 0, 0);
    if (rows.size() == 0) return;
    const Array scores = take(all_scores, rows, 0, {});
    Array limits = take(limits_, rows, 0, {});
    const auto usual = static_cast<double>(2 * k_ * rows.size());
    if (total_of(counts, DType::int64).real() > usual) {
      const Array own = limits_within(scores, rows, points);
      limits = where(less(own, limits, {}), own, limits, {});
    }
    const Array is_candidate = less(scores, limits, {});

    // Measuring a pair takes about as long as this many of the product's.
    constexpr int64_t dearness = 64;
    const int64_t affordable = 2 * k_ * rows.size() + all_scores.size() / dearness;
    if (bounds_.terms() == DType::float32 && nonzeros_in(is_candidate) > affordable) {
      bounds_ = KeyBounds(queries_, metric_, DType::float64, most_points_);
      limits_ = limits_for(counting(0, queries_.shape()[0], queries_.device()));
      return add(points, first);
    }
    merge(rows, measured(is_candidate, rows, points, first));
  }

 private:
  Array limits_for(const Array& rows) const {
    const Array worst = take(picked(best_.keys, 1, k_ - 1), rows, 0, {});
    Array limits = bounds_.limits(worst, rows);
    if (metric_ == Metric::inner_product) return limits;
    // Nothing beats a distance of 0, and there may be many such points.
    return where(expand_dims(equal(worst, Term(0.0), {}), {1}), Term(NAN), limits, {});
  }

  /// Those that the k most promising of these points set by themselves.
  Array limits_within(const Array& scores, const Array& rows, const Array& points) const {
    const Array promising = topk(scores, k_, 1, false, {}, {}, {})[1];
    const Array keys = keys_of(repeat(rows, Scalar(k_), 0, {}), points,
                               reshape(promising, {promising.size()}, Order::row_major, {}));
    const Array by_query = reshape(keys, promising.shape(), Order::row_major, {});
    return bounds_.limits(max(by_query, Dims{1}, false, {}, {}), rows);
  }

  Array keys_of(const Array& query_rows, const Array& points, const Array& point_rows) const {
    const Array keys = allocate(query_rows.shape(), DType::float64, points.device());
    for (const Span some : row_steps(keys.size(), 8 * points.shape()[1], points.device())) {
      assign(rows_of(keys, some), {},
             exact_keys(take(queries_, rows_of(query_rows, some), 0, {}),
                        take(points, rows_of(point_rows, some), 0, {}), metric_));
    }
    return keys;
  }

  /// Each row has its candidates in the order of their indices.
  Candidates measured(const Array& is_candidate, const Array& rows, const Array& points,
                      int64_t first) const {
    const Array pairs = nonzero(is_candidate, {});
    const Array point_rows = picked(pairs, 0, 1);
    const Array counts = expand_dims(count_in_each_row(is_candidate), {1});
    const int64_t width = integer_at(max(counts, {}, false, {}, {}));
    const Array is_used = less(counting(0, width, points.device()), counts, {});
    const Candidates found = Candidates::none(is_used.shape(), points.device());
    mask_assign(found.keys, is_used,
                keys_of(take(rows, picked(pairs, 0, 0), 0, {}), points, point_rows));
    mask_assign(found.indices, is_used, ops::add(point_rows, Scalar(first), {}));
    return found;
  }

  void merge(const Array& rows, const Candidates& later) {
    const auto joined = [&](const Array& best, const Array& more) {
      return concat({take(best, rows, 0, {}), more}, 1, {});
    };
    const auto [keys, places] = topk(joined(best_.keys, later.keys), k_, 1, false, {}, {}, {});
    const Array indices = take_along_axis(joined(best_.indices, later.indices), places, 1, {});
    scatter(best_.keys, rows, keys, 0);
    scatter(best_.indices, rows, indices, 0);
    scatter(limits_, rows, limits_for(rows), 0);
  }

  Array queries_;
  int64_t k_;
  Metric metric_;
  int64_t most_points_;
  Candidates best_;
  KeyBounds bounds_;
  Array limits_;
};

/// The queries as rows.
Array checked_queries(const Array& queries, const Array& points, int64_t k) {
  check_is_matrix(points, "points");
  const Array columns = as_columns(queries, "queries");
  Array rows = queries.rank() == 1 ? transposed(columns) : columns;
  if (rows.shape()[1] != points.shape()[1] || points.shape()[1] == 0) {
    fail(Status::invalid_argument, "queries has shape ", queries.shape(), " and points ",
         points.shape(), ", but their rows must be equally long, and not empty");
  }
  if (k < 0 || k > points.shape()[0])
    fail(Status::out_of_range, "k is ", k, ", but there are ", points.shape()[0], " points");
  return rows;
}

}  // namespace

std::array<Array, 2> nearest(const Array& queries, const Array& points, int64_t k, Metric metric) {
  const Array asked = checked_queries(queries, points, k);
  const Device device = points.device();
  const Dims shape{asked.shape()[0], k};
  const Array distances =
      allocate(shape, joint_statistic_dtype(queries.dtype(), points.dtype()), device);
  const Array indices = allocate(shape, DType::int64, device);

  if (distances.size() > 0) {
    // A slab holds the scores of a tile, and either of its sides.
    const int64_t count = points.shape()[0];
    const int64_t width = points.shape()[1];
    const int64_t usual_points = std::min(count, settings().tile_bytes / 16);
    const Partition bands = row_steps(shape[0], std::max({width, usual_points, 8 * k}), device);
    const Partition steps = row_steps(count, std::max(width, bands.size()), device, k);
    RowBlocks query_blocks(asked, bands);
    RowBlocks point_blocks(points, steps);
    const WorkEstimate pairs(saturating_product(shape[0], points.size()));
    for (const Span band : bands) {
      NeighbourSearch search(query_blocks[band], k, metric, steps.size());
      make_pass(steps, band.count * width,
                [&](Span rows) { search.add(point_blocks[rows], rows.first); });
      assign(rows_of(distances, band), {}, distances_from_keys(search.best().keys, metric));
      assign(rows_of(indices, band), {}, search.best().indices);
    }
  }
  if (queries.rank() == 1) return {picked(distances, 0, 0), picked(indices, 0, 0)};
  return {distances, indices};
}

}  // namespace lx::ops

#include <algorithm>
#include <array>
#include <cmath>

#include "commands.h"
#include "dims.h"
#include "output.h"
#include "positions.h"
#include "summary.h"

namespace lx::cli {
namespace {

constexpr std::array statistic_names{"count", "missing", "mean", "std", "min",
                                     "q1",    "median",  "q3",   "max"};

Dims axes_left_by(const std::vector<int64_t>& reduced, const Dims& shape) {
  const int64_t rank = std::ssize(shape);
  Dims kept = first_axes(reduced.empty() ? 0 : rank);
  for (const int64_t axis : reduced) {
    if (axis < -rank || axis >= rank) {
      throw OutOfRange("--axis is " + std::to_string(axis) + ", but the shape is " +
                       shape_cell(shape).text);
    }
    std::erase(kept, (axis + rank) % rank);
  }
  return kept;
}

/// The point that is some quarters of the way from one integer to another, exactly.
Cell quarters_between(int128 low, int128 high, int64_t quarters) {
  const int128 all = 4 * low + quarters * (high - low);
  const int128 magnitude = all < 0 ? -all : all;
  constexpr const char* fractions[] = {"", ".25", ".5", ".75"};
  return number_cell((all < 0 ? "-" : "") + integer_cell(magnitude / 4).text +
                     fractions[magnitude % 4]);
}

Cell quarters_between(double low, double high, int64_t quarters, DType dtype) {
  // In long double, the sum does not overflow.
  const long double share = static_cast<long double>(quarters) / 4;
  const long double point = low == high ? low : low * (1 - share) + high * share;
  return float_cell(static_cast<double>(point) + 0.0, dtype);  // no -0
}

/// Three for each line.
Cells quartile_cells(const Array& neighbours, const std::vector<int64_t>& counts) {
  const DType dtype = neighbours.dtype();
  const auto reals = is_float(dtype) ? reals_of(neighbours) : std::vector<double>();
  const auto integers = is_float(dtype) ? std::vector<int128>() : integers_of(neighbours);
  Cells cells;
  for (const int64_t count : counts) {
    for (int64_t quartile = 1; quartile <= 3; ++quartile) {
      const int64_t quarters = std::max<int64_t>(count - 1, 0) * quartile % 4;
      const size_t low = 2 * cells.size();
      cells.push_back(is_float(dtype)
                          ? quarters_between(reals[low], reals[low + 1], quarters, dtype)
                          : quarters_between(integers[low], integers[low + 1], quarters));
    }
  }
  return cells;
}

std::vector<Cells> statistic_rows(const Summary& summary, const Range& lines, int64_t length) {
  const std::vector<int64_t> counts = summary.count[lines].to_vector<int64_t>();
  const std::vector<double> means = reals_of(summary.mean[lines]);
  const std::vector<double> spreads = reals_of(summary.spread[lines]);
  const Cells mins = cells_of(summary.min[lines]);
  const Cells maxes = cells_of(summary.max[lines]);
  const Cells middles = quartile_cells(summary.neighbours[lines], counts);
  std::vector<Cells> rows;
  for (size_t i = 0; i < counts.size(); ++i) {
    Cells& row =
        rows.emplace_back(Cells{integer_cell(counts[i]), integer_cell(length - counts[i])});
    if (const auto n = static_cast<double>(counts[i]); n > 0) {
      row.insert(row.end(),
                 {statistic_cell(means[i]), statistic_cell(spreads[i] * std::sqrt(n / (n - 1))),
                  mins[i], middles[3 * i], middles[3 * i + 1], middles[3 * i + 2], maxes[i]});
    }
    row.resize(statistic_names.size(), missing_cell());
  }
  return rows;
}

}  // namespace

void stats(const Input& input, const std::vector<int64_t>& axes, Style style) {
  const Array& x = input.array();
  const Dims kept = axes_left_by(axes, x.shape());
  const Summary summary = summarize(x, kept);
  const int64_t lines = summary.count.size();
  const int64_t length = x.size() / std::max<int64_t>(lines, 1);

  if (axes.empty()) {
    const Cells row = statistic_rows(summary, {}, length)[0];
    Fields fields;
    for (size_t i = 0; i < row.size(); ++i) fields.push_back({statistic_names[i], row[i]});
    return style == Style::json ? print_json(fields) : print(fields);
  }
  const Table table = with_positions(
      input, kept,
      {{statistic_names.begin(), statistic_names.end()}, lines, [&](int64_t first, int64_t count) {
         return statistic_rows(summary, {first, first + count}, length);
       }});
  style == Style::json ? print_json({}, "rows", table) : print(table);
}

}  // namespace lx::cli

// One pass finds the range, unless it is given, and one counts.
#include <algorithm>
#include <cmath>

#include "blocks.h"
#include "commands.h"
#include "meter.h"
#include "output.h"

namespace lx::cli {
namespace {

constexpr int64_t most_bins = 10'000;

/// Visits the elements that are not missing, some at a time and in any order.
void for_each_present(const Array& x, Meter& meter,
                      const std::function<void(const Array&)>& visit) {
  const Dims order = axes_in_storage_order(x);
  Blocks(x).for_each([&](const Array& block, const auto&) {
    Array values = ravel(as_numbers(copy(transpose(block, {.axes = order}))));
    if (any(is_missing(values))) values = mask_select(values, !is_missing(values));
    if (values.size() > 0) visit(values);
    meter.advance(bytes_of(block));
  });
}

long double value_of(const Array& only) {
  if (is_float(only.dtype())) return reals_of(only)[0];
  return static_cast<long double>(integers_of(only)[0]);
}

struct Interval {
  long double low = HUGE_VALL;
  long double high = -HUGE_VALL;
};

Interval finite_range_of(const Array& x, Meter& meter) {
  Interval range;
  for_each_present(x, meter, [&](Array values) {
    if (is_float(values.dtype()) && any(isinf(values)))
      values = mask_select(values, isfinite(values));
    if (values.size() == 0) return;
    range = {std::min(range.low, value_of(min(values))),
             std::max(range.high, value_of(max(values)))};
  });
  return range;
}

/// An end that is given may lie beyond all the elements, and there may be no finite ones.
Interval with_given_ends(Interval range, const HistRequest& request) {
  if (request.low) range = {*request.low, std::max(range.high, *request.low)};
  if (request.high) range = {std::min(range.low, *request.high), *request.high};
  return range.low <= range.high ? range : Interval{0, 0};
}

/// Each has its start. The last has its end too, as do all bins of integers.
struct Bins {
  Array edges;
  Cells starts;
  Cells ends;
};

/// All but the last hold equally many integers, so that none stands out for its width.
Bins integer_bins(DType dtype, Interval range, int64_t most) {
  const long double from =
      std::max(std::ceil(range.low), static_cast<long double>(lowest_of(dtype)));
  const long double to =
      std::min(std::floor(range.high), static_cast<long double>(highest_of(dtype)));
  if (from > to) throw InvalidArgument(name_of(dtype) + " has no value from --low to --high");
  const auto low = static_cast<int128>(from);
  const auto high = static_cast<int128>(to);
  const int128 width = (high - low) / most + 1;
  Bins bins;
  std::vector<uint64_t> edges;
  for (int128 start = low; start <= high; start += width) {
    edges.push_back(static_cast<uint64_t>(start));
    bins.starts.push_back(integer_cell(start));
    bins.ends.push_back(integer_cell(std::min(start + width - 1, high)));
  }
  edges.push_back(static_cast<uint64_t>(high));
  bins.edges = astype(array(edges), dtype);  // which wraps the negative ones back
  return bins;
}

Bins float_bins(Interval range, int64_t most) {
  std::vector<double> edges;
  edges.reserve(most + 1);
  for (int64_t i = 0; i < most; ++i) {
    edges.push_back(
        static_cast<double>(range.low + (range.high - range.low) * static_cast<long double>(i) /
                                            static_cast<long double>(most)));
  }
  const auto high = static_cast<double>(range.high);
  edges.push_back(high);
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  if (edges.size() == 1) edges.push_back(high);

  // Enough digits to tell neighbours apart.
  const double scale = std::max(std::abs(edges.front()), std::abs(high)) / (edges[1] - edges[0]);
  const int digits = scale < 1e14 ? std::max(static_cast<int>(std::log10(scale)), 0) + 4 : 17;
  Cells cells;
  for (const double edge : edges) cells.push_back(rounded_cell(edge, digits));
  return {array(edges), {cells.begin(), cells.end() - 1}, {cells.begin() + 1, cells.end()}};
}

/// In eighths of a character. A bin that is not empty always shows.
std::string bar_of(int64_t count, int64_t tallest, int64_t room) {
  constexpr const char* eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (count == 0) return "";
  const auto length =
      std::max<int64_t>(static_cast<int64_t>(int128{8} * room * count / tallest), 1);
  std::string bar;
  for (int64_t i = 0; i < length / 8; ++i) bar += "█";
  return bar + eighths[length % 8];
}

struct Histogram {
  Bins bins;
  std::vector<int64_t> counts;
  int64_t below = 0;
  int64_t above = 0;
  int64_t missing = 0;
};

Histogram histogram_of(const Array& x, const HistRequest& request) {
  const bool is_given = request.low && request.high;
  Meter meter("hist", (is_given ? 1 : 2) * bytes_of(x));
  const Interval range =
      with_given_ends(is_given ? Interval() : finite_range_of(x, meter), request);
  const DType dtype = number_dtype(x.dtype());
  Histogram found{
      is_float(dtype) ? float_bins(range, request.bins) : integer_bins(dtype, range, request.bins),
      {}};
  const Array& edges = found.bins.edges;
  const Array counts = zeros(edges.size() - 1, {.dtype = int64});
  found.missing = x.size();
  for_each_present(x, meter, [&](const Array& values) {
    const Array inside = histogram(values, {.bins = edges}).counts;
    counts += inside;
    found.missing -= values.size();
    const int64_t outside = values.size() - sum(inside).item<int64_t>();
    const int64_t below = outside > 0 ? count_nonzero(values < edges[0]).item<int64_t>() : 0;
    found.below += below;
    found.above += outside - below;
  });
  found.counts = counts.to_vector<int64_t>();
  return found;
}

}  // namespace

void hist(const Input& input, const HistRequest& request, Style style) {
  if (request.bins > most_bins)
    throw InvalidArgument("--bins may be at most " + std::to_string(most_bins));
  if (request.low && request.high && *request.low > *request.high)
    throw InvalidArgument("--low is above --high");
  const auto [bins, counts, below, above, missing] = histogram_of(input.array(), request);
  const Fields left_out{{"below", integer_cell(below)},
                        {"above", integer_cell(above)},
                        {"missing", integer_cell(missing)}};
  std::vector<Cells> rows;
  int64_t widest = 4;
  for (size_t i = 0; i < counts.size(); ++i) {
    rows.push_back({bins.starts[i], bins.ends[i], integer_cell(counts[i])});
    widest = std::max({widest, std::ssize(bins.starts[i].text), std::ssize(bins.ends[i].text)});
  }
  if (style == Style::json)
    return print_json(left_out, "bins", Table::of({"from", "to", "count"}, rows));

  const int64_t tallest = std::ranges::max(counts);
  const int64_t taken = 2 * widest + std::max<int64_t>(std::ssize(std::to_string(tallest)), 5) + 6;
  const int64_t room = std::max<int64_t>(output_width() - taken, 10);
  for (size_t i = 0; i < counts.size(); ++i)
    rows[i].push_back({bar_of(counts[i], tallest, room), ""});
  print(Table::of({"from", "to", "count", ""}, rows));
  Fields others = left_out;
  std::erase_if(others, [](const Field& field) { return field.cell.text == "0"; });
  if (!others.empty()) print("\n");
  print(others);
}

}  // namespace lx::cli

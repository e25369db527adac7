#include <algorithm>

#include "commands.h"
#include "meter.h"
#include "output.h"
#include "positions.h"

namespace lx::cli {

void top(const Input& input, const TopRequest& request, Style style) {
  const Array& x = input.array();
  const TopkResult best = Meter::watching("top", bytes_of(x), [&] {
    return topk(x, std::min(request.count, x.size()),
                {.axis = std::nullopt, .largest = !request.smallest, .skip = skip_of(x)});
  });
  // Missing ones come last, where there are too few others.
  const Range present{0, count_nonzero(!is_missing(best.values)).item<int64_t>()};
  const Array values = best.values[present];
  const auto page = [&](int64_t first, int64_t count) {
    std::vector<Cells> rows;
    for (const Cell& value : cells_of(values[Range{first, first + count}])) rows.push_back({value});
    return rows;
  };
  const Table table = with_element_positions(input, best.indices[present].to_vector<int64_t>(),
                                             {{"value"}, values.size(), page});
  style == Style::json ? print_json({}, "rows", table) : print(table);
}

}  // namespace lx::cli

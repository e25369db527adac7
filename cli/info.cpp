#include <algorithm>

#include "commands.h"
#include "dims.h"
#include "output.h"
#include "text.h"

namespace lx::cli {
namespace {

Cell size_cell(int64_t bytes) {
  return {size_text(static_cast<double>(bytes)), std::to_string(bytes), true};
}

Cells member_row(const MemberInfo& member) {
  if (member.refusal) {
    return {text_cell(member.name),
            empty_cell(),
            empty_cell(),
            empty_cell(),
            empty_cell(),
            empty_cell(),
            text_cell(*member.refusal)};
  }
  const std::optional<int128> code = code_of(member.missing);
  return {text_cell(member.name),
          text_cell(name_of(member.dtype)),
          shape_cell(member.shape),
          member.chunks ? shape_cell(*member.chunks) : empty_cell(),
          code ? integer_cell(*code) : empty_cell(),
          size_cell(product_of(member.shape) * item_bytes(member.dtype)),
          empty_cell()};
}

}  // namespace

void info(const Source& source, Style style) {
  const std::vector<MemberInfo> members = members_of(source);
  const std::optional<int64_t> on_disk = file_bytes(source.path);
  std::vector<std::string> columns{"name", "dtype", "shape", "chunks", "missing", "bytes", "error"};
  std::vector<Cells> rows;
  std::ranges::transform(members, std::back_inserter(rows), member_row);
  if (style == Style::json) {
    return print_json({{"file_bytes", on_disk ? size_cell(*on_disk) : empty_cell()}}, "members",
                      Table::of(columns, rows));
  }

  for (int64_t i = std::ssize(columns) - 1; i > 0; --i) {
    if (std::ranges::any_of(rows, [&](const Cells& row) { return !row[i].text.empty(); })) continue;
    columns.erase(columns.begin() + i);
    for (Cells& row : rows) row.erase(row.begin() + i);
  }
  print(Table::of(columns, rows));
  if (on_disk) print("\n" + size_cell(*on_disk).text + " on disk\n");
}

}  // namespace lx::cli

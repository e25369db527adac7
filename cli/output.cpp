#include "output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "interrupt.h"
#include "text.h"

namespace lx::cli {
namespace {

[[noreturn]] void fail_to_print() {
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

void for_each_page(const Table& table,
                   const std::function<void(const std::vector<Cells>&)>& visit) {
  constexpr int64_t cells_to_a_page = 1 << 16;
  const int64_t most_rows = std::max<int64_t>(cells_to_a_page / std::ssize(table.columns), 1);
  for (int64_t first = 0; first < table.rows; first += most_rows)
    visit(table.page(first, std::min(most_rows, table.rows - first)));
}

/// Numbers stand to the right. A column grows when a later page needs it to.
class Columns {
 public:
  explicit Columns(size_t count) : widths_(count), has_numbers_(count) {}

  int64_t count_past(int64_t edge) const {
    int64_t end = -2;
    return std::ranges::count_if(widths_, [&](int64_t width) { return (end += 2 + width) > edge; });
  }

  void make_room(const Cells& row) {
    for (size_t i = 0; i < row.size(); ++i) {
      widths_[i] = std::max(widths_[i], width_of(row[i].text));
      if (row[i].is_number) has_numbers_[i] = true;
    }
  }

  void print_row(const Cells& row) const {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths_[i] - width_of(row[i].text), ' ');
      line += (has_numbers_[i] ? gap + row[i].text : row[i].text + gap) + "  ";
    }
    print(line.substr(0, line.find_last_not_of(' ') + 1) + '\n');
  }

 private:
  std::vector<int64_t> widths_;
  std::vector<bool> has_numbers_;
};

Cells header_of(const Table& table) {
  Cells header;
  for (const std::string& name : table.columns) header.push_back(text_cell(name));
  return header;
}

/// Without its closing brace.
std::string open_object(const Fields& fields) {
  std::string text = "{";
  for (const auto& [name, cell] : fields)
    text += (text.size() > 1 ? ", \"" : "\"") + name + "\": " + cell.json;
  return text;
}

}  // namespace

Table Table::of(std::vector<std::string> columns, std::vector<Cells> rows) {
  const int64_t count = std::ssize(rows);
  return {std::move(columns), count, [all = std::move(rows)](int64_t first, int64_t length) {
            return std::vector(all.begin() + first, all.begin() + first + length);
          }};
}

void print(std::string_view text) {
  throw_if_interrupted();
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size()) fail_to_print();
}

void print(const Fields& fields) {
  Columns columns(2);
  for (const auto& [name, cell] : fields) columns.make_room({text_cell(name), {cell.text, ""}});
  for (const auto& [name, cell] : fields) columns.print_row({text_cell(name), cell});
}

void print(const Table& table) {
  Cells header = header_of(table);
  Columns columns(header.size());
  columns.make_room(header);
  if (table.rows == 0) columns.print_row(header);
  for_each_page(table, [&](const std::vector<Cells>& rows) {
    for (const Cells& row : rows) columns.make_room(row);
    if (!header.empty()) columns.print_row(std::exchange(header, {}));
    for (const Cells& row : rows) columns.print_row(row);
  });
}

void print_json(const Fields& fields) { print(open_object(fields) + "}\n"); }

void print_json(const Fields& fields, const std::string& key, const Table& table) {
  Fields all = fields;
  all.push_back({key, {"", "["}});
  print(open_object(all));
  const char* separator = "\n  ";
  for_each_page(table, [&](const std::vector<Cells>& rows) {
    for (const Cells& row : rows) {
      Fields named;
      for (size_t i = 0; i < row.size(); ++i) named.push_back({table.columns[i], row[i]});
      print(std::exchange(separator, ",\n  ") + open_object(named) + "}");
    }
  });
  print("\n]}\n");
}

void finish_output() {
  if (std::fflush(stdout) != 0) fail_to_print();
}

int64_t output_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

int64_t columns_past_the_edge(const Table& table) {
  Columns columns(table.columns.size());
  columns.make_room(header_of(table));
  for (const Cells& row : table.page(0, table.rows)) columns.make_room(row);
  return columns.count_past(output_width());
}

}  // namespace lx::cli

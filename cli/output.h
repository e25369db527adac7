// Standard output: named values and tables, lined up or as JSON.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cells.h"

namespace lx::cli {

struct Field {
  std::string name;
  Cell cell;
};

using Fields = std::vector<Field>;

/// Its rows are made a page at a time, since there may be billions.
struct Table {
  std::vector<std::string> columns;
  int64_t rows;
  std::function<std::vector<Cells>(int64_t first, int64_t count)> page;

  static Table of(std::vector<std::string> columns, std::vector<Cells> rows);
};

void print(std::string_view text);
void print(const Fields& fields);
void print(const Table& table);

void print_json(const Fields& fields);
/// With one more key, for a list that has an object for each row.
void print_json(const Fields& fields, const std::string& key, const Table& table);

/// Throws if what was printed did not all arrive.
void finish_output();

/// That of the terminal, or else 80.
int64_t output_width();
/// How many of a table's last columns would not fit in that.
int64_t columns_past_the_edge(const Table& table);

}  // namespace lx::cli

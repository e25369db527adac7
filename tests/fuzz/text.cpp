// Text is read through the C ABI, since its parser works with threads, files and the budget. The
// first byte of an input picks the options, and the rest is the file.
#include <longaxis.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "files.h"

namespace {

/// Those refuse any option for text.
bool is_other_format(const std::string& path) {
  lx_load_labels_options options = lx_load_labels_defaults();
  options.skip_lines = 0;
  lx_texts labels{};
  const lx_status status = lx_load_labels(path.c_str(), 1, &options, &labels);
  if (succeeds(status)) lx_free_texts(labels);
  return status == LX_INVALID_ARGUMENT;
}

template <class Options>
Options with_choices(Options options, uint8_t choices) {
  constexpr std::array dtypes{LX_NO_DTYPE, LX_INT8, LX_UINT64, LX_FLOAT16};
  static constexpr std::array<lx_dim_t, 2> columns{2, 0};
  static constexpr std::array missing_words{"", "-1"};
  options.dtype = dtypes[choices & 3];
  if (choices & 4) options.header = LX_PRESENT;
  if (choices & 8) options.row_names = LX_PRESENT;
  if (choices & 16) options.decimal = ",";
  if (choices & 32) options.skip_lines = 1;
  if (choices & 64) options.columns = lx_dims_of(columns.data(), columns.size());
  if (choices & 128)
    options.missing_words = lx_texts_of(missing_words.data(), missing_words.size());
  return options;
}

struct Table {
  bool operator==(const Table&) const = default;

  lx_dtype dtype = LX_NO_DTYPE;
  std::array<lx_dim_t, 2> shape{};
  /// A word for each element, which is room enough for any dtype.
  std::vector<uint64_t> elements;
};

std::optional<Table> load(const std::string& path, lx_load_mode mode, uint8_t choices) {
  lx_load_options options = with_choices(lx_load_defaults(), choices);
  options.mode = mode;
  lx_array x = nullptr;
  if (!succeeds(lx_load(path.c_str(), &options, &x))) return std::nullopt;
  Table table;
  require(lx_array_dtype(x, &table.dtype) == LX_OK, "a plain call fails");
  require(lx_array_shape(x, table.shape.data(), 2) == LX_OK, "a plain call fails");
  table.elements.resize(table.shape[0] * table.shape[1]);
  require(lx_read(x, LX_ROW_MAJOR, 0, ssize(table.elements), table.elements.data()) == LX_OK,
          "a table that has opened cannot be read");
  lx_release(x);
  return table;
}

void check_listing(const std::string& path, uint8_t choices, const std::optional<Table>& table) {
  const lx_members_options options = with_choices(lx_members_defaults(), choices);
  lx_member_info* infos = nullptr;
  lx_dim_t count = 0;
  const bool is_listed = succeeds(lx_members(path.c_str(), &options, &infos, &count));
  require(is_listed == table.has_value(), "only one of listing and loading fails");
  if (!table) return;
  require(count == 1 && infos->dtype == table->dtype && infos->shape.items[0] == table->shape[0] &&
              infos->shape.items[1] == table->shape[1],
          "the listing differs from the table");
  lx_free_member_infos(infos);
}

void check_labels(const std::string& path, uint8_t choices, const std::optional<Table>& table) {
  const lx_load_labels_options options = with_choices(lx_load_labels_defaults(), choices);
  for (const lx_dim_t axis : {0, 1}) {
    lx_texts labels{};
    const bool are_read = succeeds(lx_load_labels(path.c_str(), axis, &options, &labels));
    require(!table || (are_read && (labels.count == 0 || labels.count == table->shape[axis])),
            "the labels do not suit the table");
    if (are_read) lx_free_texts(labels);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return -1;
  const uint8_t choices = data[0];
  const std::string path = written("table", {data + 1, size - 1});
  if (is_other_format(path)) return -1;
  const std::optional<Table> copy = load(path, LX_LOAD_COPY, choices);
  const bool is_gzip = data[1] == 0x1f;
  require(is_gzip || load(path, LX_LOAD_MAP, choices) == copy, "the mapping differs from the copy");
  check_listing(path, choices, copy);
  check_labels(path, choices, copy);
  return 0;
}

#include "io/text/labels.h"

#include "io/text/blocks.h"
#include "io/text/names.h"
#include "runtime/progress.h"

namespace lx::io::text {
namespace {

void check_room_for_names(int64_t count, int64_t text_bytes) {
  const int64_t bytes = count * bytes_of<std::string> + text_bytes;
  if (bytes > std::max(spare_bytes(), tile_scratch_bytes)) {
    fail(Status::out_of_memory, "its names need over ", bytes, " bytes, but ", live_bytes(),
         " are live and the limit (LONGAXIS_MEMORY_LIMIT) is ", memory_limit());
  }
}

}  // namespace

Labels read_row_names(const TextFile& file, const Layout& layout) {
  if (!layout.has_row_names()) return {};
  expect_work(file.size());
  BlockCutter cutter(file, layout);
  TextBuffer text;
  Labels names;
  int64_t name_bytes = 0;
  for (int64_t position = 0;;) {
    const Span bytes = cutter.next(text);
    if (bytes.count == 0) return names;
    for (RecordReader reader(text.view(), bytes.first, layout.dialect); layout.next_row(reader);) {
      name_bytes += std::ssize(names.emplace_back(name_in(reader.next_cell())));
      reader.finish_record();
    }
    check_room_for_names(std::ssize(names), name_bytes);
    checkpoint(cutter.file_position() - std::exchange(position, cutter.file_position()));
  }
}

Labels read_column_names(const TextFile& file, const Layout& layout) {
  if (!layout.header) return {};
  check_room_for_names(layout.columns, layout.header->count);
  TextBuffer text;
  RecordReader reader = read_records(file, *layout.header, layout.dialect, text);
  reader.start_record();
  Labels names(layout.columns);
  int64_t cell = layout.first_named_cell;
  for (const CellRun& run : layout.runs) {
    for (; cell < run.cells.end() && reader.has_cell(); ++cell) {
      const Cell name = reader.next_cell();
      if (cell >= run.cells.first) names[run.first_column + cell - run.cells.first] = name_in(name);
    }
  }
  return names;
}

}  // namespace lx::io::text

#include "io/text/stored_table.h"

#include <algorithm>

#include "io/text/parser.h"
#include "runtime/budget_exemption.h"
#include "runtime/settings.h"
#include "source/chunk_source.h"

namespace lx::io::text {
namespace {

/// Where few of the columns are read, it is the text that limits a chunk.
ChunkGrid bands_of_rows(const Layout& layout, const BlockIndex& index, DType dtype) {
  const int64_t rows = std::max<int64_t>(index.rows(), 1);
  const int64_t columns = std::max<int64_t>(layout.columns, 1);
  const int64_t row_bytes = std::max(columns * item_bytes(dtype), index.bytes() / rows / 4);
  const int64_t band = std::clamp<int64_t>(settings().chunk_bytes / row_bytes, 1, rows);
  return {dtype, {index.rows(), layout.columns}, {band, columns}, {0, 1}};
}

class TableChunks final : public ChunkSource {
 public:
  TableChunks(std::shared_ptr<const TextFile> file, const Layout& layout, BlockIndex index,
              DType dtype)
      : ChunkSource(bands_of_rows(layout, index, dtype), "'" + file->path() + "'"),
        file_(std::move(file)),
        layout_(layout),
        index_(std::move(index)) {}

  void decode(const Dims& position, std::span<std::byte> to) const override {
    const Span rows{position[0] * grid.chunk_shape[0], grid.extents_at(position)[0]};
    const int64_t row_bytes = layout_.columns * item_bytes(grid.dtype);
    const BudgetExemption like_a_codec_buffer(2 * max_line_bytes);
    TextBuffer text;
    int64_t done = 0;
    for (const Block& block : index_.blocks_with(rows)) {
      if (block.rows.count == 0) continue;
      RecordReader reader = read_records(*file_, block.bytes, layout_.dialect, text);
      skip_rows(reader, layout_, rows.first - block.rows.first);
      done +=
          parse_rows(reader, layout_, {grid.dtype, to.data() + done * row_bytes, rows.count - done})
              .rows;
    }
    if (done != rows.count) refuse_changed_text();
  }

  void check_unchanged() const override { file_->check_unchanged(); }

 private:
  std::shared_ptr<const TextFile> file_;
  Layout layout_;
  BlockIndex index_;
};

}  // namespace

Array stored_table(std::shared_ptr<const TextFile> file, const Layout& layout, BlockIndex index,
                   DType dtype) {
  return stored_array(
      std::make_shared<TableChunks>(std::move(file), layout, std::move(index), dtype));
}

}  // namespace lx::io::text

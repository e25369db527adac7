// A table's text in blocks of whole records. Only a reader that comes from the start can tell where
// a record ends, so threads take turns to cut a block, and then parse theirs side by side.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <ranges>

#include "io/text/layout.h"
#include "runtime/function_ref.h"

namespace lx::io::text {

struct Block {
  Span bytes{0, 0};
  Span rows{0, 0};
};

/// Cuts the blocks one after another.
class BlockCutter {
 public:
  BlockCutter(const TextFile& file, const Layout& layout);

  /// Replaces the text with that of the next block, and gives its bytes: none at the end.
  Span next(TextBuffer& text);
  int64_t file_position() const { return stream_.position(); }

 private:
  int64_t whole_records(std::string_view text) const;

  TextStream stream_;
  Dialect dialect_;
  int64_t offset_;
  /// What was read after the last block.
  TextBuffer rest_;
};

/// Where the rows of a table lie.
class BlockIndex {
 public:
  using Blocks = std::ranges::subrange<std::deque<Block>::const_iterator>;

  /// Reads the file through on all cores. `count_rows` is given each block.
  BlockIndex(const TextFile& file, const Layout& layout,
             FunctionRef<int64_t(RecordReader&)> count_rows);

  int64_t rows() const { return blocks_.empty() ? 0 : blocks_.back().rows.end(); }
  int64_t bytes() const { return blocks_.empty() ? 0 : blocks_.back().bytes.end(); }
  Blocks blocks_with(Span rows) const;

  /// Reads the blocks again, on all cores, with a checkpoint for each byte.
  void for_each(const TextFile& file, Dialect dialect,
                FunctionRef<void(const Block&, const RecordReader&)> visit) const;

 private:
  /// A deque, so that one thread can add a block while another fills in an earlier one.
  std::deque<Block> blocks_;
  std::optional<HeapCharge> charge_;
};

/// Reads bytes that are known to be whole records, into `text`.
RecordReader read_records(const TextFile& file, Span bytes, Dialect dialect, TextBuffer& text);

/// For text that turns out not to be as it was a moment ago.
[[noreturn]] void refuse_changed_text();

}  // namespace lx::io::text

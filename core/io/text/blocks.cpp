#include "io/text/blocks.h"

#include <algorithm>
#include <exception>
#include <mutex>

#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/threads.h"

namespace lx::io::text {
namespace {

/// Small enough to stay in a core's cache between being read and being parsed.
int64_t block_bytes() { return std::min<int64_t>(settings().chunk_bytes / 8, 1 << 20); }

/// Shares out the blocks of a text in order. If several fail, the error is that of the first,
/// whichever thread came to its own sooner.
class BlockQueue {
 public:
  struct Turn {
    int64_t number = 0;
    Span bytes{0, 0};
    TextBuffer text;
    Block* block = nullptr;
  };

  /// `take` runs for one turn at a time, and sets its bytes: none at the end. `work` follows it.
  void run(const TextFile& file, FunctionRef<void(Turn&)> take, FunctionRef<void(Turn&)> work) {
    const int64_t likely_inflation = file.is_gzip() ? 4 : 1;
    const Team team = Team::for_work(file.size(), likely_inflation)
                          .at_most(std::max<int64_t>(spare_bytes() / 4 / block_bytes(), 2));
    team.run(team.size(), [&](int64_t, int64_t) {
      Turn turn;
      while (take_turn(turn, take)) {
        if (const std::exception_ptr error = error_of(work, turn)) {
          const std::scoped_lock lock(mutex_);
          stop(turn, error);
        }
      }
    });
    if (error_) std::rethrow_exception(error_);
  }

 private:
  static std::exception_ptr error_of(FunctionRef<void(Turn&)> step, Turn& turn) try {
    step(turn);
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }

  bool take_turn(Turn& turn, FunctionRef<void(Turn&)> take) {
    const std::scoped_lock lock(mutex_);
    if (is_over_) return false;
    turn.number = turns_++;
    if (const std::exception_ptr error = error_of(take, turn)) stop(turn, error);
    is_over_ |= turn.bytes.count == 0;
    return !is_over_;
  }

  void stop(const Turn& turn, const std::exception_ptr& error) {
    is_over_ = true;
    if (turn.number > failed_turn_) return;
    failed_turn_ = turn.number;
    error_ = error;
  }

  std::mutex mutex_;
  int64_t turns_ = 0;
  bool is_over_ = false;
  int64_t failed_turn_ = INT64_MAX;
  std::exception_ptr error_;
};

void fill(TextStream& stream, int64_t bytes, char newline, TextBuffer& text) {
  text.truncate(0);
  if (!stream.append_to(text, bytes)) text.end_line(newline);
  if (!text.view().ends_with(newline)) refuse_changed_text();
}

}  // namespace

BlockCutter::BlockCutter(const TextFile& file, const Layout& layout)
    : stream_(file, layout.start), dialect_(layout.dialect), offset_(layout.start) {}

int64_t BlockCutter::whole_records(std::string_view text) const {
  text = whole_lines(text, dialect_.newline);
  if (text.find('"') == std::string_view::npos) return std::ssize(text);
  RecordReader reader(text, offset_, dialect_);
  while (reader.next_record()) {
    const int64_t start = reader.offset();
    reader.finish_record();
    if (reader.is_cut_short()) return start - offset_;
  }
  return std::ssize(text);
}

Span BlockCutter::next(TextBuffer& text) {
  text.assign(rest_.view());
  for (int64_t more = block_bytes();; more = text.size()) {
    const bool has_more = stream_.append_to(text, std::min(more, max_line_bytes + 1 - text.size()));
    if (!has_more) text.end_line(dialect_.newline);
    if (const int64_t bytes = whole_records(text.view()); bytes > 0 || text.size() == 0) {
      rest_.assign(text.view().substr(bytes));
      text.truncate(bytes);
      return {std::exchange(offset_, offset_ + bytes), bytes};
    }
    if (!has_more) fail_at({offset_}, "a quote is not closed");
    if (text.size() > max_line_bytes) refuse_long_line(offset_);
  }
}

BlockIndex::BlockIndex(const TextFile& file, const Layout& layout,
                       FunctionRef<int64_t(RecordReader&)> count_rows) {
  expect_work(file.size());
  BlockCutter cutter(file, layout);
  const auto cut = [&](BlockQueue::Turn& turn) {
    const int64_t position = cutter.file_position();
    turn.bytes = cutter.next(turn.text);
    if (turn.bytes.count > 0) turn.block = &blocks_.emplace_back(Block{turn.bytes});
    checkpoint(cutter.file_position() - position);
  };
  BlockQueue().run(file, cut, [&](BlockQueue::Turn& turn) {
    RecordReader reader(turn.text.view(), turn.bytes.first, layout.dialect);
    turn.block->rows.count = count_rows(reader);
  });
  int64_t row = 0;
  for (Block& block : blocks_) block.rows.first = std::exchange(row, row + block.rows.count);
  charge_.emplace(std::ssize(blocks_) * bytes_of<Block>);
}

BlockIndex::Blocks BlockIndex::blocks_with(Span rows) const {
  const auto first = std::ranges::partition_point(
      blocks_, [&](const Block& block) { return block.rows.end() <= rows.first; });
  const auto last = std::ranges::partition_point(
      blocks_, [&](const Block& block) { return block.rows.first < rows.end(); });
  return {first, last};
}

void BlockIndex::for_each(const TextFile& file, Dialect dialect,
                          FunctionRef<void(const Block&, const RecordReader&)> visit) const {
  if (blocks_.empty()) return;
  // Only gzip has to be read in turn.
  TextStream inflated(file, blocks_.front().bytes.first);
  const auto take = [&](BlockQueue::Turn& turn) {
    turn.bytes = turn.number < std::ssize(blocks_) ? blocks_[turn.number].bytes : Span{0, 0};
    if (file.is_gzip() && turn.bytes.count > 0)
      fill(inflated, turn.bytes.count, dialect.newline, turn.text);
  };
  BlockQueue().run(file, take, [&](BlockQueue::Turn& turn) {
    visit(blocks_[turn.number], file.is_gzip()
                                    ? RecordReader(turn.text.view(), turn.bytes.first, dialect)
                                    : read_records(file, turn.bytes, dialect, turn.text));
    checkpoint(turn.bytes.count);
  });
}

RecordReader read_records(const TextFile& file, Span bytes, Dialect dialect, TextBuffer& text) {
  TextStream stream(file, bytes.first);
  fill(stream, bytes.count, dialect.newline, text);
  return {text.view(), bytes.first, dialect};
}

void refuse_changed_text() { fail(Status::format_error, "it has changed while it was being read"); }

}  // namespace lx::io::text

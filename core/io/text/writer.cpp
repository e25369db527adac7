// Each slab of elements is cut into pieces, which need not be whole rows. Threads format and
// compress a batch of them, and the caller appends those in order.
#include <algorithm>
#include <vector>

#include "io/element_stream.h"
#include "io/paths.h"
#include "io/text/digits.h"
#include "io/text/gzip.h"
#include "io/text/header.h"
#include "io/text/names.h"
#include "io/text/table.h"
#include "runtime/progress.h"
#include "runtime/threads.h"

namespace lx::io {
namespace text {
namespace {

/// The names along one axis, as cells. If one needs quotes all get them, which is how a reader
/// knows that a name such as 2024 is no value.
class NameCells {
 public:
  NameCells(const std::optional<Labels>& names, const char* option, int64_t count,
            const char* position, bool needs_quotes)
      : names_(names ? &*names : nullptr), are_quoted_(needs_quotes) {
    if (!names) return;
    if (std::ssize(*names) != count) {
      fail(Status::invalid_argument, option, " has ", counted(std::ssize(*names), "name"),
           ", but x has ", counted(count, position));
    }
    for (const std::string& name : *names) {
      if (has_binary_bytes(name))
        fail(Status::invalid_argument, "the name ", excerpt(name), " has a control character");
      if (!is_plain_name(name) || std::ssize(name) > max_name_bytes) {
        check_name(name, Status::invalid_argument);
        are_quoted_ = true;
      }
      most_bytes_ = std::max(most_bytes_, 2 * std::ssize(name) + 4);
      if ((&name - names->data()) % 1024 == 0) poll();
    }
  }

  explicit operator bool() const { return names_ != nullptr; }
  bool are_quoted() const { return are_quoted_; }
  /// Of a cell and its separator.
  int64_t most_bytes() const { return most_bytes_; }
  std::string operator[](int64_t i) const {
    if (i == 0 && (*names_)[i].empty()) return std::string(escaped_empty_name);
    return are_quoted_ ? quoted_name((*names_)[i]) : (*names_)[i];
  }

 private:
  const Labels* names_;
  bool are_quoted_;
  int64_t most_bytes_ = 0;
};

class TableWriter {
 public:
  TableWriter(const Array& x, const std::string& path, const SaveOptions& options)
      : x_(x),
        rows_(x.rank() > 0 ? x.shape()[0] : 1),
        columns_(x.rank() > 1 ? x.shape()[1] : 1),
        separator_(has_ending(path, ".tsv") || has_ending(path, ".tsv.gz") ? '\t' : ','),
        is_gzip_(has_ending(path, ".gz")),
        column_names_(options.column_names, "column_names", columns_, "column",
                      x.size() == 0 && columns_ == 1),
        row_names_(options.row_names, "row_names", rows_, "row", !options.column_names) {
    if (2 * int128{columns_} - 1 > max_line_bytes) refuse_width();
  }

  void write(AtomicFile& file) {
    file.leave_room();
    if (columns_ == 0) return;
    if (column_names_) write_header(file);
    if (rows_ > 0) write_rows(file);
  }

 private:
  /// Its text, and what goes to the file for it.
  struct Piece {
    char* text_room;
    char* packed_room;
    std::string_view text = {};
    std::string_view packed = {};
  };

  [[noreturn]] void refuse_width() const {
    fail(Status::unsupported, "a line of ", columns_, " columns is longer than the limit of ",
         max_line_bytes, " bytes; save the transpose, or another format");
  }

  void append(AtomicFile& file, std::string_view text, std::string_view packed) {
    if (line_bytes_ + narrow<int64_t>(std::min(text.find('\n'), text.size())) > max_line_bytes)
      refuse_width();
    const int64_t ended = std::ssize(whole_lines(text, '\n'));
    line_bytes_ = (ended > 0 ? 0 : line_bytes_) + std::ssize(text) - ended;
    file.append(std::as_bytes(std::span(packed)));
  }

  void write_header(AtomicFile& file) {
    // With no rows below to tell them from, an empty corner shows that quoted cells are names.
    const bool has_corner = row_names_ || (rows_ == 0 && column_names_.are_quoted());
    std::string text;
    if (has_corner) text = std::string(column_names_.are_quoted() ? "\"\"" : "") + separator_;
    for (int64_t column = 0; column < columns_; ++column) {
      text += column_names_[column];
      text += column + 1 < columns_ ? separator_ : '\n';
      if (std::ssize(text) < piece_bytes && column + 1 < columns_) continue;
      const Buffer<char> room(is_gzip_ ? GzipCompressor::bound(std::ssize(text)) : 0);
      append(file, text, is_gzip_ ? GzipCompressor().compress(text, room.data()) : text);
      text.clear();
      poll();
    }
  }

  /// The elements are those at some flat positions.
  std::string_view format(const std::byte* elements, Span positions, char* const start) const {
    char* to = start;
    const char* first_line_end = nullptr;
    for (int64_t position = positions.first; position < positions.end();) {
      const int64_t column = position % columns_;
      const int64_t count = std::min(columns_ - column, positions.end() - position);
      if (column == 0 && row_names_) {
        to = std::ranges::copy(row_names_[position / columns_] + separator_, to).out;
      }
      to = write_cells(elements + (position - positions.first) * x_.item_bytes(), count, x_.dtype(),
                       x_.missing, separator_, to);
      position += count;
      if (column + count == columns_) to[-1] = '\n';
      if (position == columns_ && column == 0 && !column_names_) first_line_end = to;
    }
    if (first_line_end) to = settle_first_line(start, first_line_end, to);
    return {start, to};
  }

  /// Makes 1,234 into 1,+234, which can only be two numbers.
  char* settle_first_line(char* start, const char* line_end, char* end) const {
    if (!is_doubtful_first_line(whole_lines({start, end}, '\n'), {separator_}, bool(row_names_)))
      return end;
    char* last_cell = start + std::string_view(start, line_end).rfind(separator_) + 1;
    std::shift_right(last_cell, end + 1, 1);
    *last_cell = '+';
    return end + 1;
  }

  void write_rows(AtomicFile& file) {
    const int64_t cell_bytes = max_cell_bytes + ceil_div(row_names_.most_bytes(), columns_);
    const int64_t piece_size = std::min(piece_bytes / cell_bytes, x_.size());
    const int64_t room = piece_size * cell_bytes + row_names_.most_bytes();
    const Team team =
        Team::for_work(x_.size(), cell_bytes).at_most(spare_bytes() / (16 * piece_bytes));
    const int64_t batch_size = 4 * team.size();
    const Scratch batch(batch_size, [&](Arena& arena) {
      return Piece{arena.take<char>(room),
                   arena.take<char>(is_gzip_ ? GzipCompressor::bound(room) : 0)};
    });
    const std::vector<GzipCompressor> compressors(is_gzip_ ? team.size() : 0);

    ElementStream stream(x_, Order::row_major);
    int64_t done = 0;
    for (auto slab = stream.next(); !slab.empty(); slab = stream.next()) {
      const Partition pieces(std::ssize(slab) / x_.item_bytes(), piece_size);
      for (const Span turn : Partition(pieces.count(), batch_size)) {
        team.run(turn.count, [&](int64_t task, int64_t worker) {
          const Span part = pieces[turn.first + task];
          Piece& piece = batch[task];
          piece.text = format(slab.data() + part.first * x_.item_bytes(),
                              {done + part.first, part.count}, piece.text_room);
          piece.packed =
              is_gzip_ ? compressors[worker].compress(piece.text, piece.packed_room) : piece.text;
          poll();
        });
        for (const Piece& piece : batch.all().first(turn.count))
          append(file, piece.text, piece.packed);
      }
      done += pieces.total();
    }
  }

  /// The most text that a thread makes at a time. A slab's seams cut it shorter.
  static constexpr int64_t piece_bytes = 384 << 10;

  const Array& x_;
  int64_t rows_;
  int64_t columns_;
  char separator_;
  bool is_gzip_;
  NameCells column_names_;
  NameCells row_names_;
  /// Of the line that has been begun.
  int64_t line_bytes_ = 0;
};

}  // namespace
}  // namespace text

void write_table(const SaveRequest& request) {
  const Array& x = request.arrays.front().array;
  if (x.rank() > 2) {
    fail(Status::invalid_argument, "x has shape ", x.shape(),
         ", but text holds at most 2 axes; reshape it, or use another format");
  }
  text::TableWriter writer(x, request.path, request.options);
  request.write_file([&](AtomicFile& file) { writer.write(file); });
}

}  // namespace lx::io

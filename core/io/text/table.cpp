// A copy reads the text twice: to count the rows, and then to parse them into their places, in the
// dtype that the first of them suggest. A mapping parses it once without keeping the values.
#include "io/text/table.h"

#include <mutex>

#include "io/safetensors.h"
#include "io/text/labels.h"
#include "io/text/names.h"
#include "io/text/parser.h"
#include "io/text/stored_table.h"
#include "runtime/progress.h"

namespace lx::io {
namespace text {
namespace {

class SharedTally {
 public:
  /// Gives the number of rows in the part.
  int64_t add(const Tally& part) {
    const std::scoped_lock lock(mutex_);
    total.add(part);
    return part.rows;
  }

  Tally total;

 private:
  std::mutex mutex_;
};

class Table final : public Container {
 public:
  Table(const std::string& path, const LoadOptions& options)
      : file_(std::make_shared<TextFile>(path)),
        mode_(options.mode),
        newline_(detect_newline(*file_)),
        layout_(reading([&] { return detect_layout(*file_, newline_, options.text); })) {}

  std::vector<Member> list() override {
    return {reading([&] { return mode_ == LoadMode::copy ? load() : scan(); })};
  }

  std::string obstacle_to_mapping(const Member& /*member*/) const override {
    return file_->is_gzip() ? "it is compressed with gzip" : "";
  }

  // NOLINTBEGIN(bugprone-unchecked-optional-access): listing comes first
  Array map(const Member& member) override {
    return stored_table(file_, layout_, std::move(*index_), member.stored.dtype);
  }
  Array read(const Member& /*member*/) override { return *loaded_; }
  // NOLINTEND(bugprone-unchecked-optional-access)

  Labels labels(int64_t axis) override {
    return reading([&] {
      return axis == 0 ? read_row_names(*file_, layout_) : read_column_names(*file_, layout_);
    });
  }

 private:
  /// Gives what `read()` does, and puts the line into its errors.
  template <class Read>
  std::invoke_result_t<Read> reading(const Read& read) const try {
    auto result = read();
    file_->check_unchanged();
    return result;
  } catch (const TextError& error) {
    file_->check_unchanged();
    const auto [offset, column] = error.place;
    const Preparation no_progress;
    fail(error.status(), "line ", line_number(*file_, newline_, offset),
         column > 0 ? ", column " + to_text(column) : "", ": ", error.what());
  }

  Member member_of(DType dtype, int64_t rows) const {
    return {unnamed(0), {dtype, {rows, layout_.columns}}};
  }

  Member checked_member(const Tally& tally) const {
    const DType dtype = layout_.dtype.value_or(tally.best_dtype());
    tally.check(dtype, layout_.dtype.has_value());
    Member member = member_of(dtype, tally.rows);
    member.stored.missing = tally.missing_code(dtype);
    return member;
  }

  Tally tally_of(const RecordReader& reader) const {
    return parse_rows(reader, layout_, {layout_.dtype.value_or(DType::float64)});
  }

  Member scan() {
    SharedTally tally;
    index_.emplace(*file_, layout_,
                   [&](RecordReader& block) { return tally.add(tally_of(block)); });
    return checked_member(tally.total);
  }

  /// A bad first block is also refused before the rest is read.
  DType likely_dtype() const {
    TextBuffer text;
    const Span bytes = BlockCutter(*file_, layout_).next(text);
    const Tally tally = tally_of({text.view(), bytes.first, layout_.dialect});
    return layout_.dtype.value_or(tally.best_dtype());
  }

  BlockIndex count_rows() const {
    const Preparation sizing;
    return {*file_, layout_, [&](RecordReader& block) { return skip_rows(block, layout_); }};
  }

  Member load() {
    const DType guess = likely_dtype();
    const BlockIndex index = count_rows();
    Member member = checked_member(parse_as(guess, index));
    if (member.stored.dtype != guess) parse_as(member.stored.dtype, index);
    return member;
  }

  Tally parse_as(DType dtype, const BlockIndex& index) {
    loaded_.reset();
    std::byte* elements =
        loaded_.emplace(allocate_for(member_of(dtype, index.rows()), {0, 1})).data();
    const int64_t row_bytes = layout_.columns * item_bytes(dtype);
    expect_work(index.bytes());
    SharedTally tally;
    index.for_each(*file_, layout_.dialect, [&](const Block& block, const RecordReader& reader) {
      const Destination to{dtype, elements + block.rows.first * row_bytes, block.rows.count};
      if (tally.add(parse_rows(reader, layout_, to)) != block.rows.count) refuse_changed_text();
    });
    return tally.total;
  }

  std::shared_ptr<const TextFile> file_;
  LoadMode mode_;
  char newline_;
  Layout layout_;
  /// Listing leaves the one that the mode needs.
  std::optional<BlockIndex> index_;
  std::optional<Array> loaded_;
};

}  // namespace
}  // namespace text

bool starts_like_table(std::string_view start) {
  // UTF-16 is taken only to be refused by name.
  if (start.starts_with(text::gzip_magic) || text::starts_like_utf16(start))
    return !starts_like_safetensors(start);
  return !start.empty() && !text::has_binary_bytes(start);
}

std::unique_ptr<Container> open_table(const std::string& path, const LoadOptions& options) {
  return std::make_unique<text::Table>(path, options);
}

}  // namespace lx::io

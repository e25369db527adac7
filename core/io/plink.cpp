// After three bytes, a .bed has a record for each variant, or in the old layout for each person. It
// has four genotypes to a byte, from the low bits up. The .fam has a line for each person, and the
// .bim for each variant, with the id as the second field.
#include "io/plink.h"

#include <array>
#include <cstring>
#include <filesystem>

#include "runtime/partition.h"
#include "runtime/progress.h"
#include "runtime/settings.h"
#include "runtime/watched_file.h"
#include "source/chunk_source.h"

namespace lx::io {
namespace {

constexpr int64_t bed_header_bytes = 3;
constexpr int64_t max_plink_line_bytes = 16 << 20;
constexpr int8_t missing_genotype = -1;

constexpr auto genotypes_in_byte = [] {
  constexpr std::array<int8_t, 4> by_code{2, missing_genotype, 1, 0};
  std::array<std::array<int8_t, 4>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t place = 0; place < 4; ++place)
      table[byte][place] = by_code[byte >> (2 * place) & 3];
  }
  return table;
}();

void unpack_genotypes(const std::byte* packed, int64_t count, std::byte* to) {
  const auto four_at = [&](int64_t i) {
    return genotypes_in_byte[std::to_integer<size_t>(packed[i])].data();
  };
#pragma GCC unroll 8
  for (int64_t i = 0; i < count / 4; ++i) std::memcpy(to + 4 * i, four_at(i), 4);
  if (count % 4 > 0) std::memcpy(to + count / 4 * 4, four_at(count / 4), count % 4);
}

/// A chunk is some whole records, or a part of a very long one.
ChunkGrid genotype_chunks(const Dims& shape, const Dims& axis_order) {
  const int64_t size = settings().chunk_bytes / 2;
  Dims chunk_shape = shape;
  chunk_shape[axis_order[1]] = Partition(shape[axis_order[1]], size).size();
  chunk_shape[axis_order[0]] =
      Partition(shape[axis_order[0]], size / chunk_shape[axis_order[1]]).size();
  return {DType::int8, shape, chunk_shape, axis_order};
}

class BedSource final : public ChunkSource {
 public:
  BedSource(const ChunkGrid& chunks, std::shared_ptr<const WatchedFile> file)
      : ChunkSource(chunks, member_in_file("", file->path())), file_(std::move(file)) {}

  void decode(const Dims& position, std::span<std::byte> to) const override {
    const int64_t outer = grid.axis_order[0];
    const int64_t inner = grid.axis_order[1];
    const Dims extents = grid.extents_at(position);
    const int64_t record_bytes = ceil_div(grid.shape[inner], 4);
    const int64_t own_bytes = ceil_div(extents[inner], 4);
    const CodecBuffer packed(extents[outer] * own_bytes);
    file_->read(bed_header_bytes + position[outer] * grid.chunk_shape[outer] * record_bytes +
                    position[inner] * grid.chunk_shape[inner] / 4,
                packed.bytes());
    for (int64_t record = 0; record < extents[outer]; ++record)
      unpack_genotypes(&packed.bytes()[record * own_bytes], extents[inner],
                       &to[record * grid.chunk_shape[inner]]);
  }

  void check_unchanged() const override { file_->check_unchanged(); }

 private:
  std::shared_ptr<const WatchedFile> file_;
};

/// Calls `visit(line)` for each that is neither blank nor a comment.
void for_each_entry(const File& file, FunctionRef<void(std::string_view)> visit) {
  const auto take = [&](std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
    if (!line.empty() && line.front() != '#') visit(line);
  };
  std::string text;
  for (const Span part : Partition(file.size(), settings().chunk_bytes / 2)) {
    const size_t unfinished = text.size();
    text.resize(unfinished + part.count);
    file.read(part.first, std::as_writable_bytes(std::span(text).subspan(unfinished)));
    size_t start = 0;
    for (size_t end = text.find('\n', unfinished); end != std::string::npos;
         end = text.find('\n', start))
      take({&text[std::exchange(start, end + 1)], &text[end]});
    text.erase(0, start);
    if (std::ssize(text) > max_plink_line_bytes) {
      fail(Status::unsupported, "'", file.path(), "' has a line longer than the limit of ",
           max_plink_line_bytes, " bytes");
    }
    poll();
  }
  take(text);
}

class PlinkFiles final : public Container {
 public:
  explicit PlinkFiles(const std::string& path) : bed_(std::make_shared<WatchedFile>(path)) {
    std::string header(std::min(bed_->size(), bed_header_bytes), '\0');
    bed_->read(0, std::as_writable_bytes(std::span(header)));
    if (std::ssize(header) < bed_header_bytes || !header.starts_with(plink_magic)) {
      fail(Status::format_error, "it is not a PLINK .bed file: it ",
           header.empty() ? "is empty" : "does not start with the bytes 6c 1b 01");
    }
    const int mode = static_cast<uint8_t>(header.back());
    if (mode > 1) {
      fail(Status::format_error, "its third byte is ", mode,
           ", where a PLINK .bed file has 1, or 0 ",
           "in the old layout; convert a .pgen file with plink2 --make-bed");
    }
    order_ = mode == 1 ? Order::column_major : Order::row_major;
  }

  std::vector<Member> list() override {
    StoredArray stored{DType::int8, {0, 0}, order_};
    for (const int64_t axis : {0, 1})
      for_each_entry(File(list_path(axis), O_RDONLY),
                     [&](std::string_view) { ++stored.shape[axis]; });
    const Dims& shape = stored.shape;
    const Dims axes = axis_order(2, order_);
    const int128 bytes = bed_header_bytes + int128{shape[axes[0]]} * ceil_div(shape[axes[1]], 4);
    if (bytes != bed_->size()) {
      fail(Status::format_error, "it is ", bed_->size() < bytes ? "too short" : "too long",
           ": it has ", bed_->size(), " bytes, but the ", shape[0], " people in its .fam and the ",
           shape[1], " variants in its .bim take ", static_cast<uint64_t>(bytes));
    }
    stored.missing.emplace(Scalar(int64_t{missing_genotype}), false, DType::int8);
    return {{unnamed(0), stored, genotype_chunks(shape, axes).chunk_shape}};
  }

  Array map(const Member& member) override {
    return stored_array(std::make_shared<BedSource>(
        genotype_chunks(member.stored.shape, axis_order(2, order_)), bed_));
  }

  Labels labels(int64_t axis) override {
    constexpr std::string_view spaces = " \t\r";
    const File file(list_path(axis), O_RDONLY);
    Labels ids;
    for_each_entry(file, [&](std::string_view line) {
      const size_t start = line.find_first_not_of(spaces, line.find_first_of(spaces));
      if (start == std::string_view::npos)
        fail(Status::format_error, "'", file.path(), "' has no second field in ", excerpt(line));
      ids.emplace_back(line.substr(start, line.find_first_of(spaces, start) - start));
      check_name(ids.back(), Status::format_error);
    });
    return ids;
  }

 private:
  std::string list_path(int64_t axis) const {
    std::filesystem::path path = bed_->path();
    const bool is_upper = path.extension() == ".BED";
    return path.replace_extension(axis == 0 ? (is_upper ? ".FAM" : ".fam")
                                            : (is_upper ? ".BIM" : ".bim"));
  }

  std::shared_ptr<const WatchedFile> bed_;
  Order order_;
};

}  // namespace

std::unique_ptr<Container> open_plink(const std::string& path, const LoadOptions& /*options*/) {
  return std::make_unique<PlinkFiles>(path);
}

}  // namespace lx::io

// A .params file is a magic number, a reserved word, a counted list of records, and a counted list
// of names. A record's first word tells which of four versions it is in.
#include "io/params.h"

#include <array>

#include "io/flat_file.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

/// Before these, a record began with its rank, and had 32-bit extents.
constexpr uint32_t with_long_extents = 0xF993FAC8;
constexpr uint32_t with_storage_type = 0xF993FAC9;
constexpr uint32_t with_scalars = 0xF993FACA;

constexpr int64_t unknown = -1;

constexpr std::array dtypes{DType::float32, DType::float64, DType::float16, DType::uint8,
                            DType::int32,   DType::int8,    DType::int64,   DType::boolean,
                            DType::int16,   DType::uint16,  DType::uint32,  DType::uint64,
                            DType::bfloat16};

void read_storage_type(Cursor& file) {
  const auto type = file.number<int32_t>();
  if (type == 1 || type == 2) fail(Status::unsupported, "it holds a sparse array");
  if (type != 0 && type != unknown)
    fail(Status::format_error, "a record has the unknown storage type ", type);
}

/// Nothing for a placeholder.
std::optional<Dims> read_shape(Cursor& file) {
  const auto version = file.number<uint32_t>();
  const bool versioned = version >= with_long_extents && version <= with_scalars;
  if (version == with_storage_type || version == with_scalars) read_storage_type(file);
  const int64_t rank = versioned ? file.number<int32_t>() : int64_t{version};
  if (rank == (version == with_scalars ? unknown : 0)) return std::nullopt;
  if (rank < 0) fail(Status::format_error, "a record has rank ", rank);
  check_rank(rank);
  Dims shape;
  for (int64_t axis = 0; axis < rank; ++axis)
    shape.push_back(versioned ? file.number<int64_t>() : file.number<uint32_t>());
  if (version == with_scalars && shape.contains(unknown)) return std::nullopt;
  if (std::ranges::any_of(shape, [](int64_t extent) { return extent < 0; }))
    fail(Status::format_error, "a record has shape ", shape);
  return shape;
}

std::optional<StoredArray> read_record(Cursor& file) {
  const std::optional<Dims> shape = read_shape(file);
  if (!shape) return std::nullopt;
  file.skip(2 * sizeof(int32_t));  // the device that it was saved from
  const auto code = file.number<uint32_t>();
  if (code >= dtypes.size()) fail(Status::unsupported, "a record has the unknown dtype ", code);
  StoredArray stored{.dtype = dtypes[code], .shape = *shape, .offset = file.offset()};
  stored.check_within(file.left());
  file.skip(stored.bytes());
  return stored;
}

std::string read_name(Cursor& file) {
  const auto length = file.number<uint64_t>();
  if (length > max_name_bytes)
    fail(Status::format_error, "a name is longer than ", max_name_bytes, " bytes");
  return file.text(static_cast<int64_t>(length));
}

class ParamsFile final : public FlatFile {
 public:
  using FlatFile::FlatFile;
  std::vector<Member> list() override { return parsed(list_params); }
};

}  // namespace

std::unique_ptr<Container> open_params(const std::string& path, const LoadOptions& options) {
  return std::make_unique<ParamsFile>(path, options.mode);
}

std::vector<Member> list_params(Cursor& file) {
  file.skip(2 * sizeof(uint64_t));
  const auto count = file.number<uint64_t>();
  check_member_count(count);
  std::vector<std::optional<StoredArray>> records;
  while (records.size() < count) {
    records.push_back(read_record(file));
    poll();
  }
  const auto names = file.number<uint64_t>();
  if (names != 0 && names != count)
    fail(Status::format_error, "it has ", count, " arrays, but ", names, " names");
  std::vector<Member> members;
  for (int64_t position = 0; const auto& record : records) {
    const std::string name = names > 0 ? read_name(file) : unnamed(position++);
    if (record) members.push_back({name, *record});
  }
  return members;
}

}  // namespace lx::io

// A big-endian header lists dimensions, attributes and variables. Each variable lies in one piece,
// unless its first dimension is the unlimited one: such variables take turns, a record at a time.
#include "io/netcdf3.h"

#include <array>

#include "io/byte_order.h"
#include "io/chunked/conventions.h"
#include "io/chunked/strided_source.h"
#include "io/cursor.h"
#include "runtime/progress.h"

namespace lx::io {
namespace {

constexpr int64_t max_netcdf_header_bytes = 16 << 20;

struct Variable {
  std::string name;
  /// Text is given as uint8.
  StoredArray stored = {.big_endian = true};
  bool is_text = false;
  bool has_records = false;
  Attributes attributes = {};

  /// Those of one record, if it has records.
  int64_t bytes() const {
    return checked_bytes(stored.shape.from(has_records ? 1 : 0), stored.dtype);
  }
};

class NetcdfHeader {
 public:
  explicit NetcdfHeader(const Cursor& start) : file_(start) {
    file_.skip(3);
    version_ = file_.number<uint8_t>();
    const uint64_t stated = version_ == 5 ? number<uint64_t>() : number<uint32_t>();
    for_each_listed(Tag::dimension, [&] {
      name();
      extents_.push_back(count());
    });
    attributes();
    for_each_listed(Tag::variable, [&] { variables.push_back(variable()); });
    place_records(stated == (version_ == 5 ? UINT64_MAX : UINT32_MAX) ? std::nullopt
                                                                      : std::optional(stated));
  }

  std::vector<Variable> variables;
  int64_t record_bytes = 0;

 private:
  enum class Tag : uint8_t { dimension = 10, variable = 11, attribute = 12 };

  template <std::unsigned_integral K>
  K number() {
    return byte_swapped(file_.number<K>());
  }

  int64_t count(bool is_wide) {
    const uint64_t value = is_wide ? number<uint64_t>() : number<uint32_t>();
    if (value > INT64_MAX) fail(Status::format_error, "its header has a negative count or offset");
    return static_cast<int64_t>(value);
  }
  int64_t count() { return count(version_ == 5); }

  /// Moves past some bytes and their padding, and gives a cursor at their start.
  Cursor padded(int64_t bytes) {
    if (bytes > max_netcdf_header_bytes - file_.offset())
      fail(Status::unsupported, "its header is larger than the limit of ", max_netcdf_header_bytes,
           " bytes");
    Cursor start = file_;
    file_.skip(round_up(bytes, 4));
    return start;
  }

  std::string name() {
    const int64_t length = count();
    if (length > max_name_bytes)
      fail(Status::format_error, "a name is longer than ", max_name_bytes, " bytes");
    return padded(length).text(length);
  }

  void for_each_listed(Tag tag, FunctionRef<void()> read) {
    const auto given = number<uint32_t>();
    const int64_t length = count();
    if (given != static_cast<uint32_t>(tag) && (given != 0 || length != 0))
      fail(Status::format_error, "its header is damaged before byte ", file_.offset());
    check_member_count(length);
    for (int64_t i = 0; i < length; ++i) {
      read();
      poll();
    }
  }

  /// None for text.
  std::optional<DType> dtype() {
    using enum DType;
    constexpr std::array dtypes{int8,  uint8,  int16,  int32, float32, float64,
                                uint8, uint16, uint32, int64, uint64};
    constexpr uint32_t text = 2;
    const auto code = number<uint32_t>();
    if (code < 1 || code > dtypes.size())
      fail(Status::format_error, "its header has the unknown type ", code);
    return code == text ? std::nullopt : std::optional(dtypes.at(code - 1));
  }

  Attributes attributes() {
    Attributes kept;
    for_each_listed(Tag::attribute, [&] {
      const std::string called = name();
      const std::optional<DType> type = dtype();
      const int64_t length = count();
      const int64_t item = type ? item_bytes(*type) : 1;
      Cursor values = padded(saturating_product(length, item));
      if (std::ranges::count(value_attributes, called) == 0) return;
      Attribute& attribute = kept[called] = {.dtype = type};
      for (int64_t i = 0; i < std::min(length, max_attribute_numbers); ++i) {
        uint64_t bits = 0;
        values.read(std::as_writable_bytes(std::span(&bits, 1)).last(item));
        bits = byte_swapped(bits);
        if (type) attribute.numbers.push_back(Scalar::of_bits(bits, *type));
        if (!type && bits != 0) attribute.text += static_cast<char>(bits);
      }
    });
    return kept;
  }

  Variable variable() {
    Variable each{name()};
    const int64_t rank = count();
    check_rank(rank);
    for (int64_t axis = 0; axis < rank; ++axis) {
      const int64_t dimension = count();
      if (dimension >= std::ssize(extents_) || (extents_[dimension] == 0 && axis > 0))
        fail(Status::format_error, "variable ", excerpt(each.name), " has a wrong dimension");
      each.stored.shape.push_back(extents_[dimension]);
    }
    each.has_records = each.stored.shape.contains(0);
    each.attributes = attributes();
    const std::optional<DType> type = dtype();
    each.is_text = !type;
    each.stored.dtype = type.value_or(DType::uint8);
    file_.skip(version_ == 5 ? 8 : 4);  // its size, which may not fit there
    each.stored.offset = count(version_ > 1);
    return each;
  }

  /// A file that was written as a stream does not state how many there are.
  void place_records(std::optional<uint64_t> stated) {
    const bool is_padded = std::ranges::count(variables, true, &Variable::has_records) > 1;
    const int64_t file_bytes = file_.offset() + file_.left();
    int64_t start = file_bytes;
    int128 bytes = 0;
    for (const Variable& each : variables) {
      if (!each.has_records) continue;
      bytes += is_padded ? int128{ceil_div(each.bytes(), 4)} * 4 : each.bytes();
      start = std::min(start, each.stored.offset);
    }
    if (bytes > INT64_MAX || stated > uint64_t{INT64_MAX})
      fail(Status::format_error, "its records take more than 2^63 - 1 bytes");
    record_bytes = static_cast<int64_t>(bytes);
    for (Variable& each : variables) {
      if (each.has_records)
        each.stored.shape[0] =
            stated ? static_cast<int64_t>(*stated) : (file_bytes - start) / record_bytes;
    }
  }

  Cursor file_;
  int version_;
  /// Of the dimensions, with 0 for the unlimited one.
  std::vector<int64_t> extents_;
};

class NetcdfFile final : public Container {
 public:
  explicit NetcdfFile(const std::string& path) : file_(std::make_shared<WatchedFile>(path)) {
    const auto read = [&](int64_t offset, std::span<std::byte> to) { file_->read(offset, to); };
    NetcdfHeader header({read, file_->size()});
    variables_ = std::move(header.variables);
    record_bytes_ = header.record_bytes;
  }

  std::vector<Member> list() override {
    std::vector<Member> members;
    members.reserve(variables_.size());
    for (const Variable& each : variables_) {
      members.push_back(described_or_refused(each.name, [&] {
        if (each.is_text) refuse_dtype("text");
        check_within_file(each);
        return Member{.name = each.name,
                      .stored = conventions_of(each).described(each.stored.shape),
                      .entry = std::ssize(members)};
      }));
    }
    return members;
  }

  Array map(const Member& member) override {
    const Variable& each = variables_[member.entry];
    return conventions_of(each).applied_to(
        strided_source(file_, each.stored, member_in_file(each.name, file_->path()),
                       each.has_records ? std::optional(record_bytes_) : std::nullopt));
  }

 private:
  static Conventions conventions_of(const Variable& each) {
    return {each.stored.dtype, each.attributes, /*is_netcdf=*/true};
  }

  void check_within_file(const Variable& each) const {
    if (each.stored.bytes() == 0) return;
    const int64_t earlier_records = each.has_records ? each.stored.shape[0] - 1 : 0;
    if (int128{earlier_records} * record_bytes_ + each.stored.offset + each.bytes() >
        file_->size()) {
      fail(Status::format_error, "it is truncated: shape ", each.stored.shape, " of ",
           each.stored.dtype, " reaches past the file's ", file_->size(), " bytes");
    }
  }

  std::shared_ptr<const WatchedFile> file_;
  std::vector<Variable> variables_;
  int64_t record_bytes_;
};

}  // namespace

std::unique_ptr<Container> open_netcdf3(const std::string& path, const LoadOptions& /*options*/) {
  return std::make_unique<NetcdfFile>(path);
}

}  // namespace lx::io

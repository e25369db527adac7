// A .npy file starts with a magic string, a version, the length of its header, and the header: a
// Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }. NumPy
// refuses any other key, so a missing-value code goes into a comment after it.
#include "io/npy.h"

#include <charconv>
#include <set>
#include <string_view>

#include "array/integers.h"
#include "io/element_stream.h"
#include "io/flat_file.h"
#include "io/missing_record.h"
#include "math/layout.h"

namespace lx::io {
namespace {

constexpr std::string_view padding(" \t\r\n\0", 5);
constexpr int64_t max_npy_header_bytes = 65535;

std::string sized_code(DType dtype) {
  return by_kind(kind_of(dtype), 'b', 'u', 'i', 'f') + to_text(item_bytes(dtype));
}

/// As NumPy writes it ("f8"), or by the letter ("d") or the name ("float64") that it also reads.
std::optional<DType> dtype_spelled(std::string_view code) {
  static constexpr std::pair<std::string_view, DType> letters[] = {
      {"?", DType::boolean}, {"b", DType::int8},    {"h", DType::int16},   {"i", DType::int32},
      {"q", DType::int64},   {"B", DType::uint8},   {"H", DType::uint16},  {"I", DType::uint32},
      {"Q", DType::uint64},  {"e", DType::float16}, {"f", DType::float32}, {"d", DType::float64}};
  for (const auto& [letter, dtype] : letters) {
    if (code == sized_code(dtype) || code == letter || code == facts(dtype).name) return dtype;
  }
  return std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  StoredArray parse() {
    StoredArray header;
    std::set<std::string_view> keys;
    for_each_item("{", "}", [&] {
      const std::string_view key = string();
      keys.insert(key);
      expect(":");
      if (key == "descr") {
        if (take("[")) fail(Status::unsupported, "it holds a structured array");
        parse_descr(string(), header);
      } else if (key == "fortran_order") {
        header.order = take("True") ? Order::column_major : Order::row_major;
        if (header.order == Order::row_major) expect("False");
      } else if (key == "shape") {
        header.shape = shape();
      } else {
        fail(Status::format_error, "its header has the unknown key ", excerpt(key));
      }
    });
    if (keys.size() != 3)
      fail(Status::format_error, "its header lacks descr, fortran_order or shape");
    while (take("#")) {
      std::string_view comment = rest_of_line();
      if (!comment.starts_with(missing_label)) continue;
      comment.remove_prefix(missing_label.size());
      header.missing = parse_missing_record(trimmed(comment), header.dtype);
    }
    if (!rest_.empty()) refuse("its end");
    return header;
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    fail(Status::format_error, "its header has ", excerpt(rest_), " in place of ", wanted);
  }

  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(padding), rest_.size()));
  }

  bool take(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse(token);
  }

  template <class Item>
  void for_each_item(std::string_view open, std::string_view close, const Item& item) {
    expect(open);
    while (!take(close)) {
      item();
      if (!take(",")) return expect(close);
    }
  }

  std::string_view string() {
    take("u");  // Python 2 marked its Unicode strings
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const size_t length = rest_.find(quote);
    if (quote == '\0' || length == std::string_view::npos) refuse("a string");
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return text;
  }

  std::string_view rest_of_line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    return trimmed(line);
  }

  Dims shape() {
    Dims extents;
    skip_space();
    const bool listed = rest_.starts_with('[');
    for_each_item(listed ? "[" : "(", listed ? "]" : ")", [&] {
      int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), extent);
      if (error != std::errc() || extent < 0) refuse("an extent from 0 to 2^63 - 1");
      check_rank(extents.size() + 1);
      extents.push_back(extent);
      rest_ = {end, rest_.end()};
      take("L");  // and its long integers
    });
    return extents;
  }

  std::string_view rest_;
};

class NpyFile final : public FlatFile {
 public:
  using FlatFile::FlatFile;
  std::vector<Member> list() override { return {{unnamed(0), parsed(read_npy_header)}}; }
};

}  // namespace

void parse_descr(std::string_view descr, StoredArray& stored) {
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code.starts_with('O')) fail(Status::unsupported, "it holds an array of Python objects");
  if (code.starts_with('c')) fail(Status::unsupported, "it holds an array of complex numbers");
  const std::optional<DType> dtype = dtype_spelled(code);
  if (!dtype) refuse_dtype(excerpt(descr));
  stored.dtype = *dtype;
  stored.big_endian = descr.starts_with('>') && item_bytes(*dtype) > 1;
}

std::unique_ptr<Container> open_npy(const std::string& path, const LoadOptions& options) {
  return std::make_unique<NpyFile>(path, options.mode);
}

void write_npy(const SaveRequest& request) {
  const Array& x = request.arrays.front().array;
  const std::string header = npy_header(npy_layout(x));
  request.write_file([&](AtomicFile& file) {
    file.expect_size(std::ssize(header) + x.bytes());
    file.append(header);
    ElementStream(x, npy_order(x)).append_to(file);
  });
}

StoredArray read_npy_header(Cursor& file) {
  if (file.text(std::ssize(npy_magic)) != npy_magic)
    fail(Status::format_error, "it is not a .npy file");
  const int major = file.number<uint8_t>();
  const int minor = file.number<uint8_t>();
  if (major < 1 || major > 3 || minor != 0) {
    fail(Status::format_error, "its version is ", major, ".", minor, ", and not 1.0, 2.0 or 3.0");
  }
  const int64_t length = major == 1 ? file.number<uint16_t>() : file.number<uint32_t>();
  if (length > max_npy_header_bytes) {
    fail(Status::format_error, "its header has ", length, " bytes, and the limit is ",
         max_npy_header_bytes);
  }
  StoredArray stored = HeaderParser(file.text(length)).parse();
  stored.offset = file.offset();
  stored.check_within(file.left());
  return stored;
}

Order npy_order(const Array& x) {
  const Dims axes = slowest_first(x, x.rank());
  const bool by_column = x.size() > 0 && axes.size() > 1 && std::ranges::is_sorted(axes.reversed());
  return by_column ? Order::column_major : Order::row_major;
}

StoredArray npy_layout(const Array& x) {
  return {.dtype = x.dtype(), .shape = x.shape(), .order = npy_order(x), .missing = x.missing};
}

std::string npy_header(const StoredArray& stored, int64_t room) {
  const DType dtype = stored.dtype;
  if (dtype == DType::bfloat16) {
    fail(Status::unsupported,
         ".npy and .npz have no bfloat16; use .safetensors, or convert to float32, which is exact");
  }
  std::string extents = to_text(stored.shape);
  if (stored.shape.size() == 1) extents.insert(extents.size() - 1, ",");
  const std::string descr = (item_bytes(dtype) == 1 ? '|' : '<') + sized_code(dtype);
  std::string text = "{'descr': '" + descr + "', 'fortran_order': " +
                     (stored.order == Order::column_major ? "True" : "False") +
                     ", 'shape': " + extents + ", }";
  if (stored.missing)
    text += " # " + to_text(missing_label) + ' ' + missing_record(*stored.missing);

  constexpr int64_t preamble_bytes = std::ssize(npy_magic) + 4;
  const int64_t bytes = padded_header_bytes(preamble_bytes + std::ssize(text) + 1,
                                            std::min(room, preamble_bytes + max_npy_header_bytes));
  const auto length = narrow<uint16_t>(bytes - preamble_bytes);
  text.resize(length - 1, ' ');
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(length & 0xff) +
         static_cast<char>(length >> 8) + text + '\n';
}

}  // namespace lx::io

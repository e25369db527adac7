// What every format says of the arrays in a file, and the limits that they share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/array.h"
#include "runtime/function_ref.h"
#include "runtime/mapping.h"

namespace lx::io {

inline constexpr int64_t max_members = 100'000;
inline constexpr int64_t max_group_depth = 64;
inline constexpr int64_t max_name_bytes = 4096;

/// Elements that lie side by side.
struct StoredArray {
  DType dtype = DType::float64;
  Dims shape = {};
  Order order = Order::row_major;
  bool big_endian = false;
  /// From the start of the file, or of the archive's entry.
  int64_t offset = 0;
  std::optional<MissingCode> missing = std::nullopt;

  int64_t bytes() const { return checked_bytes(shape, dtype); }
  /// Refuses data that needs more than `available` bytes.
  void check_within(int64_t available) const;
  /// The array, in a mapping of its file.
  Array view(const std::shared_ptr<Mapping>& mapping, bool read_only) const;
};

struct Member {
  std::string name;
  /// A format with chunks gives only the dtype, the shape and the missing-value code.
  StoredArray stored = {};
  std::optional<Dims> chunk_shape = std::nullopt;
  /// Its place in an archive's directory.
  int64_t entry = 0;
  /// Why it cannot be opened, which does not keep the others from opening.
  std::optional<Error> refusal = std::nullopt;
};

struct NamedArray {
  std::string name;
  Array array;
};

/// The names of the positions along an axis.
using Labels = std::vector<std::string>;

/// Where the data starts after a header of so many bytes: at `room` if it fits, or else aligned.
int64_t padded_header_bytes(int64_t bytes, int64_t room);

/// The name of an array that its file does not name.
std::string unnamed(int64_t position);

void check_member_count(uint64_t count);
bool is_utf8(std::string_view text);
/// Refuses what a host language could not take as a string.
void check_name(std::string_view name, Status status);
void check_rank(uint64_t rank);
[[noreturn]] void refuse_dtype(const std::string& name);

/// The member that `describe` gives, or else one with its error as the refusal.
Member described_or_refused(const std::string& name, FunctionRef<Member()> describe);
/// For a ChunkSource. The name may be empty.
std::string member_in_file(const std::string& name, const std::string& path);

/// Quotes the start of a text, with no byte that a terminal would act on.
std::string excerpt(std::string_view text);

}  // namespace lx::io

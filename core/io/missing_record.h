// How a file states an array's missing-value code: "-1", or "-1 logical". A .npy header has that in
// a comment, and a safetensors header among its metadata, where other readers pass over it.
#pragma once

#include <string>
#include <string_view>

#include "array/missing.h"

namespace lx::io {

/// What a comment has before the record, and a metadata key before the tensor's name.
inline constexpr std::string_view missing_label = "longaxis.missing:";

std::string missing_record(const MissingCode& missing);
/// Refuses any text that `missing_record` would not give for this dtype.
MissingCode parse_missing_record(std::string_view record, DType dtype);

}  // namespace lx::io

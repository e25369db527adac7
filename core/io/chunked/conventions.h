// What an array's attributes say of its values, by the conventions of NetCDF and CF: which are
// missing, and how packed ones are unpacked. HDF5 and Zarr files carry them too.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/members.h"
#include "source/chunk_source.h"

namespace lx::io {

struct Attribute {
  std::vector<Scalar> numbers = {};
  /// JSON has none.
  std::optional<DType> dtype = std::nullopt;
  std::string text = {};
};

using Attributes = std::map<std::string, Attribute, std::less<>>;

/// Beside `missing_value`, it marks the other elements as truth values.
inline constexpr const char* logical_attribute = "longaxis.logical";

/// No others need be read.
inline constexpr std::array value_attributes{"_FillValue",    "_Unsigned",    "add_offset",
                                             "missing_value", "scale_factor", "valid_max",
                                             "valid_min",     "valid_range",  logical_attribute};
inline constexpr int64_t max_attribute_numbers = 64;

class Conventions {
 public:
  /// In a NetCDF file, what was never written is missing too.
  Conventions(DType stored, const Attributes& attributes, bool is_netcdf);

  /// What NetCDF fills with.
  static Scalar default_fill(DType dtype);

  /// Of the array that a load gives.
  StoredArray described(const Dims& shape) const;
  /// Whether its bits differ from the file's.
  bool change_values() const;
  /// That array, for a source of the file's own values.
  Array applied_to(std::shared_ptr<const ChunkSource> source) const;

 private:
  class Unpacked;

  void take_packing(const Attributes& attributes);
  void take_markers(const Attribute& attribute, DType in_file);
  void take_range(const Attributes& attributes, DType in_file);
  /// As an element, if it is one.
  std::optional<uint64_t> bits_of(const Scalar& number, DType in_file) const;

  /// As the file's bits are read, and as a load gives them.
  DType stored_;
  DType dtype_;
  bool is_packed_ = false;
  double scale_ = 1;
  double offset_ = 0;
  /// The bits of the elements that are missing. For integers, all become the first.
  std::vector<uint64_t> markers_;
  /// The least and the greatest that are not.
  std::array<std::optional<uint64_t>, 2> range_;
  bool is_logical_;
};

}  // namespace lx::io

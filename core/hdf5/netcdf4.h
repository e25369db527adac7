// How NetCDF-4 lays its variables and dimensions out in HDF5.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "hdf5/library.h"

namespace lx::io::hdf5 {

/// A variable's dataset has this before its name, if a dimension has taken that.
inline constexpr std::string_view non_coordinate_prefix = "_nc4_non_coord_";

bool is_netcdf_file(hid_t file);
bool is_only_a_dimension(hid_t dataset);

/// A dataset grows only as it is written, but its variable is as long as the longest that shares an
/// unlimited dimension with it.
class DimensionLengths {
 public:
  Dims shape_of_variable(hid_t dataset);

 private:
  int64_t length_of(hid_t scale);

  std::map<hobj_ref_t, int64_t> known_;
};

}  // namespace lx::io::hdf5

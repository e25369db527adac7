// A dimension is a dataset, called a scale. Its REFERENCE_LIST names the axes that use it, and the
// DIMENSION_LIST of each variable names the scales of its axes.
#include "hdf5/netcdf4.h"

#include <algorithm>
#include <cstddef>

#include "hdf5/attributes.h"

namespace lx::io::hdf5 {
namespace {

/// Empty if there is no such attribute.
template <class Item>
std::vector<Item> items_of(hid_t dataset, const char* name, hid_t type) {
  if (checked(H5Aexists(dataset, name)) == 0) return {};
  const Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  const int64_t count = checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
  if (count > max_members)
    fail(Status::unsupported, "its ", name, " has more than ", max_members, " items");
  std::vector<Item> items(count);
  if (count > 0) checked(H5Aread(attribute, type, items.data()));
  return items;
}

Handle referred_to(hid_t within, hobj_ref_t reference) {
  return Handle(H5Rdereference2(within, H5P_DEFAULT, H5R_OBJECT, &reference));
}

/// The scale of each axis, or 0.
std::vector<hobj_ref_t> scales_of(hid_t dataset) {
  const auto lists =
      items_of<hvl_t>(dataset, "DIMENSION_LIST", Handle(H5Tvlen_create(H5T_STD_REF_OBJ)));
  std::vector<hobj_ref_t> scales;
  scales.reserve(lists.size());
  for (const hvl_t& list : lists) {
    scales.push_back(list.len > 0 ? *static_cast<hobj_ref_t*>(list.p) : 0);
    H5free_memory(list.p);
  }
  return scales;
}

}  // namespace

bool is_netcdf_file(hid_t file) {
  return H5Aexists(file, "_NCProperties") > 0 || H5Aexists(file, "_nc3_strict") > 0;
}

bool is_only_a_dimension(hid_t dataset) {
  const std::optional<Attribute> name = attribute_of(dataset, "NAME");
  return name && name->text.starts_with("This is a netCDF dimension but not a netCDF variable");
}

Dims DimensionLengths::shape_of_variable(hid_t dataset) {
  Dims shape = shape_of(dataset);
  Extents limits(shape.size());
  checked(H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset)), nullptr, limits.data()));
  if (std::ranges::count(limits, H5S_UNLIMITED) == 0) return shape;
  const std::vector<hobj_ref_t> scales = scales_of(dataset);
  // A coordinate variable is its own first scale.
  if (scales.empty() && limits[0] == H5S_UNLIMITED)
    shape[0] = std::max(shape[0], length_of(dataset));
  for (int64_t axis = 0; axis < std::min(shape.size(), std::ssize(scales)); ++axis) {
    if (limits[axis] != H5S_UNLIMITED || scales[axis] == 0) continue;
    if (!known_.contains(scales[axis])) {
      const int64_t length = length_of(referred_to(dataset, scales[axis]));
      known_[scales[axis]] = length;
    }
    shape[axis] = std::max(shape[axis], known_[scales[axis]]);
  }
  return shape;
}

int64_t DimensionLengths::length_of(hid_t scale) {
  struct Use {
    hobj_ref_t dataset;
    int32_t axis;
  };
  const Handle type(H5Tcreate(H5T_COMPOUND, sizeof(Use)));
  checked(H5Tinsert(type, "dataset", offsetof(Use, dataset), H5T_STD_REF_OBJ));
  checked(H5Tinsert(type, "dimension", offsetof(Use, axis), H5T_NATIVE_INT32));
  const Dims own = shape_of(scale);
  int64_t length = own.empty() || is_only_a_dimension(scale) ? 0 : own[0];
  for (const auto& [dataset, axis] : items_of<Use>(scale, "REFERENCE_LIST", type)) {
    const Dims shape = shape_of(referred_to(scale, dataset));
    if (axis >= 0 && axis < shape.size()) length = std::max(length, shape[axis]);
  }
  return length;
}

}  // namespace lx::io::hdf5

#include "io/hdf5/plugin.h"

#include "runtime/once.h"
#include "runtime/plugins.h"
#include "runtime/settings.h"

namespace lx::io::hdf5 {
namespace {

PluginLibrary open_library() { return open_plugin("hdf5", settings().hdf5_plugin); }

}  // namespace

const Plugin& plugin() {
  const auto& [path, entry, failure] = once<open_library>();
  if (!entry) {
    fail(Status::unsupported,
         "HDF5 and NetCDF-4 need the HDF5 plug-in, which did not open: ", failure,
         "; install libhdf5 (libhdf5-dev in Debian) and, if liblongaxis_hdf5.so is missing, build "
         "longaxis again; LONGAXIS_HDF5_PLUGIN can name the plug-in");
  }
  const Plugin* opened = reinterpret_cast<PluginEntry>(entry)(LONGAXIS_VERSION);
  if (!opened)
    fail(Status::unsupported, "the HDF5 plug-in '", path, "' is not of version " LONGAXIS_VERSION);
  return *opened;
}

}  // namespace lx::io::hdf5

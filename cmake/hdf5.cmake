# The HDF5 plug-in. The library itself runs without libhdf5, and the many others that it needs.

if(NOT LONGAXIS_HDF5)
  return()
endif()
pkg_search_module(hdf5 IMPORTED_TARGET hdf5-serial>=1.10.7 hdf5>=1.10.7)
if(NOT hdf5_FOUND)
  if(NOT LONGAXIS_HDF5 STREQUAL AUTO)
    message(FATAL_ERROR "LONGAXIS_HDF5 needs libhdf5 1.10.7 or later")
  endif()
  return()
endif()

file(GLOB hdf5_sources CONFIGURE_DEPENDS core/hdf5/*.cpp)
longaxis_unite(hdf5_sources cpp ${hdf5_sources})
add_library(longaxis_hdf5 MODULE ${hdf5_sources})
target_link_libraries(longaxis_hdf5 PRIVATE longaxis_stateless PkgConfig::hdf5)

# What cpack makes: a tarball and a .deb of the library, and the same of the CUDA plug-in.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The longaxis authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "n-dimensional arrays with 64-bit shapes")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL library)
if(TARGET longaxis_cuda)
  list(APPEND CPACK_COMPONENTS_ALL cuda)
endif()

set(platform ${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_ARCHIVE_LIBRARY_FILE_NAME longaxis-${platform})
set(CPACK_ARCHIVE_CUDA_FILE_NAME longaxis-cuda-${platform})

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME longaxis)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The library, its headers for C and C++, and the longaxis command.")
set(CPACK_DEBIAN_CUDA_PACKAGE_NAME longaxis-cuda)
set(CPACK_DEBIAN_CUDA_DESCRIPTION "The plug-in for NVIDIA GPUs.")
set(CPACK_DEBIAN_CUDA_PACKAGE_DEPENDS "longaxis (= ${PROJECT_VERSION})")

include(CPack)

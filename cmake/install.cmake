# Installs the library, its headers, and what pkg-config and find_package need to find them.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/longaxis)
install(TARGETS longaxis EXPORT longaxis INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY capi/include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE)
foreach(plugin IN ITEMS longaxis_hdf5 longaxis_lapack)
  if(TARGET ${plugin})
    install(TARGETS ${plugin} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
if(TARGET longaxis_lapack)
  install(FILES /usr/share/doc/libopenblas64-serial-dev/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/longaxis RENAME OpenBLAS-copyright)
endif()
if(TARGET longaxis_cuda)
  install(TARGETS longaxis_cuda DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT cuda)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/longaxis)
install(EXPORT longaxis NAMESPACE longaxis:: FILE longaxisConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(longaxisConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/longaxisConfigVersion.cmake DESTINATION ${package_folder})

# One longaxis.pc describes the build tree. The installed one finds the rest from where it lies.
string(REPLACE " " "\\ " pc_source ${PROJECT_SOURCE_DIR})
string(REPLACE " " "\\ " pc_tree ${PROJECT_BINARY_DIR})
set(pc_libdir ${pc_tree}/lib)
set(pc_cflags "-I${pc_source}/capi/include -I${pc_tree}/include")
configure_file(cmake/longaxis.pc.in lib/pkgconfig/longaxis.pc @ONLY)

file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libdir "\${pcfiledir}/..")
set(pc_cflags "-I\${libdir}/${to_headers}")
configure_file(cmake/longaxis.pc.in longaxis.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/longaxis.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

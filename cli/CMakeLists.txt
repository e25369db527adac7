find_package(CLI11 2.1 REQUIRED)

file(GLOB command_sources CONFIGURE_DEPENDS *.cpp)
longaxis_unite(command_units cpp ${command_sources})
add_executable(longaxis_command ${command_units})
target_link_libraries(longaxis_command PRIVATE longaxis CLI11::CLI11)
# The library does the work, and CLI11 takes long to optimize.
target_compile_options(longaxis_command PRIVATE -Og)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(longaxis_command PROPERTIES
  OUTPUT_NAME longaxis INSTALL_RPATH $ORIGIN/${to_library})

install(TARGETS longaxis_command)
install(FILES longaxis.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES /usr/share/doc/libcli11-dev/copyright OPTIONAL
  DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/longaxis RENAME CLI11-copyright)

# Stages the R source package in r/longaxis of the build tree: r/, with the generated code added.

find_package(SWIG 4.1 REQUIRED)

set(r_tree ${PROJECT_BINARY_DIR}/r)
longaxis_generate(r ${r_tree}/generated)

file(GLOB_RECURSE r_sources CONFIGURE_DEPENDS r/*)
file(GLOB r_headers CONFIGURE_DEPENDS capi/include/*.h)
set(r_interface ${PROJECT_SOURCE_DIR}/bindings/swig/r.i)
add_custom_command(
  OUTPUT ${r_tree}/staged.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf longaxis
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/r generated longaxis
  # SWIG's R code lands beside the package, and is not used.
  COMMAND ${SWIG_EXECUTABLE} -r -c++ -Werror ${swig_includes} -Ilongaxis/src
    -outdir . -o longaxis/src/wrappers.cpp ${r_interface}
  COMMAND ${CMAKE_COMMAND} -E touch staged.stamp
  WORKING_DIRECTORY ${r_tree}
  DEPENDS ${r_sources} ${r_headers} ${r_interface} ${PROJECT_BINARY_DIR}/generated/r.stamp
    ${flat_files}
  COMMENT "Staging the R package"
  VERBATIM)
add_custom_target(longaxis_r ALL DEPENDS ${r_tree}/staged.stamp)
add_dependencies(longaxis_r longaxis_generated_r)
file(MAKE_DIRECTORY ${r_tree})

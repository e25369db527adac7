# Stages the Perl distribution, with its generated code, in perl/ of the build tree.

find_package(SWIG 4.1 REQUIRED)

block()
  set(source ${PROJECT_SOURCE_DIR}/perl)
  set(stage ${PROJECT_BINARY_DIR}/perl)

  file(STRINGS ${source}/lib/LongAxis.pm same_version REGEX "VERSION = 'v${PROJECT_VERSION}'")
  if(NOT same_version)
    message(FATAL_ERROR "The version in perl/lib/LongAxis.pm is not v${PROJECT_VERSION}")
  endif()

  file(GLOB_RECURSE manifest CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*)
  list(FILTER manifest EXCLUDE REGEX "\\.(clang-format|perlcriticrc|perltidyrc)$")
  foreach(name IN LISTS manifest)
    configure_file(${source}/${name} ${stage}/${name} COPYONLY)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${stage}/LICENSE COPYONLY)
  file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/perl/*)
  foreach(example IN LISTS examples)
    cmake_path(GET example FILENAME name)
    configure_file(${example} ${stage}/examples/${name} COPYONLY)
    list(APPEND manifest examples/${name})
  endforeach()

  longaxis_generate(perl ${stage})
  set(interface ${PROJECT_SOURCE_DIR}/bindings/swig/perl.i)
  set(headers ${PROJECT_SOURCE_DIR}/capi/include)
  add_custom_command(
    OUTPUT ${stage}/src/wrapper.c
    COMMAND ${SWIG_EXECUTABLE} -perl5 -noproxy -nopm -Werror ${swig_includes} -I${source}/src
      -o ${stage}/src/wrapper.c ${interface}
    DEPENDS ${interface} ${headers}/longaxis.h ${source}/src/entries.h
      ${flat_files}
    COMMENT "Wrapping the C ABI for Perl"
    VERBATIM)
  add_custom_target(longaxis_perl ALL DEPENDS ${stage}/src/wrapper.c)
  add_dependencies(longaxis_perl longaxis_generated)
  list(APPEND manifest LICENSE MANIFEST lib/LongAxis/DTypes.pm lib/LongAxis/Operators.pm
    src/dtypes.h src/wrapper.c t/table.t)

  # A file that has left the sources would otherwise still be built or run.
  if(EXISTS ${stage}/MANIFEST)
    file(STRINGS ${stage}/MANIFEST stale)
    list(REMOVE_ITEM stale ${manifest})
    foreach(name IN LISTS stale)
      file(REMOVE ${stage}/${name})
    endforeach()
  endif()
  list(SORT manifest)
  list(JOIN manifest "\n" lines)
  file(CONFIGURE OUTPUT ${stage}/MANIFEST CONTENT "${lines}\n")
endblock()

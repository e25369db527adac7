# Runs the generator over the tables of operators, dtypes and file calls,
# and assembles the Python layer in the build tree.

file(GLOB generator_inputs CONFIGURE_DEPENDS capi/*.toml core/*/*.toml bindings/generator/*.py)
set(generated
  include/longaxis_dtypes.h
  include/longaxis_files.h
  include/longaxis_operators.h
  include/longaxis/dtypes.hpp
  include/longaxis/file_options.hpp
  include/longaxis/operators.hpp
  generated/array/dtypes.h
  generated/flat_files.i
  generated/ops/operators.h
  generated/grad/rules.h
  generated/operators.cpp
  generated/examples.c
  generated/examples.cpp
  generated/test_examples.py
  python/longaxis/_dtypes.py
  python/longaxis/_operators.py
  docs/operators.md)
list(TRANSFORM generated PREPEND ${PROJECT_BINARY_DIR}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B -m generator ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bindings
  DEPENDS ${generator_inputs}
  COMMENT "Generating code from the tables"
  VERBATIM)
add_custom_target(longaxis_generated DEPENDS ${generated})

# For every binding's SWIG interface.
set(flat_files ${PROJECT_BINARY_DIR}/generated/flat_files.i)
set(swig_includes -I${PROJECT_SOURCE_DIR}/capi/include -I${PROJECT_BINARY_DIR}/generated)

# Adds the target longaxis_generated_LANGUAGE, which writes a binding's files into a folder.
function(longaxis_generate language folder)
  set(stamp ${PROJECT_BINARY_DIR}/generated/${language}.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND Python3::Interpreter -B -m generator ${PROJECT_SOURCE_DIR} ${folder} ${language}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bindings
    DEPENDS ${generator_inputs}
    COMMENT "Generating the ${language} binding from the tables"
    VERBATIM)
  add_custom_target(longaxis_generated_${language} ALL DEPENDS ${stamp})
  add_dependencies(longaxis_generated_${language} longaxis_generated)
endfunction()

file(GLOB python_layer CONFIGURE_DEPENDS tests/python/longaxis/*.py)
foreach(module IN LISTS python_layer)
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${PROJECT_BINARY_DIR}/python/longaxis/${name} COPYONLY)
endforeach()

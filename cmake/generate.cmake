# Runs the generator over the operator table, and assembles the Python layer in the build tree.

file(GLOB generator_inputs CONFIGURE_DEPENDS core/ops/*.toml bindings/generator/*.py)
set(generated
  include/longaxis_operators.h
  generated/ops/operators.h
  generated/grad/rules.h
  generated/operators.cpp
  generated/examples.c
  generated/test_examples.py
  python/longaxis/_operators.py
  docs/operators.md)
list(TRANSFORM generated PREPEND ${PROJECT_BINARY_DIR}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B -m generator ${PROJECT_SOURCE_DIR}/core/ops ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bindings
  DEPENDS ${generator_inputs}
  COMMENT "Generating code from the operator table"
  VERBATIM)
add_custom_target(longaxis_generated DEPENDS ${generated})

# Adds the target longaxis_generated_LANGUAGE, which writes a binding's files into a folder.
function(longaxis_generate language folder)
  set(stamp ${PROJECT_BINARY_DIR}/generated/${language}.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND Python3::Interpreter -B -m generator ${PROJECT_SOURCE_DIR}/core/ops ${folder} ${language}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/bindings
    DEPENDS ${generator_inputs}
    COMMENT "Generating the ${language} binding from the operator table"
    VERBATIM)
  add_custom_target(longaxis_generated_${language} ALL DEPENDS ${stamp})
  add_dependencies(longaxis_generated_${language} longaxis_generated)
endfunction()

file(GLOB python_layer CONFIGURE_DEPENDS tests/python/longaxis/*.py)
foreach(module IN LISTS python_layer)
  cmake_path(GET module FILENAME name)
  configure_file(${module} ${PROJECT_BINARY_DIR}/python/longaxis/${name} COPYONLY)
endforeach()

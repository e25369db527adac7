# Most files take less time to compile than the headers that they include, so each folder is compiled
# as one unit. Names in its unnamed namespaces must therefore differ from file to file.

# Sets a variable to sources that include the given ones, one for each folder. CMake's own unity
# builds take CUDA only from 3.31 on.
function(longaxis_unite variable extension)
  set(folders "")
  foreach(source IN LISTS ARGN)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE relative)
    cmake_path(GET relative PARENT_PATH folder)
    list(APPEND folders ${folder})
    string(APPEND text_of_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(units "")
  foreach(folder IN LISTS folders)
    set(unit ${PROJECT_BINARY_DIR}/units/${folder}/${variable}.${extension})
    file(CONFIGURE OUTPUT ${unit} CONTENT "${text_of_${folder}}" @ONLY)
    list(APPEND units ${unit})
  endforeach()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()

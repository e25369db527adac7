# Copies into a folder the terms of the libraries that the JAR carries, as Debian records them.

function(bundle_licenses folder)
  file(REMOVE_RECURSE ${folder})
  find_program(DPKG_QUERY dpkg-query)
  if(NOT DPKG_QUERY)
    message(WARNING "The JAR lacks the licences of these. Add them before you publish it: ${ARGN}")
    return()
  endif()

  file(COPY /usr/share/common-licenses/GPL-3 DESTINATION ${folder})
  # The last three are compiled in.
  foreach(file IN LISTS ARGN
      ITEMS nlohmann/json.hpp dlpack/dlpack.h openblas64-serial/libopenblas64.a)
    string(REGEX MATCH "[^/]+/[^/]+$" tail ${file})
    execute_process(COMMAND ${DPKG_QUERY} --search */${tail} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^: ]+(:[a-z0-9]+)?" owner "${owner}")
    string(REGEX REPLACE ":.*" "" package "${owner}")
    if(NOT EXISTS /usr/share/doc/${package}/copyright)
      if(IS_ABSOLUTE ${file} AND NOT file MATCHES "/liblongaxis[^/]*$")
        message(WARNING "The JAR lacks the licence of ${file}. Add it before you publish it.")
      endif()
      continue()
    endif()
    file(COPY_FILE /usr/share/doc/${package}/copyright ${folder}/${package}.txt)
    execute_process(
      COMMAND ${DPKG_QUERY} --show "--showformat=\${source:Package} \${source:Version}" ${owner}
      OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
    file(APPEND ${folder}/sources.txt "${package}: ${source}\n")
  endforeach()
endfunction()

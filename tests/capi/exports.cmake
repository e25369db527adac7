# Checks that LIBRARY exports what the headers in INCLUDES declare and nothing else, and how it
# was linked. NM and READELF name the tools.
cmake_minimum_required(VERSION 3.25)

list(TRANSFORM INCLUDES APPEND /longaxis*.h)
file(GLOB headers ${INCLUDES})
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nLX_(API|CHECKED) [^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE "^.*[ *]" "")
  list(APPEND declared ${declarations})
endforeach()

execute_process(COMMAND ${NM} --dynamic --defined-only --portability ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(TRANSFORM exported REPLACE " .*" "")

foreach(symbol IN LISTS exported)
  if(NOT symbol MATCHES "^lx_" OR NOT symbol IN_LIST declared)
    message(SEND_ERROR "${symbol} is exported, but is no public lx_ function")
  endif()
endforeach()
foreach(symbol IN LISTS declared ITEMS lx_version)
  if(NOT symbol IN_LIST exported)
    message(SEND_ERROR "${symbol} is declared, but not exported")
  endif()
endforeach()

execute_process(COMMAND ${READELF} --dynamic ${LIBRARY}
  OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
if(NOT dynamic MATCHES "SONAME[^\n]*\\[liblongaxis\\.so\\.1\\]")
  message(SEND_ERROR "The soname is not liblongaxis.so.1:\n${dynamic}")
endif()
if(NOT dynamic MATCHES "FLAGS_1[^\n]*NODELETE")
  message(SEND_ERROR "The NODELETE flag is not set:\n${dynamic}")
endif()

# Copies MODULE and the libraries it needs into FOLDER, with PATCHELF, and their terms into LICENSES.
# PLUGINS go too, without what they need: a shared libhdf5 would bring dozens of libraries.
#
# The dynamic linker knows a library by its soname, so each copy gets its content's hash in that
# name. It then never stands in for the system's, nor the system's for it, while class loaders that
# bring the same copy share it.

cmake_minimum_required(VERSION 3.25)

# A process must have only one of each of these, and every system with glibc has them.
set(system "^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\\+\\+))\\.so")
file(GET_RUNTIME_DEPENDENCIES
  MODULES ${MODULE} RESOLVED_DEPENDENCIES_VAR needed PRE_EXCLUDE_REGEXES ${system})

if(LICENSES)
  include(${CMAKE_CURRENT_LIST_DIR}/bundle_licenses.cmake)
  bundle_licenses(${LICENSES} ${needed})
endif()

function(patch file)
  execute_process(COMMAND ${PATCHELF} ${ARGN} ${FOLDER}/${file} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
foreach(module IN LISTS MODULE PLUGINS)
  cmake_path(GET module FILENAME copy)
  file(COPY_FILE ${module} ${FOLDER}/${copy})
  list(APPEND copies ${copy})
endforeach()

foreach(library IN LISTS needed)
  cmake_path(GET library FILENAME soname)
  file(SHA256 ${library} hash)
  string(SUBSTRING ${hash} 0 12 hash)
  string(REPLACE .so -longaxis-${hash}.so copy ${soname})
  file(COPY_FILE ${library} ${FOLDER}/${copy})
  file(CHMOD ${FOLDER}/${copy} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  patch(${copy} --set-soname ${copy})
  list(APPEND copies ${copy})
  list(APPEND renames --replace-needed ${soname} ${copy})
endforeach()

foreach(copy IN LISTS copies)
  patch(${copy} ${renames})
  patch(${copy} --set-rpath $ORIGIN)
endforeach()

list(JOIN copies "\n" lines)
file(WRITE ${FOLDER}/libraries.txt "${lines}\n")

# Links libstdc++ and Debian's archives in, for ./dev package --portable (tools/portable.sh).

set(archives ${LONGAXIS_PORTABLE}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})

# libgcc_s stays shared: an exception that leaves a plug-in must meet only one unwinder.
foreach(kind IN ITEMS EXE MODULE SHARED)
  string(APPEND CMAKE_${kind}_LINKER_FLAGS
    " -static-libstdc++ -Wl,--as-needed,--strip-debug,-rpath-link,${archives}")
endforeach()
string(APPEND CMAKE_MODULE_LINKER_FLAGS " -Wl,--exclude-libs,ALL")

# What the archives need in turn, which their pkg-config files leave out.
set(CMAKE_CXX_STANDARD_LIBRARIES "-L${archives} -llz4 -lsnappy -lzstd -lsz -laec -lz -ldl -pthread")

add_library(longaxis_streams OBJECT cmake/portable_streams.c)
target_link_options(longaxis_streams INTERFACE LINKER:--wrap=stderr,--wrap=stdout)
target_link_libraries(longaxis PRIVATE longaxis_streams)
target_link_libraries(longaxis_hdf5 PRIVATE longaxis_streams)

# The LAPACK plug-in replaces these functions for OpenBLAS, and libstdc++ must keep the real ones.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM replaced_for_openblas REPLACE ".+" "--redefine-sym=\\0=__real_\\0" OUTPUT_VARIABLE renames)
set(unwrapped_runtime ${PROJECT_BINARY_DIR}/libstdc++_unwrapped.a)
add_custom_command(
  OUTPUT ${unwrapped_runtime}
  COMMAND ${CMAKE_OBJCOPY} ${renames} ${runtime} ${unwrapped_runtime}
  DEPENDS ${runtime}
  VERBATIM)
target_sources(longaxis_lapack PRIVATE ${unwrapped_runtime})
target_link_libraries(longaxis_lapack PRIVATE ${unwrapped_runtime})

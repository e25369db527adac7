# A libFuzzer program for each parser. It is a project of its own, for Clang.
cmake_minimum_required(VERSION 3.25)
project(longaxis_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../)
set(checks -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all
  -O1 -g1)

# Only what reads files is instrumented, and the rest is built as quickly as it can be.
set(CMAKE_BUILD_TYPE None)
set(LONGAXIS_CUDA OFF)
set(LONGAXIS_HDF5 OFF)
add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
add_subdirectory(${root} library EXCLUDE_FROM_ALL)
get_target_property(readers longaxis SOURCES)
list(FILTER readers INCLUDE REGEX "/units/core/(io|source|cpu/chunkwise)/")
set_source_files_properties(${readers} TARGET_DIRECTORY longaxis PROPERTIES COMPILE_OPTIONS "${checks}")
# The sanitizers' runtime is in the program.
get_target_property(options longaxis_internal INTERFACE_LINK_OPTIONS)
list(REMOVE_ITEM options LINKER:-z,defs)
set_target_properties(longaxis_internal PROPERTIES INTERFACE_LINK_OPTIONS "${options}")

add_compile_options(${checks} -ffunction-sections -fdata-sections)
add_link_options(${checks} -fsanitize=fuzzer)

add_library(files OBJECT files.cpp)
target_link_libraries(files PUBLIC longaxis)
foreach(format netcdf plink text zarr)
  add_executable(fuzz_${format} ${format}.cpp)
  target_link_libraries(fuzz_${format} PRIVATE files)
endforeach()

# A header is parsed in memory, which is a hundred times as quick.
find_package(nlohmann_json 3.11 REQUIRED)
file(GLOB arrays ${root}core/array/*.cpp)
add_library(headers OBJECT ${arrays} ${root}core/runtime/progress.cpp ${root}core/io/json.cpp
  ${root}core/io/members.cpp ${root}core/io/missing_record.cpp)
add_dependencies(headers longaxis_generated)
target_include_directories(headers PUBLIC ${root}core ${PROJECT_BINARY_DIR}/library/generated)
target_link_libraries(headers PUBLIC nlohmann_json::nlohmann_json)
foreach(format npy params safetensors)
  add_executable(fuzz_${format} ${format}.cpp ${root}core/io/${format}.cpp)
  target_link_libraries(fuzz_${format} PRIVATE headers)
  # Drops the containers and the writers, which would need the rest of the library.
  target_link_options(fuzz_${format} PRIVATE LINKER:--gc-sections LINKER:-z,start-stop-gc)
endforeach()

# A libFuzzer program for each parser of file headers. It is a project of its own, for Clang.
cmake_minimum_required(VERSION 3.25)
project(longaxis_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
find_package(nlohmann_json 3.11 REQUIRED)
cmake_path(SET core NORMALIZE ${PROJECT_SOURCE_DIR}/../../core)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -B -m generator .. ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${core}/../bindings COMMAND_ERROR_IS_FATAL ANY)
include_directories(${core} ${PROJECT_BINARY_DIR}/generated)
link_libraries(nlohmann_json::nlohmann_json)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -g -ffunction-sections)
# Drops the writers, which would need the rest of the library.
add_link_options(${sanitizers} LINKER:--gc-sections LINKER:-z,start-stop-gc)

file(GLOB arrays ${core}/array/*.cpp)
add_library(shared OBJECT ${arrays} ${core}/runtime/progress.cpp ${core}/io/json.cpp
  ${core}/io/members.cpp ${core}/io/missing_record.cpp)
foreach(format npy params safetensors)
  add_executable(fuzz_${format} ${format}.cpp ${core}/io/${format}.cpp)
  target_link_libraries(fuzz_${format} PRIVATE shared)
endforeach()

cmake_minimum_required(VERSION 3.25)
project(longaxis VERSION 1.1.0 LANGUAGES C CXX)

option(LONGAXIS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LONGAXIS_COMMAND "Build the longaxis command, which needs CLI11" ${PROJECT_IS_TOP_LEVEL})
set(LONGAXIS_CUDA AUTO CACHE STRING "Build the CUDA plug-in: ON, OFF, or AUTO for if there is nvcc")
set(LONGAXIS_HDF5 AUTO CACHE STRING "Build the HDF5 plug-in: ON, OFF, or AUTO for if there is libhdf5")
set(LONGAXIS_LAPACK AUTO CACHE STRING
  "Build the LAPACK plug-in: ON, OFF, or AUTO for if there is a static OpenBLAS")
set(LONGAXIS_BINDINGS "" CACHE STRING "The bindings to prepare: a list of java, r and perl")
set(LONGAXIS_PORTABLE "" CACHE PATH "The root of the libraries that ./dev package --portable links in")
set(LONGAXIS_SANITIZE "" CACHE STRING
  "Build under sanitizers, for this machine's SIMD target alone: memory (ASan, UBSan) or threads")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(hwy 1.0.3 REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip>=1.7)
pkg_check_modules(sleef REQUIRED IMPORTED_TARGET sleef>=3.5 sleef<4)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET blosc>=1.21 libdeflate libisal liblzf libzstd>=1.4)
find_package(FastFloat REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

# An implicit narrowing is how a 64-bit size gets lost, so it never compiles; nor does an ignored status.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Werror=conversion;-Werror=unused-result;-Wno-sign-conversion>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)  # it fires inside std::string
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It takes every file that cmake/unity.cmake includes for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(LONGAXIS_SANITIZE)
  # UBSan's checks of objects take a quarter of the build, and ASan reports the accesses that follow.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow
    -fno-sanitize=null,object-size,vptr -fno-sanitize-recover=all)
  if(LONGAXIS_SANITIZE STREQUAL threads)
    set(sanitizers -fsanitize=thread)
  endif()
  add_compile_options(${sanitizers} -Og -g1 -march=native -DHWY_COMPILE_ONLY_STATIC)
  # Collecting GCC's garbage less often spares a twentieth of the build.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
  add_link_options(${sanitizers})
endif()

include(cmake/generate.cmake)
include(cmake/unity.cmake)

# What the library and its plug-ins are all built with.
add_library(longaxis_internal INTERFACE)
target_include_directories(longaxis_internal INTERFACE core ${PROJECT_BINARY_DIR}/generated)
add_dependencies(longaxis_internal longaxis_generated)
target_compile_definitions(longaxis_internal INTERFACE LONGAXIS_VERSION="${PROJECT_VERSION}")
# Fusing would make values depend on the SIMD target. The other two let loops vectorize.
target_compile_options(longaxis_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math>")
# nodelete: idle worker threads must keep their code after a dlclose.
target_link_options(longaxis_internal INTERFACE
  LINKER:-z,nodelete LINKER:-z,defs LINKER:--version-script=${PROJECT_SOURCE_DIR}/capi/exports.map)

# The code without state, of which each plug-in has a copy.
file(GLOB stateless CONFIGURE_DEPENDS core/array/*.cpp core/math/*.cpp)
add_library(longaxis_stateless OBJECT ${stateless})
target_link_libraries(longaxis_stateless PUBLIC longaxis_internal)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  capi/*.cpp core/backend/*.cpp core/cpu/*.cpp core/grad/*.cpp core/io/*.cpp core/ops/*.cpp
  core/runtime/*.cpp core/source/*.cpp)
# Highway includes each kernel's file again for each SIMD target, so those stay apart.
file(GLOB kernels CONFIGURE_DEPENDS core/cpu/kernels/*.cpp)
list(REMOVE_ITEM sources ${stateless} ${kernels})
longaxis_unite(sources cpp ${sources})
add_library(longaxis SHARED ${sources} ${kernels} ${PROJECT_BINARY_DIR}/generated/operators.cpp)
add_library(longaxis::longaxis ALIAS longaxis)
target_include_directories(longaxis
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include;${PROJECT_BINARY_DIR}/include>"
  PRIVATE capi)
target_include_directories(longaxis SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(longaxis PRIVATE
  longaxis_stateless FastFloat::fast_float hwy::hwy nlohmann_json::nlohmann_json PkgConfig::codecs
  PkgConfig::libzip PkgConfig::sleef Threads::Threads ${CMAKE_DL_LIBS})
# OpenMP's directives for vector loops, without its runtime.
target_compile_options(longaxis PRIVATE -fopenmp-simd)
set_target_properties(longaxis PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1)

file(GLOB cuda_host CONFIGURE_DEPENDS core/cuda/*.cpp)
file(GLOB cuda_kernels CONFIGURE_DEPENDS core/cuda/*.cu)
set(cub_kernels ${PROJECT_SOURCE_DIR}/core/cuda/cub_sort.cu)
list(REMOVE_ITEM cuda_kernels ${cub_kernels})
longaxis_unite(cuda_host cpp ${cuda_host})
longaxis_unite(cuda_kernels cu ${cuda_kernels})
set(cuda_sources ${cuda_host} ${cuda_kernels} ${cub_kernels})
include(cmake/cuda.cmake)
include(cmake/hdf5.cmake)
include(cmake/lapack.cmake)
if(LONGAXIS_PORTABLE)
  include(cmake/portable.cmake)
endif()
include(cmake/install.cmake)
if(LONGAXIS_COMMAND)
  add_subdirectory(cli)
endif()
foreach(language IN LISTS LONGAXIS_BINDINGS)
  include(cmake/${language}.cmake)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
  include(cmake/package.cmake)
endif()
if(LONGAXIS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

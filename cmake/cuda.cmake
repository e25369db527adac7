# The CUDA plug-in. It carries the CUDA runtime, and so needs only a driver.

if(NOT LONGAXIS_CUDA OR LONGAXIS_SANITIZE)
  return()
endif()
if(LONGAXIS_CUDA STREQUAL AUTO)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    return()
  endif()
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 80-real 90)  # machine code for both, and PTX for later GPUs
endif()
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)  # CMake 3.25.1 does not know it
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

add_library(longaxis_cuda MODULE ${cuda_sources})
target_link_libraries(longaxis_cuda PRIVATE longaxis_stateless)
target_include_directories(longaxis_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
# Kernels call the constexpr code that the CPU also uses.
set(nvcc_options --expt-relaxed-constexpr --fmad=false -lineinfo -Xfatbin=-compress-all
  --threads=0 -Xcompiler=-fvisibility=hidden --Werror=cross-execution-space-call)
# CUB tunes its own kernels, and some of them spill a few bytes.
set_source_files_properties(${cuda_kernels} PROPERTIES COMPILE_OPTIONS -Xptxas=--warn-on-spills)
target_compile_options(longaxis_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_options}>")
set_target_properties(longaxis_cuda PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static)
# CMake cuts the runtime's folder short if its path has a space.
list(TRANSFORM CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES PREPEND -L OUTPUT_VARIABLE runtime_folders)
target_link_options(longaxis_cuda PRIVATE ${runtime_folders})

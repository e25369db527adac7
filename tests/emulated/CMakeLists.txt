# The CUDA plug-in's own source, built for the host over stand-ins for the CUDA runtime, CUB
# and cuBLAS.
find_path(BOOST_CONTEXT_INCLUDE_DIR boost/context/detail/fcontext.hpp REQUIRED)
find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)
set_source_files_properties(${cuda_sources} PROPERTIES LANGUAGE CXX)

function(add_emulated_plugin name)
  add_library(${name} MODULE ${cuda_sources}
    block.cpp cublas.cpp entry_points.cpp memory.cpp runtime.cpp streams.cpp)
  target_include_directories(${name} PRIVATE include)
  target_include_directories(${name} SYSTEM PRIVATE ${BOOST_CONTEXT_INCLUDE_DIR})
  # Kernels read memory as the type that suits them, and nvcc's pragmas mean nothing here.
  target_compile_options(${name} PRIVATE -fno-strict-aliasing -Wno-unknown-pragmas ${ARGN})
  target_link_libraries(${name} PRIVATE longaxis_stateless ${BOOST_CONTEXT_LIBRARY})
  target_link_options(${name} PRIVATE LINKER:--wrap=dlopen,--wrap=dlsym)
endfunction()

if(LONGAXIS_SANITIZE)
  add_emulated_plugin(longaxis_emulated -O0)
else()
  add_emulated_plugin(longaxis_emulated -O3)
  add_emulated_plugin(longaxis_emulated_tsan -O0 -g1 -fsanitize=thread)
  target_compile_definitions(longaxis_emulated_tsan PRIVATE LONGAXIS_EMULATED_TSAN)
  target_link_options(longaxis_emulated_tsan PRIVATE -fsanitize=thread)
  set_target_properties(longaxis_emulated_tsan PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  # The scheduler's own state is shared between fibers on purpose.
  set_source_files_properties(block.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=thread;-O2")
endif()

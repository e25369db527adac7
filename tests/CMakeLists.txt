# Tests of the C ABI. Those that need more than 1 GiB have the label `large`.
find_package(Catch2 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

# Adds a test that passes when the command succeeds. The timeout turns a hang into a failure.
function(longaxis_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    set_tests_properties(${name} PROPERTIES TIMEOUT 3000)
  endif()
endfunction()

# Test programs are built unoptimized, because the time goes into compiling them.
add_library(test_support OBJECT
  capi/operators.cpp capi/random_call.cpp capi/sample_call.cpp capi/support.cpp)
target_compile_options(test_support PUBLIC -O0)
target_include_directories(test_support PUBLIC capi)
target_link_libraries(test_support PUBLIC longaxis Catch2::Catch2WithMain Threads::Threads)

# With these, arrays of a few thousand elements are shared between threads.
set(small_chunks LONGAXIS_TILE_BYTES=1K LONGAXIS_CHUNK_BYTES=4K)

if(LONGAXIS_SANITIZE STREQUAL threads)
  add_executable(race_tests capi/threads_test.cpp)
  target_link_libraries(race_tests PRIVATE test_support)
  if(TARGET longaxis_lapack)
    add_dependencies(race_tests longaxis_lapack)
  endif()
  # TSan cannot place its shadow memory among the addresses that newer kernels randomize.
  longaxis_test(races setarch -R $<TARGET_FILE:race_tests>)
  set_tests_properties(races PROPERTIES ENVIRONMENT "TSAN_OPTIONS=halt_on_error=1;${small_chunks}")
  return()
endif()

# Each NAME_test.cpp of capi/ and cpp/ is the test capi.NAME. They share one program.
file(GLOB suites CONFIGURE_DEPENDS capi/*_test.cpp cpp/*_test.cpp)
if(NOT TARGET longaxis_demo)
  list(FILTER suites EXCLUDE REGEX "/demo_test.cpp$")
endif()
longaxis_unite(suite_units cpp ${suites} ${CMAKE_CURRENT_SOURCE_DIR}/capi/refusal.cpp)
add_executable(capi_tests ${suite_units} ../cli/rank_search.cpp)
target_compile_definitions(capi_tests PRIVATE LONGAXIS_VERSION="${PROJECT_VERSION}")
target_include_directories(capi_tests SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(capi_tests PRIVATE test_support)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM stem)
  string(REGEX REPLACE "_test$" "" name ${stem})
  longaxis_test(capi.${name} capi_tests --filenames-as-tags "[#${stem}]")
endforeach()

add_executable(fault_tests capi/faults/faults.cpp capi/faults/faults_test.cpp)
target_link_libraries(fault_tests PRIVATE test_support ${CMAKE_DL_LIBS})
longaxis_test(faults.deferred fault_tests)
set_tests_properties(faults.deferred PROPERTIES ENVIRONMENT LONGAXIS_DEFER=1)
longaxis_test(faults.three_threads fault_tests)
set_tests_properties(faults.three_threads PROPERTIES
  ENVIRONMENT "LONGAXIS_DEFER=0;LONGAXIS_NUM_THREADS=3;${small_chunks}")

# The operator table's examples, which also show that the headers are strict C99 and C++17.
foreach(language c cpp)
  set(examples ${PROJECT_BINARY_DIR}/generated/examples.${language})
  set_source_files_properties(${examples} PROPERTIES GENERATED ON)
  add_executable(${language}_examples ${examples} capi/example_support.c)
  add_dependencies(${language}_examples longaxis_generated)
  set_target_properties(${language}_examples PROPERTIES CXX_STANDARD 17)
  target_compile_options(${language}_examples PRIVATE -O0 -pedantic-errors)
  target_include_directories(${language}_examples PRIVATE capi cpp)
  target_link_libraries(${language}_examples PRIVATE longaxis m)
  longaxis_test(examples.table.${language} ${language}_examples)
endforeach()
target_compile_options(cpp_examples PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Werror=sign-conversion>)

# Programs that open the library themselves, and so must not be linked to it.
set(includes $<TARGET_PROPERTY:longaxis,INTERFACE_INCLUDE_DIRECTORIES>)
foreach(host after_openmp reload small_call)
  add_executable(host_${host} capi/hosts/${host}.cpp)
  add_dependencies(host_${host} longaxis)
  target_compile_options(host_${host} PRIVATE -O0)
  target_include_directories(host_${host} PRIVATE ${includes})
  target_link_libraries(host_${host} PRIVATE ${CMAKE_DL_LIBS})
  longaxis_test(host.${host} host_${host} $<TARGET_FILE:longaxis>)
endforeach()
target_link_libraries(host_after_openmp PRIVATE OpenMP::OpenMP_CXX)

longaxis_test(capi.exports ${CMAKE_COMMAND}
  -DLIBRARY=$<TARGET_FILE:longaxis> -DINCLUDES=${includes}
  -DNM=${CMAKE_NM} -DREADELF=${CMAKE_READELF}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/capi/exports.cmake)

if(TARGET longaxis_demo)
  add_dependencies(capi_tests longaxis_demo)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  target_compile_definitions(capi_tests PRIVATE
    LONGAXIS_DEMO="$<TARGET_FILE:longaxis_demo>" LONGAXIS_EMULATOR="${emulator}")
  longaxis_test(examples.demo longaxis_demo)
  longaxis_test(examples.first longaxis_first)
  set_tests_properties(examples.first PROPERTIES
    PASS_REGULAR_EXPRESSION "^sum 7, argmax 4294967301\n$")
  set_tests_properties(examples.demo examples.first PROPERTIES LABELS large RUN_SERIAL ON)
endif()

# Only the Python tests use it.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(emulated)
endif()

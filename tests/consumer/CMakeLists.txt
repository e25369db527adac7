# A user's project. It takes longaxis from REPOSITORY at COMMIT, or else an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(longaxis GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(longaxis)
else()
  find_package(longaxis 1.0 REQUIRED)
endif()

add_executable(first ../../examples/first.c)
target_link_libraries(first PRIVATE longaxis::longaxis)

add_executable(first_cpp ../../examples/first.cpp)
target_compile_features(first_cpp PRIVATE cxx_std_17)
target_link_libraries(first_cpp PRIVATE longaxis::longaxis)

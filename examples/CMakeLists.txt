add_executable(longaxis_first first.c)
target_link_libraries(longaxis_first PRIVATE longaxis)

# The test of the packages builds it. This gives the linter its flags.
add_executable(longaxis_first_cpp EXCLUDE_FROM_ALL first.cpp)
target_link_libraries(longaxis_first_cpp PRIVATE longaxis)

# The demo opens the library at run time, so it takes the headers and a search path, and no link.
add_executable(longaxis_demo demo.c demo_file.c demo_support.c)
add_dependencies(longaxis_demo longaxis)
target_include_directories(longaxis_demo PRIVATE
  $<TARGET_PROPERTY:longaxis,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(longaxis_demo PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(longaxis_demo PRIVATE m ${CMAKE_DL_LIBS})
set_target_properties(longaxis_demo PROPERTIES BUILD_RPATH $<TARGET_FILE_DIR:longaxis>)
if(LONGAXIS_SANITIZE)
  # ASan calls dlopen on the program's behalf, and so sees its RPATH but not its RUNPATH.
  target_link_options(longaxis_demo PRIVATE LINKER:--disable-new-dtags)
endif()

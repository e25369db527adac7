# Makes in build/java what Maven then compiles and packs: generated sources, and native libraries.

find_package(SWIG 4.1 REQUIRED)
find_program(JAVAC javac HINTS $ENV{JAVA_HOME}/bin REQUIRED)
find_program(PATCHELF patchelf REQUIRED)
file(REAL_PATH ${JAVAC} javac_file)
cmake_path(GET javac_file PARENT_PATH jdk_programs)
find_path(JNI_INCLUDE_DIR jni.h HINTS ${jdk_programs}/../include REQUIRED)

set(java_tree ${PROJECT_BINARY_DIR}/java)
set(java_steps ${PROJECT_SOURCE_DIR}/java/cmake)
set(swig_sources ${PROJECT_SOURCE_DIR}/bindings/swig)

longaxis_generate(java ${java_tree}/generated)

set(jni_classes ${java_tree}/generated/core/main/org/longaxis)
add_custom_command(
  OUTPUT ${java_tree}/java_wrap.cpp
  COMMAND ${CMAKE_COMMAND} -E make_directory ${jni_classes}
  COMMAND ${SWIG_EXECUTABLE} -java -c++ -Werror -package org.longaxis -outdir ${jni_classes}
          ${swig_includes} -o ${java_tree}/java_wrap.cpp ${swig_sources}/java.i
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${jni_classes} -P ${java_steps}/check_swig_types.cmake
  DEPENDS ${swig_sources}/java.i ${flat_files} capi/include/longaxis.h
          ${java_steps}/check_swig_types.cmake
  COMMENT "Generating the JNI layer"
  VERBATIM)

add_library(longaxis_jni MODULE ${java_tree}/java_wrap.cpp ${swig_sources}/java_glue.cpp)
target_include_directories(longaxis_jni PRIVATE ${swig_sources})
target_include_directories(longaxis_jni SYSTEM PRIVATE ${JNI_INCLUDE_DIR} ${JNI_INCLUDE_DIR}/linux)
add_dependencies(longaxis_jni longaxis_generated)
target_link_libraries(longaxis_jni PRIVATE longaxis)
# nodelete: a wrapped array's deleter may outlive the class loader.
# now: a library that lacks a function fails to load, instead of ending the process at the call.
target_link_options(longaxis_jni PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:-z,defs)
set_target_properties(longaxis_jni PROPERTIES BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH $ORIGIN)
install(TARGETS longaxis_jni DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT java)

set(bundle ${java_tree}/resources/org/longaxis/native/linux-${CMAKE_SYSTEM_PROCESSOR})
# The portable build gathers the terms with the libraries, which this system's packages do not own.
if(NOT LONGAXIS_PORTABLE)
  set(licenses ${java_tree}/resources/META-INF/licenses)
endif()
foreach(plugin IN ITEMS longaxis_hdf5 longaxis_lapack)
  if(TARGET ${plugin})
    list(APPEND bundled_plugins $<TARGET_FILE:${plugin}>)
  endif()
endforeach()
add_custom_command(
  OUTPUT ${bundle}/libraries.txt
  COMMAND ${CMAKE_COMMAND} -DMODULE=$<TARGET_FILE:longaxis_jni> -DFOLDER=${bundle}
          "-DPLUGINS=${bundled_plugins}" -DLICENSES=${licenses}
          -DPATCHELF=${PATCHELF} -DCMAKE_OBJDUMP=${CMAKE_OBJDUMP}
          -P ${java_steps}/bundle_libraries.cmake
  DEPENDS longaxis longaxis_jni ${bundled_plugins}
          ${java_steps}/bundle_libraries.cmake ${java_steps}/bundle_licenses.cmake
  COMMENT "Gathering the native libraries for the JAR"
  VERBATIM)
add_custom_target(longaxis_java_bundle ALL DEPENDS ${bundle}/libraries.txt)

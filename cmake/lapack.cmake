# The LAPACK plug-in. It contains the serial OpenBLAS, with 64-bit integers, and exports nothing of
# it: so it starts no threads, and never meets the BLAS of its host.

if(NOT LONGAXIS_LAPACK)
  return()
endif()
find_library(LONGAXIS_OPENBLAS_ARCHIVE libopenblas64.a PATH_SUFFIXES openblas64-serial
  DOC "A static OpenBLAS built with INTERFACE64=1 DYNAMIC_ARCH=1 USE_THREAD=0")
if(NOT LONGAXIS_OPENBLAS_ARCHIVE)
  if(NOT LONGAXIS_LAPACK STREQUAL AUTO)
    message(FATAL_ERROR "LONGAXIS_LAPACK needs libopenblas64.a (libopenblas64-serial-dev in Debian)")
  endif()
  return()
endif()

file(GLOB lapack_sources CONFIGURE_DEPENDS core/lapack/*.cpp)
add_library(longaxis_lapack MODULE ${lapack_sources})
target_link_libraries(longaxis_lapack PRIVATE longaxis_internal ${LONGAXIS_OPENBLAS_ARCHIVE})
set(replaced_for_openblas malloc free getenv)
foreach(function IN LISTS replaced_for_openblas ITEMS
    dgemm_ dgemv_ dlamch_ dlaswp_ dsymv_ dsyrk_ dsyr2k_ dtrmm_ dtrsm_)
  target_link_options(longaxis_lapack PRIVATE LINKER:--wrap=${function})
endforeach()
# Some of its assembly does not say that it needs no executable stack, which glibc would refuse.
target_link_options(longaxis_lapack PRIVATE LINKER:-z,noexecstack)

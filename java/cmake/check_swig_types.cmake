# cmake -DFOLDER=... -P: SWIG makes an opaque class, silently, for each type that has no typemap.

file(GLOB sources ${FOLDER}/*.java)
foreach(source IN LISTS sources)
  file(STRINGS ${source} mentions REGEX SWIGTYPE_ LIMIT_COUNT 1)
  if(mentions)
    file(REMOVE ${source})  # or it would fail the next build too
    message(SEND_ERROR "java.i lacks a typemap, for ${source} says: ${mentions}")
  endif()
endforeach()

# Fails if a source in FOLDER includes one of our headers from a folder that is not in ALLOWED.
cmake_minimum_required(VERSION 3.22)

file(GLOB sources ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include \".*/")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"([^\"]*)/.*" "\\1" used "${include}")
    if(NOT used IN_LIST ALLOWED)
      message(SEND_ERROR " ${source} may not use ${used}/: see docs/extending.md")
    endif()
  endforeach()
endforeach()

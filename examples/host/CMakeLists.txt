cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

find_package(drop7 1.0 REQUIRED)

# A shared object, as a plug-in or an interpreter's extension would be.
add_library(duel SHARED duel.cpp)
target_link_libraries(duel PRIVATE drop7::core)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE duel)

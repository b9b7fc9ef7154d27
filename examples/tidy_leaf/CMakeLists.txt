cmake_minimum_required(VERSION 3.22)
project(tidy LANGUAGES CXX)

find_package(drop7 1.0 REQUIRED)
add_executable(tidy tidy.cpp)
target_link_libraries(tidy PRIVATE drop7::drop7)

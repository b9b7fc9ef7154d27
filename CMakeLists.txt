cmake_minimum_required(VERSION 3.22)
project(drop7 VERSION 1.3.0 LANGUAGES CXX)

option(DROP7_TESTS "Build the tests" ON)
option(DROP7_PYTHON "Build the Python package" OFF)
option(DROP7_WERROR "Treat warnings as errors" OFF)
option(DROP7_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(DROP7_SANITIZE_THREADS "Build with the thread sanitizer" OFF)
option(DROP7_FUZZ "Build the libFuzzer target, under those sanitizers; needs clang" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

# An evaluator is a folder NAME whose leaf.h declares NAME_family().
set(DROP7_EVALUATORS search/fair search/ntuple search/value search/survival)

# Each folder is a library that uses only those before it.
foreach(folder
    ${DROP7_FOUNDATION} base/runs base/pages
    ntuple
    nnue nnue/published nnue/value nnue/survival
    search ${DROP7_EVALUATORS} search/d7p search/reference search/selective search/tree search/named
    stats
    play play/ledger play/saved play/jobs
    analysis analysis/leaderboard
    train train/network train/value train/labels train/tables train/corpus train/survival
    train/jobs train/tune
    checks/plain checks
    screen/records screen study/models study
    web/client web/pages web/server analysis/jobs
    embed
    tools/cli tools/commands tools)
  add_subdirectory(${folder})
endforeach()

# Where an installation has them, so that stored runs find their networks in a build too.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/drop7)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/drop7/models SYMBOLIC)

if(DROP7_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

if(DROP7_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Each least version is the oldest that the code has been built and tested with, which is Debian 12's.
# Any later one will do.

function(drop7_require_version name found least)
  if(NOT found VERSION_GREATER_EQUAL least)
    message(FATAL_ERROR "drop7 needs ${name} ${least} or later, but found ${name} ${found}. "
      "conda-forge has all that it needs: see environment.yml.")
  endif()
endfunction()

# find_package(NAME VERSION) would also refuse the next major version of some.
macro(drop7_find name least)
  find_package(${name} REQUIRED ${ARGN})
  drop7_require_version(${name} "${${name}_VERSION}" ${least})
endmacro()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  drop7_require_version(GCC ${CMAKE_CXX_COMPILER_VERSION} 12)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  drop7_require_version(Clang ${CMAKE_CXX_COMPILER_VERSION} 14)
endif()

find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
drop7_require_version(OpenSSL "${OPENSSL_VERSION}" 3.0)
drop7_find(fmt 9.1)
drop7_find(hwy 1.0.3)
drop7_find(nlohmann_json 3.11)
drop7_find(tomlplusplus 3.3)
drop7_find(CLI11 2.1)
drop7_find(SQLite3 3.40)
# It links to SQLite by a name that CMake 4 warns of.
if(TARGET SQLite3::SQLite3)
  set_property(TARGET SQLite::SQLite3 PROPERTY DEPRECATION)
endif()
drop7_find(SQLiteCpp 3.2)
drop7_find(TBB 2021.8)
drop7_find(Boost 1.74 CONFIG COMPONENTS context)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.5)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive>=3.6)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n>=72 icu-uc>=72)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)

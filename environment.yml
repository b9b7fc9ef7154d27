# All that builds and tests drop7 without root. `./run` makes this environment in .conda where the
# system's packages cannot serve. The least version of each library is in cmake/dependencies.cmake.
name: drop7
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - cmake
  - cxx-compiler
  - esbuild
  - ninja
  - pkg-config
  # Libraries
  - cli11
  - fmt
  - icu
  - libarchive
  - libboost-devel
  - libhwy
  - libmicrohttpd
  - nlohmann_json
  - openmpi
  - openssl
  - sqlitecpp
  - tbb-devel
  - tomlplusplus
  - utfcpp
  - zstd
  # The Python package, and the tests
  - doctest
  - numpy
  - pip
  - pybind11
  - pytest
  - python
  - scikit-build-core

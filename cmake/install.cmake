# `cmake --install`, find_package(drop7), and `cpack` for a Debian package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS drop7 query_move)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(DIRECTORY examples experiments models DESTINATION ${CMAKE_INSTALL_DATADIR}/drop7
  USE_SOURCE_PERMISSIONS)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

# All that an outside leaf, policy or host needs. These include no other header of ours.
set(include_folder ${CMAKE_INSTALL_INCLUDEDIR}/drop7)
foreach(header
    drop7/board.h drop7/error.h drop7/move.h drop7/position.h drop7/seeds.h drop7/wave.h
    drop7/random.h drop7/scripted_round.h drop7/seeded_game.h play/origin.h play/saved_game.h
    search/family.h search/leaf.h search/parameter.h search/policies.h search/policy.h
    search/reference_search.h search/registry.h search/search_shape.h search/spec.h
    base/runtime/host.h embed/harness.h play/record.h stats/contrast.h
    tools/program.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${include_folder}/${folder})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/drop7)
get_property(libraries GLOBAL PROPERTY DROP7_LIBRARIES)
install(TARGETS ${libraries} EXPORT drop7-targets
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/drop7 INCLUDES DESTINATION ${include_folder})
install(EXPORT drop7-targets DESTINATION ${package_folder})
write_basic_package_version_file(drop7-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/drop7-config.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/drop7-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The drop7 maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Research harness for the puzzle game Drop7")
set(CPACK_PACKAGE_DESCRIPTION
  "Trains evaluators, searches with them, and compares policies by paired games.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For find_package(drop7); the programs need none of these.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS
  cmake g++ pkg-config libarchive-dev libboost-context-dev libcli11-dev libfmt-dev
  libhwy-dev libicu-dev libmicrohttpd-dev libopenmpi-dev libsqlite3-dev libsqlitecpp-dev libssl-dev
  libtbb-dev libtomlplusplus-dev libzstd-dev nlohmann-json3-dev)
include(CPack)

drop7_library(COLD USES records train analysis)

# NAME.css becomes the constant kNameStyle in NAME.css.h.
foreach(name Page Replay)
  string(TOLOWER ${name}.css file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} style)
  file(CONFIGURE OUTPUT ${file}.h @ONLY
    CONTENT "constexpr const char* k@name@Style = R\"css(\n@style@)css\";\n")
endforeach()
target_include_directories(drop7_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

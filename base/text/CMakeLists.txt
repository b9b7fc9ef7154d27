drop7_library(COLD)
# UTF8-CPP does not state its version everywhere. Its header for C++17 came in 3.2.
find_path(utf8_folder utf8/cpp17.h)
if(NOT utf8_folder)
  message(FATAL_ERROR "drop7 needs UTF8-CPP (utfcpp) 3.2 or later")
endif()
target_include_directories(drop7_base_text SYSTEM PRIVATE ${utf8_folder})
target_link_libraries(drop7_base_text PRIVATE
  Boost::headers nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

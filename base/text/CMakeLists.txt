drop7_library(COLD LINKS ${csv_library})
target_link_libraries(drop7_base_text PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

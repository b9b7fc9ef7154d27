drop7_library(COLD USES ${DROP7_EVALUATORS} search/d7p search/reference search/selective search/tree)

# evaluators.h includes each evaluator's leaf.h, and lists their families.
foreach(folder IN LISTS DROP7_EVALUATORS)
  cmake_path(GET folder FILENAME name)
  string(APPEND includes "#include \"${folder}/leaf.h\"\n")
  string(APPEND families " ${name}_family(),")
endforeach()
file(CONFIGURE OUTPUT evaluators.h @ONLY CONTENT "@includes@#define DROP7_FAMILIES@families@\n")
target_include_directories(drop7_search_named PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

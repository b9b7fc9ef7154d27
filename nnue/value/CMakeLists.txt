drop7_library(USES nnue)

# The hash is compiled in only so that a compiler cache sees when the model changes.
set(model ${PROJECT_SOURCE_DIR}/models/value.d7n)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
file(SHA256 ${model} model_hash)
set_source_files_properties(builtin_network.cpp PROPERTIES
  COMPILE_DEFINITIONS "DROP7_BUILTIN_NETWORK=\"${model}\";DROP7_BUILTIN_HASH=${model_hash}")

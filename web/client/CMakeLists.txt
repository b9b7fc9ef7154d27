# Each entry, with all that it imports, becomes one script and one style sheet.
find_program(esbuild esbuild REQUIRED)
execute_process(COMMAND ${esbuild} --version
  OUTPUT_VARIABLE esbuild_version OUTPUT_STRIP_TRAILING_WHITESPACE)
drop7_require_version(esbuild "${esbuild_version}" 0.17)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.css)
set(bundles app.js app.css offline.js offline.css)
add_custom_command(OUTPUT ${bundles} DEPENDS ${sources} VERBATIM COMMENT "Bundling the pages"
  COMMAND ${esbuild} ${CMAKE_CURRENT_SOURCE_DIR}/app.ts ${CMAKE_CURRENT_SOURCE_DIR}/offline.ts
    --bundle --minify --target=es2020 --log-level=warning --outdir=.)
add_custom_target(drop7_bundles DEPENDS ${bundles})

# Gives `source` the path of an entry's two files, less .js and .css, as DROP7_BUNDLE.
function(drop7_embed_bundle target source entry)
  set(path ${PROJECT_BINARY_DIR}/web/client/${entry})
  add_dependencies(${target} drop7_bundles)
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS "DROP7_BUNDLE=\"${path}\"" OBJECT_DEPENDS "${path}.js;${path}.css")
endfunction()

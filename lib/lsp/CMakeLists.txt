cuda_lint_layer(lsp USES driver)

# A diagnostic links to its check's page, so the pages are installed with the program.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
foreach(page IN LISTS pages)
  cmake_path(GET page FILENAME name)
  configure_file(${page} ${CUDA_LINT_RESOURCE_DIR}/checks/${name} COPYONLY)
endforeach()

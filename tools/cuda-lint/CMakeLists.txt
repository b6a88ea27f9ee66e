include(Embed)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cuda-lint ${sources})
set_source_files_properties(Main.cpp Output.cpp PROPERTIES
  COMPILE_DEFINITIONS CUDA_LINT_VERSION="${PROJECT_VERSION}")

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/cuda-*.md)
cuda_lint_embed(cuda-lint CheckPages.inc ${pages})
file(GLOB scripts CONFIGURE_DEPENDS completion/*)
cuda_lint_embed(cuda-lint CompletionScripts.inc ${scripts})

target_link_libraries(cuda-lint PRIVATE cudalint-actions cudalint-lsp cudalint-confirm ${CUDA_LINT_CONFIRM_LLVM})
cuda_lint_link_clang(cuda-lint)
# Relocating Clang's tables would take half of the time that the program needs to start.
target_link_options(cuda-lint PRIVATE -no-pie)
install(TARGETS cuda-lint)

foreach(name fetch.py packages.txt)
  configure_file(headers/${name} ${CUDA_LINT_RESOURCE_DIR}/headers/${name} COPYONLY)
endforeach()

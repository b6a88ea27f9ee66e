# clang-tidy supplies its own symbols when it loads the plugin, and shares its Clang and LLVM.
find_path(CUDA_LINT_TIDY_INCLUDE clang-tidy/ClangTidyModule.h HINTS ${CLANG_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(NOT CUDA_LINT_TIDY_INCLUDE OR NOT TARGET clang-cpp)
  message(WARNING "The clang-tidy plugin is left out: it needs clang-tidy's headers and libclang-cpp")
  return()
endif()

add_library(cuda-lint-tidy MODULE Module.cpp TranslationUnit.cpp)
target_link_libraries(cuda-lint-tidy PRIVATE cudalint-driver clang-cpp LLVM ${CMAKE_DL_LIBS})
target_link_options(cuda-lint-tidy PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
add_dependencies(cuda-lint-tidy cudalint-headers)
install(TARGETS cuda-lint-tidy DESTINATION lib)

add_executable(cuda-lint-ir Answers.cpp Main.cpp)
target_link_libraries(cuda-lint-ir PRIVATE cudalint-frontend-clang cudalint-frontend-ptx cudalint-lint)
cuda_lint_link_clang(cuda-lint-ir)

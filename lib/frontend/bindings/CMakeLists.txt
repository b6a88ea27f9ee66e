include(TreeSitter)

cuda_lint_layer(frontend-bindings USES support api frontend-emit)
target_link_libraries(cudalint-frontend-bindings PUBLIC tree-sitter)

cuda_lint_layer(frontend-clang USES support api frontend-emit)

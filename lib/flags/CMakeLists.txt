cuda_lint_layer(flags USES support frontend-clang)

cuda_lint_layer(support)

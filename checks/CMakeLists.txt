cuda_lint_layer(checks USES lint)

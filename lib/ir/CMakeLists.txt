cuda_lint_layer(ir USES support)

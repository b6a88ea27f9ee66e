cuda_lint_layer(actions USES driver)

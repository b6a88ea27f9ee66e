cuda_lint_layer(driver USES workspace frontend-ptx)

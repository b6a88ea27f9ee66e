cuda_lint_layer(report USES support)

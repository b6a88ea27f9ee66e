cuda_lint_layer(lint USES analysis report)

cuda_lint_layer(frontend-clang USES support api frontend-emit)
set_property(SOURCE parse/EnumOperators.cpp PROPERTY COMPILE_DEFINITIONS
  CUDA_LINT_OPERATOR_BUILDER="${CUDA_LINT_OPERATOR_BUILDER}")
set_property(SOURCE parse/TypeTables.cpp PROPERTY COMPILE_OPTIONS -fno-access-control)

include(Embed)

cuda_lint_layer(report USES support)
cuda_lint_embed(cudalint-report PageStyle.inc ${CMAKE_CURRENT_SOURCE_DIR}/page/page.css)
cuda_lint_embed(cudalint-report PageScript.inc ${CMAKE_CURRENT_SOURCE_DIR}/page/page.js)

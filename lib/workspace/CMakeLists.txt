include(HashSources)

cuda_lint_layer(workspace USES flags checks frontend-java frontend-python)

# A change to the analysis or the checks alone keeps the cached IR.
cuda_lint_hash_sources(cudalint-workspace FrontEndBuild.inc lib/support lib/ir lib/api lib/frontend
                       lib/flags lib/workspace lib/driver)
cuda_lint_hash_sources(cudalint-workspace AnalysisBuild.inc lib/analysis lib/report lib/lint checks)

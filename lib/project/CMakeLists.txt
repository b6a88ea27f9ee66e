include(HashSources)

cuda_lint_layer(project USES checks frontend-clang frontend-java frontend-ptx frontend-python report)

# A change to the analysis or the checks alone keeps the cached IR.
cuda_lint_hash_sources(cudalint-project FrontEndBuild.inc lib/support lib/ir lib/api lib/frontend
                       lib/project)
cuda_lint_hash_sources(cudalint-project AnalysisBuild.inc lib/analysis lib/report checks)

# cuda_lint_add_target(NAME [ALL] [PATHS path...] [OPTIONS option...])
#
# Adds the target NAME, which lints the PATHS, or else the current source folder. It takes each
# file's flags from the build if CMAKE_EXPORT_COMPILE_COMMANDS is on.

get_filename_component(CUDA_LINT_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cuda-lint" ABSOLUTE)
if(NOT TARGET cuda-lint::cuda-lint)
  add_executable(cuda-lint::cuda-lint IMPORTED GLOBAL)
  set_target_properties(cuda-lint::cuda-lint PROPERTIES IMPORTED_LOCATION "${CUDA_LINT_EXECUTABLE}")
endif()

function(cuda_lint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "" "PATHS;OPTIONS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cuda_lint_add_target: put PATHS or OPTIONS before '${ARG_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT ARG_PATHS)
    set(ARG_PATHS .)
  endif()
  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  set(database "")
  if(CMAKE_EXPORT_COMPILE_COMMANDS AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(database -p "${CMAKE_BINARY_DIR}")
  endif()
  add_custom_target(${name} ${all}
    COMMAND cuda-lint::cuda-lint ${ARG_PATHS} ${database} ${ARG_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Running cuda-lint"
    USES_TERMINAL VERBATIM)
endfunction()

# What is installed besides the programs, and the tarball that `cpack` makes of it all.

# Builds just what `cmake --install` needs.
add_custom_target(cuda-lint-installed)
foreach(target cuda-lint cuda-lint-tidy cuda-lint-probe)
  if(TARGET ${target})
    add_dependencies(cuda-lint-installed ${target})
  endif()
endforeach()

set(completion ${PROJECT_SOURCE_DIR}/tools/cuda-lint/completion)
install(FILES ${completion}/cuda-lint.bash DESTINATION share/bash-completion/completions RENAME cuda-lint)
install(FILES ${completion}/cuda-lint.zsh DESTINATION share/zsh/site-functions RENAME _cuda-lint)
install(FILES ${completion}/cuda-lint.fish DESTINATION share/fish/vendor_completions.d)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/cuda-lint-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_SOURCE_DIR}/integrations/cmake/cuda-lint-config.cmake
              ${PROJECT_BINARY_DIR}/cuda-lint-config-version.cmake
        DESTINATION share/cmake/cuda-lint)

set(CUDA_LINT_LICENSES "" CACHE PATH "A folder with the licences of the libraries that are linked in")
if(CUDA_LINT_LICENSES)
  install(DIRECTORY ${CUDA_LINT_LICENSES}/ DESTINATION lib/cuda-lint/licenses)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
string(TOLOWER cuda-lint-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
include(CPack)

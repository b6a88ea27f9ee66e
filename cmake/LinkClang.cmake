# cuda_lint_link_clang(TARGET)
#
# Links an entry point statically to Clang and LLVM, and puts Clang's built-in headers where it
# looks for them. Distributions build Clang's imported targets to pull in the shared LLVM, so the
# archives are named by path.
include_guard()

function(cuda_lint_link_clang target)
  # GNU ld needs each archive to come after those that use it.
  set(archives)
  foreach(name Tooling ToolingCore Format ToolingInclusions Rewrite DependencyScanning
               Frontend Driver Options Serialization Parse Sema APINotes AnalysisLifetimeSafety
               Analysis ASTMatchers Edit AST Lex Support Basic)
    list(APPEND archives ${LLVM_LIBRARY_DIR}/libclang${name}.a)
  endforeach()
  llvm_map_components_to_libnames(components Support SupportLSP Option Demangle TargetParser Core Object
    BitReader BitstreamReader ProfileData MC WindowsDriver FrontendOpenMP FrontendHLSL
    FrontendDriver Plugins)
  target_link_libraries(${target} PRIVATE cudalint-clang-archives)
  if(NOT TARGET cudalint-clang-archives)
    add_library(cudalint-clang-archives INTERFACE)
    target_link_libraries(cudalint-clang-archives INTERFACE ${archives} ${components})
  endif()
  target_link_options(${target} PRIVATE -Wl,--gc-sections -Wl,--as-needed)
  add_dependencies(${target} cudalint-headers)
endfunction()

# Clang's built-in headers, less those of other processors and languages.
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
if(NOT EXISTS ${clang_headers}/stddef.h)
  message(FATAL_ERROR "Clang's built-in headers are not in ${clang_headers}")
endif()
file(GLOB_RECURSE builtin_headers RELATIVE ${clang_headers} ${clang_headers}/*)
list(FILTER builtin_headers EXCLUDE REGEX
  "^(altivec|amdgpu|andes|hexagon|hvx|riscv|sifive|vecintrin|velintrin|l[as]*xintrin|larch|msa|wasm|opencl|s390|htm|__clang_(hip|spirv)|(ppc|zos|openmp|llvm_[a-z]+)_wrappers/|fuzzer/|orc/|xray/|profile/|module)")
# Its second std::min and std::max matter only before C++14, and would keep files that reach the
# first without <algorithm> from sharing headers.
list(REMOVE_ITEM builtin_headers cuda_wrappers/algorithm)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm")
  list(FILTER builtin_headers EXCLUDE REGEX "^arm")
endif()
set(CUDA_LINT_RESOURCE_DIR ${PROJECT_BINARY_DIR}/lib/cuda-lint)
foreach(header ${builtin_headers})
  get_filename_component(folder ${header} DIRECTORY)
  file(COPY ${clang_headers}/${header} DESTINATION ${CUDA_LINT_RESOURCE_DIR}/include/${folder})
endforeach()

# Our own: nvcc's dialect, what the toolkit has removed, and what CuPy and PyCUDA give their kernels.
set(own_folder ${PROJECT_SOURCE_DIR}/lib/frontend/clang/headers)
file(GLOB_RECURSE own_headers CONFIGURE_DEPENDS RELATIVE ${own_folder} ${own_folder}/*)
set(copied_headers)
foreach(name ${own_headers})
  set(header ${own_folder}/${name})
  set(copy ${CUDA_LINT_RESOURCE_DIR}/dialect/${name})
  add_custom_command(OUTPUT ${copy} COMMAND ${CMAKE_COMMAND} -E copy ${header} ${copy}
                     DEPENDS ${header} COMMENT "Copying ${name}")
  list(APPEND copied_headers ${copy})
endforeach()
add_custom_target(cudalint-headers DEPENDS ${copied_headers})
install(DIRECTORY ${CUDA_LINT_RESOURCE_DIR} DESTINATION lib)

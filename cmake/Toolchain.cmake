# Finds LLVM and Clang, and sets the flags that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/clang)

option(CUDA_LINT_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
                    -ffunction-sections -fdata-sections $<$<BOOL:${CUDA_LINT_WERROR}>:-Werror>)

option(CUDA_LINT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
if(CUDA_LINT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
endif()

# What `tools/dev release` builds: a program that needs no library but glibc.
option(CUDA_LINT_PORTABLE "Link the C++ library, zlib and zstd statically, and leave out the plugin" OFF)
if(CUDA_LINT_PORTABLE)
  find_library(CUDA_LINT_STATIC_ZLIB libz.a REQUIRED)
  find_library(CUDA_LINT_STATIC_ZSTD libzstd.a REQUIRED)
  get_target_property(needs LLVMSupport INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM needs REPLACE "^ZLIB::.*" ${CUDA_LINT_STATIC_ZLIB})
  list(TRANSFORM needs REPLACE "^zstd::.*" ${CUDA_LINT_STATIC_ZSTD})
  set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}")
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

# shellcheck shell=bash
# The part of tools/dev that builds what is released: a wheel, a tarball and the VS Code extension.

# The oldest glibc that the release runs on. conda-forge has its sysroot, and an LLVM built for it.
release_glibc=2.28
release_tools=${deps:?}/release-tools

provide_release_tools() {
  [[ -f $release_tools/complete ]] && return
  command -v micromamba >/dev/null ||
    die "a release is built with conda-forge's LLVM, which needs micromamba on PATH"
  local platform=linux-${1/x86_64/64} create=(micromamba create --quiet --yes --override-channels -c conda-forge)
  echo "Installing conda-forge's LLVM 22 in $release_tools" >&2
  rm -rf "$release_tools"
  "${create[@]}" -p "$release_tools/llvm" {clangdev,llvmdev,clangxx,lld}=22.1 \
    "sysroot_$platform=$release_glibc" {libgcc,libstdcxx}"-devel_$platform=14" \
    zstd-static zlib libxml2-devel patchelf ||
    die "could not install the tools for a release"
  touch "$release_tools/complete"
}

# copy_licenses FOLDER: the terms of all that is linked in. CMake adds tree-sitter's.
copy_licenses() {
  local entry name package
  rm -rf "$1"
  for entry in llvm:llvmdev clang:clangdev zlib:zlib zstd:zstd-static; do
    name=${entry%:*}
    package=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"])' \
      <"$(echo "$release_tools/llvm/conda-meta/${entry#*:}"-[0-9]*.json)")
    mkdir -p "$1/$name"
    find "$package/info/licenses" -type f -exec cp -t "$1/$name" {} +
    [[ -n $(ls "$1/$name") ]] || die "conda-forge's package of $name has no licence file"
  done
  mkdir "$1/gcc-runtime" "$1/isl"
  cp "$release_tools/llvm/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION" \
    /usr/share/common-licenses/GPL-3 "$1/gcc-runtime"
  # Polly's package has no notice for its copy of isl, which includes imath.
  cp /usr/share/doc/libisl23/copyright "$1/isl"
}

run_release() {
  local machine folder=${root:?}/build-release out=${1:-$root/dist} llvm=$release_tools/llvm
  machine=$(uname -m)
  install_packages libpolly-22-dev libisl23 cmake ninja-build ccache python3-pip
  provide_cuda_headers 13
  provide_release_tools "$machine"
  pip_install "auditwheel>=6,<7" || die "could not install auditwheel"
  copy_licenses "$folder/licenses"

  # Clang's own configuration would put the path of this machine's LLVM into the program.
  local flags="--no-default-config --sysroot=$llvm/$machine-conda-linux-gnu/sysroot" kind
  local options=(
    -DCMAKE_PREFIX_PATH="$llvm" -DCMAKE_C_COMPILER="$llvm/bin/clang"
    -DCMAKE_CXX_COMPILER="$llvm/bin/clang++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
    -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags"
    -DCUDA_LINT_PORTABLE=ON -DCUDA_LINT_LICENSES="$folder/licenses"
    # conda-forge has no Polly. Debian's isl is plain C, and calls nothing that an old glibc lacks.
    -DCUDA_LINT_ISL_LIBRARY=/usr/lib/llvm-22/lib/libPollyISL.a
    -DCUDA_LINT_ISL_INCLUDE_DIR=/usr/lib/llvm-22/include/polly
  )
  for kind in EXE SHARED MODULE; do
    options+=("-DCMAKE_${kind}_LINKER_FLAGS=-fuse-ld=lld")
  done
  rm -rf "$folder/wheel"
  CMAKE_BUILD_PARALLEL_LEVEL=${jobs:?} "$deps/venv/bin/python" -m pip wheel --verbose --no-deps \
    --wheel-dir "$folder/wheel" --config-settings=build-dir="$folder/cmake" \
    "${options[@]/#-D/--config-settings=cmake.define.}" "$root" >&2 || die "the build failed"

  mkdir -p "$out"
  # Debian's patchelf is too old for auditwheel.
  PATH=$llvm/bin:$PATH "$deps/venv/bin/auditwheel" repair --only-plat --wheel-dir "$out" \
    --plat "manylinux_${release_glibc/./_}_$machine" "$folder"/wheel/*.whl >&2 ||
    die "auditwheel did not accept the wheel for glibc $release_glibc"
  cpack --config "$folder/cmake/CPackConfig.cmake" -B "$folder/wheel" >&2 || die "cpack failed"
  cp "$folder"/wheel/*.tar.gz "$out"
  python3 "$root/integrations/vscode/package.py" "$out" >/dev/null
  ls "$out"/cuda?lint-*
}

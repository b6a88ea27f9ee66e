# shellcheck shell=bash
# The part of tools/dev that installs Debian packages, Python tools and CUDA headers.

deps=${root:?}/.deps

# shellcheck disable=SC2034 # The other parts of tools/dev choose among these lists.
declare -a build_packages=(
  clang-22 lld-22 llvm-22-dev libclang-22-dev libclang-cpp22-dev libpolly-22-dev
  cmake ninja-build ccache libzstd-dev zlib1g-dev python3-pip ca-certificates
) test_packages=(
  llvm-22-tools libclang-rt-22-dev clang-tidy-22 libgtest-dev libgmock-dev python3 g++ make git
  bear meson patch pre-commit neovim zsh fish python3-yaml
) browser_packages=(
  chromium chromium-driver python3-selenium
)

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "this needs root, and sudo is not installed: $*"
  fi
}

# Mirrors fail now and then, and a machine that has just started may still hold apt's lock.
apt_get() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=5 \
    -o DPkg::Lock::Timeout=600 "$@" >&2
}

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

is_available() {
  [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

install_packages() {
  command -v apt-get >/dev/null ||
    die "packages are installed with apt, on Debian or Ubuntu. Elsewhere, install LLVM and" \
      "Clang 22 and build with CMake, as docs/installing.md describes"
  local package missing=()
  for package; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  # An unrelated source that cannot be reached fails the update, but need not stop us.
  apt_get update || echo "tools/dev: warning: some package lists could not be updated" >&2
  for package in "${missing[@]}"; do
    is_available "$package" && continue
    [[ $package != *22* ]] ||
      die "apt has no $package, and cuda-lint needs LLVM 22. Debian 12 has it among its security" \
        "updates. On a release without it, add the LLVM project's apt repository for version 22"
    die "apt has no package $package"
  done
  apt_get install -y --no-install-recommends "${missing[@]}" ||
    die "could not install ${missing[*]}"
}

# pip_install ARGUMENT...: runs `pip install` from the environment in .deps/venv.
pip_install() {
  if ! "$deps/venv/bin/python" -m pip --version &>/dev/null; then
    install_packages python3-venv ca-certificates
    /usr/bin/python3 -m venv --clear "$deps/venv" || die "could not create $deps/venv"
  fi
  "$deps/venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
}

provide_python_tools() {
  local pins=$root/tools/dev.d/python-tools.txt installed=$deps/venv/python-tools.txt
  if cmp -s "$pins" "$installed" && "$deps/venv/bin/mypy" --version &>/dev/null; then
    return
  fi
  echo "Installing ruff and mypy in $deps/venv" >&2
  # An environment that has been moved keeps its old path in every script.
  rm -rf "$deps/venv"
  pip_install -r "$pins" || die "could not install the tools in $pins"
  cp "$pins" "$installed"
}

# is_toolkit FOLDER MAJOR: whether FOLDER has the headers of CUDA MAJOR or later.
is_toolkit() {
  [[ -n $1 && -f $1/include/cuda.h && -f $1/include/cublas_v2.h ]] || return 1
  local version
  version=$(sed -n 's/^#define CUDA_VERSION  *\([0-9]*\).*/\1/p' "$1/include/cuda.h")
  ((${version:-0} >= $2 * 1000))
}

fetch_cuda_headers() {
  install_packages python3-pip ca-certificates
  rm -rf "$deps/cuda"
  /usr/bin/python3 "$root/tools/cuda-lint/headers/fetch.py" "$deps/cuda" ||
    die "could not fetch the CUDA headers. Install a toolkit, and set CUDA_HOME to it"
}

# provide_cuda_headers MAJOR: sets CUDA_HOME to a toolkit of that version or later.
provide_cuda_headers() {
  local folder nvcc
  nvcc=$(readlink -f "$(command -v nvcc)" || true)
  for folder in "${CUDA_HOME:-}" "${CUDA_PATH:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda /usr \
    "${CONDA_PREFIX:-}" "${CONDA_PREFIX:+$CONDA_PREFIX/targets/$(uname -m)-linux}" "$deps/cuda"; do
    if is_toolkit "$folder" "$1"; then
      export CUDA_HOME=$folder
      return
    fi
  done
  fetch_cuda_headers
  export CUDA_HOME=$deps/cuda
}

# The tests that need one of these are left out where it cannot be had.
provide_optional_test_tools() {
  # Ubuntu has Chromium only as a snap.
  if is_available chromium-driver; then
    install_packages "${browser_packages[@]}"
  fi
  if [[ ! -x $deps/conda/bin/actionlint ]] && command -v micromamba >/dev/null; then
    echo "Installing code-server and actionlint in $deps/conda" >&2
    micromamba create --quiet --yes --override-channels -c conda-forge -p "$deps/conda" \
      code-server=4.114 actionlint=1.7 >&2 || echo "tools/dev: warning: they could not be installed" >&2
  fi
  export PATH=$PATH:$deps/conda/bin
}

# The runtime's headers of CUDA 12, for the test that linting takes those too.
provide_cuda_12_headers() {
  [[ -d $deps/cuda12 ]] && return
  echo "Fetching NVIDIA's CUDA 12 packages (about 25 MB) for their headers" >&2
  rm -rf "$deps/wheels"
  pip_install --no-deps --no-cache-dir --no-compile --only-binary=:all: --target "$deps/wheels" \
    nvidia-cuda-{runtime,nvcc,cccl}-cu12==12.6.77 || die "could not fetch the CUDA 12 headers"
  mv "$deps/wheels/nvidia" "$deps/cuda12"
  rm -rf "$deps/wheels"
}

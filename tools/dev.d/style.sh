# shellcheck shell=bash
# The part of tools/dev that checks and mends the style of the project's own sources.

style_tools=(clang-format clang-tidy shellcheck ruff mypy)
cxx_files=() shell_files=() python_files=()

# Prints the language of a file, given its path from the root. Fixtures have none: they are faulty
# on purpose, and their markers must stay on their lines.
language_of() {
  case $1 in
    */Inputs/* | kernels/*) ;;
    lib/*.cpp | lib/*.h | checks/*.cpp | checks/*.h | tools/*.cpp | tools/*.h) echo cxx ;;
    test/unit/*.cpp | test/unit/*.h) echo cxx ;;
    *.py) echo python ;;
    *.sh) echo shell ;;
    *)
      case $(head -n 1 "$1" | tr -d '\0') in
        '#!'*python*) echo python ;;
        '#!'*sh) echo shell ;;
      esac
      ;;
  esac
}

# Sorts the named files and folders, or else the whole project, into the three lists above.
collect_sources() {
  local path paths=()
  for path; do
    [[ -e $path ]] || die "no such file: $path"
    paths+=("$(realpath --relative-to="${root:?}" -- "$path")")
  done
  cd "$root" || exit
  if (($# == 0)); then
    for path in .ci checks integrations lib test tools; do
      [[ ! -d $path ]] || paths+=("$path")
    done
  fi
  while IFS= read -r -d '' path; do
    path=${path#./}
    case $(language_of "$path") in
      cxx) cxx_files+=("$path") ;;
      shell) shell_files+=("$path") ;;
      python) python_files+=("$path") ;;
    esac
  done < <(find "${paths[@]}" \( -name __pycache__ -o -name .git -o -name .deps -o -path ./build \
    -o -path './build-*' \) -prune -o -type f -print0 | sort -z)
}

run_clang_format() {
  ((${#cxx_files[@]})) || return 0
  install_packages clang-format-22
  clang-format-22 "$@" "${cxx_files[@]}"
}

run_ruff() {
  ((${#python_files[@]})) || return 0
  provide_python_tools
  "${deps:?}/venv/bin/ruff" "$@" --quiet --no-cache "${python_files[@]}"
}

check_clang-format() { run_clang_format --dry-run --Werror; }

# Headers are checked through the sources that include them.
check_clang-tidy() {
  ((${#cxx_files[@]})) || return 0
  install_packages clang-tidy-22
  local file sources=() database=${build_dir:?}/compile_commands.json
  [[ -f $database ]] || build_for_tests
  for file in "${cxx_files[@]}"; do
    if [[ $file != *.cpp ]]; then
      continue
    elif grep -qF "/$file\"" "$database"; then
      sources+=("$file")
    else
      echo "tools/dev: warning: $file is not in the build, so clang-tidy skips it" >&2
    fi
  done
  ((${#sources[@]})) || return 0
  printf '%s\0' "${sources[@]}" | xargs -0 -n 1 -P "${jobs:?}" clang-tidy-22 --quiet -p "$build_dir"
}

check_shellcheck() {
  ((${#shell_files[@]})) || return 0
  install_packages shellcheck
  shellcheck --external-sources "${shell_files[@]}"
}

check_ruff() { run_ruff check && run_ruff format --diff; }

# Tests need no types.
check_mypy() {
  local file sources=()
  for file in "${python_files[@]}"; do
    [[ $file == test/* ]] || sources+=("$file")
  done
  ((${#sources[@]})) || return 0
  provide_python_tools
  "$deps/venv/bin/mypy" --cache-dir "$deps/mypy-cache" "${sources[@]}"
}

run_style() {
  local tool tools=("${style_tools[@]}") failed=()
  if [[ ${1:-} == --only=* ]]; then
    tools=("${1#--only=}")
    shift
    [[ " ${style_tools[*]} " == *" ${tools[0]} "* ]] ||
      die "unknown tool '${tools[0]}'; the tools are ${style_tools[*]}"
  fi
  collect_sources "$@"
  for tool in "${tools[@]}"; do
    "check_$tool" || failed+=("$tool")
  done
  ((${#failed[@]})) || return 0
  echo "tools/dev: ${failed[*]} found faults" >&2
  return 1
}

run_format() {
  collect_sources "$@"
  run_clang_format -i
  run_ruff check --select I --fix
  run_ruff format
}

# Builds the files of a tagged release, and attaches them to a draft that the owner may publish.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git python3
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        run: grep -F "project(cuda-lint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
      - run: tools/dev release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
  try:
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: almalinux:8 # It has glibc 2.28, and neither LLVM nor CUDA.
    steps:
      - run: dnf install -y gcc-c++ git python3.11-pip
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist
      - name: Install the wheel, and find a fault
        run: |
          python3.11 -m venv env
          env/bin/pip install dist/*.whl
          env/bin/cuda-lint headers
          env/bin/cuda-lint --fail-on=never -o report.txt kernels/cuda-leading-dimension/row-vector-ld.bad.c
          grep 'error: .*cuda-leading-dimension' report.txt
  draft:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

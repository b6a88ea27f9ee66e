# docs/ci.md shows how to use these. cuda-lint has workers of its own, and follows calls between the
# files that it is given, so they all go to one run. A commit need not touch any CUDA.
- id: cuda-lint
  name: cuda-lint
  description: Reports faulty CUDA code. Builds cuda-lint on first use.
  entry: cuda-lint --allow-no-cuda
  language: python
  files: &sources '(?i)\.(c|cc|cpp|cxx|c\+\+|cp|cu|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc|txx|cuh|cuinl|java|py)$'
  require_serial: true

- id: cuda-lint-wheel
  name: cuda-lint
  description: Reports faulty CUDA code. Installs a built wheel on first use, and needs no LLVM.
  entry: integrations/run-wheel --allow-no-cuda
  language: script
  files: *sources
  require_serial: true

- id: cuda-lint-system
  name: cuda-lint
  description: Reports faulty CUDA code, with the cuda-lint on PATH.
  entry: cuda-lint --allow-no-cuda
  language: system
  files: *sources
  require_serial: true

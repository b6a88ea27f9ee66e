name: cuda-lint
description: Finds faults in CUDA programs, with no build and no GPU, and annotates their lines.
inputs:
  paths:
    description: The files and folders to lint, separated by white space.
    default: .
  args:
    description: Further options of cuda-lint, quoted as in a shell.
    default: ""
  fail-on:
    description: The least severity that fails the step, which is error, warning or never.
    default: error
  wheel:
    description: The path or address of a wheel. By default, that of this version's release.
    default: ""
runs:
  using: composite
  steps:
    - name: Name the installation
      id: key
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: |
        files=("$GITHUB_ACTION_PATH"/{CMakeLists.txt,tools/cuda-lint/headers/packages.txt})
        [[ ! -f $WHEEL ]] || files+=("$WHEEL")
        echo "hash=$(cat "${files[@]}" - <<< "$WHEEL" | sha256sum | cut -c1-32)" >> "$GITHUB_OUTPUT"
    - name: Restore the program and CUDA's headers
      id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cuda-lint
        key: cuda-lint-${{ runner.arch }}-${{ steps.key.outputs.hash }}
    - name: Install
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        XDG_DATA_HOME: ${{ runner.temp }}/cuda-lint
      run: |
        "$GITHUB_ACTION_PATH/integrations/run-wheel" --wheel="$WHEEL" --repository="$REPOSITORY" \
          --store="$XDG_DATA_HOME/programs" headers
    # Saved now, since a job that has findings fails, and would save nothing at its end.
    - name: Save the program and CUDA's headers
      if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cuda-lint
        key: ${{ steps.restore.outputs.cache-primary-key }}
    - name: Lint
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
        REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        XDG_DATA_HOME: ${{ runner.temp }}/cuda-lint
        FAIL_ON: ${{ inputs.fail-on }}
        WORDS: ${{ inputs.paths }} ${{ inputs.args }}
      run: |
        # xargs splits the words as a shell would, but runs nothing that is in them.
        xargs -r printf '%s\0' <<< "$WORDS" > "$RUNNER_TEMP/cuda-lint.words"
        mapfile -d '' words < "$RUNNER_TEMP/cuda-lint.words"
        "$GITHUB_ACTION_PATH/integrations/run-wheel" --wheel="$WHEEL" --repository="$REPOSITORY" \
          --store="$XDG_DATA_HOME/programs" --format=github --fail-on="$FAIL_ON" "${words[@]}"

name: mdscheck
description: Check an implementation of multidimensional scaling, and write the result to the job summary.
branding:
  icon: check-circle
  color: blue

inputs:
  target:
    description: What to check, as for `mdscheck run`, such as `py:mypackage:cmdscale`.
    required: true
  baseline:
    description: A file of known failures.
    default: ""
  strict:
    description: Whether a SHOULD decides the verdict too, `true` or `false`.
    default: "false"
  shard:
    description: The part of the suite to run, as I/N.
    default: ""
  python:
    description: The interpreter, 3.11 or later, that mdscheck is installed into and that runs Python targets.
    default: python
  directory:
    description: Where summary.md, junit.xml, report.json, report.html and badge.svg are written.
    default: mdscheck-report

outputs:
  status:
    description: The exit status. 0 passes, 1 fails, and 2 means that the run could not be made.
    value: ${{ steps.run.outputs.status }}

runs:
  using: composite
  steps:
    - name: Install mdscheck
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Run mdscheck
      id: run
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
        TARGET: ${{ inputs.target }}
        BASELINE: ${{ inputs.baseline }}
        STRICT: ${{ inputs.strict }}
        SHARD: ${{ inputs.shard }}
        DIRECTORY: ${{ inputs.directory }}
      run: |
        summary="$DIRECTORY/summary.md"
        options=(
          "--markdown=$summary" "--junit=$DIRECTORY/junit.xml" "--json=$DIRECTORY/report.json"
          "--html=$DIRECTORY/report.html" "--badge=$DIRECTORY/badge.svg"
        )
        if [ -n "$BASELINE" ]; then options+=("--baseline=$BASELINE"); fi
        if [ -n "$SHARD" ]; then options+=("--shard=$SHARD"); fi
        case "$STRICT" in
          true) options+=(--strict) ;;
          false) ;;
          *) echo "::error::strict must be true or false"; echo "status=2" >> "$GITHUB_OUTPUT"; exit 2 ;;
        esac

        rm -f -- "$summary"
        status=0
        "$PYTHON" -m mdscheck run "${options[@]}" -- "$TARGET" || status=$?
        if [ -f "$summary" ]; then
          cat -- "$summary" >> "$GITHUB_STEP_SUMMARY"
        else
          echo "mdscheck could not make the run. The log of this step says why." >> "$GITHUB_STEP_SUMMARY"
        fi
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"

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
    description: The interpreter that runs Python targets, 3.9 or later with numpy. Nothing is installed into it.
    default: python
  directory:
    description: Where summary.md, junit.xml, report.json, report.html and badge.svg are written.
    default: mdscheck-report

outputs:
  status:
    description: The exit status. 0 passes, 1 fails, and 2 means that there is no verdict.
    value: ${{ steps.run.outputs.status }}

runs:
  using: composite
  steps:
    - name: Install mdscheck
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        # An environment of its own, so that no package under test changes. -I keeps PYTHONPATH out of it.
        for base in "$PYTHON" python3.13 python3.12 python3.11 python3 ""; do
          if [ -z "$base" ]; then echo "::error::mdscheck needs Python 3.11 or later on PATH"; exit 2; fi
          if "$base" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then break; fi
        done
        "$base" -I -m venv "$RUNNER_TEMP/mdscheck"
        own="$RUNNER_TEMP/mdscheck/bin/python"
        if [ ! -e "$own" ]; then own="$RUNNER_TEMP/mdscheck/Scripts/python"; fi
        "$own" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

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
        rm -f -- "${options[@]#*=}"
        if [ -n "$BASELINE" ]; then options+=("--baseline=$BASELINE"); fi
        if [ -n "$SHARD" ]; then options+=("--shard=$SHARD"); fi
        case "$STRICT" in
          true) options+=(--strict) ;;
          false) ;;
          *) echo "::error::strict must be true or false"; echo "status=2" >> "$GITHUB_OUTPUT"; exit 2 ;;
        esac

        own="$RUNNER_TEMP/mdscheck/bin/python"
        if [ ! -e "$own" ]; then own="$RUNNER_TEMP/mdscheck/Scripts/python"; fi
        status=0
        "$own" -I -m mdscheck run "--python=$PYTHON" "${options[@]}" -- "$TARGET" || status=$?
        if [ -f "$summary" ]; then
          cat -- "$summary" >> "$GITHUB_STEP_SUMMARY"
        else
          echo "mdscheck could not make the run. The log of this step says why." >> "$GITHUB_STEP_SUMMARY"
        fi
        echo "status=$status" >> "$GITHUB_OUTPUT"
        exit "$status"

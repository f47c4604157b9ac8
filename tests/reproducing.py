"""Running reproducers as a maintainer would."""

import subprocess
import sys

_RUNNERS = {"r": ["Rscript"], "octave": ["octave-cli", "-qf"], "javascript": ["node"]}
_SUFFIXES = {"python": ".py", "r": ".R", "octave": ".m", "javascript": ".cjs"}
ASSERTIONS = {"python": "assert ", "r": "stopifnot(", "octave": "assert(", "javascript": 'require("node:assert")('}
FAILED_ASSERTIONS = {"python": "AssertionError", "r": "not TRUE", "octave": "assert (", "javascript": "AssertionError"}


def reproduce(code, language, folder, *, python=sys.executable, **options):
    """The finished process of some code, which is saved in ``folder``."""
    file = folder / f"reproducer{_SUFFIXES[language]}"
    file.write_text(code + "\n", encoding="utf-8")
    command = [*_RUNNERS.get(language, [python]), file]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120, **options)

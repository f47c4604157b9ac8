"""``python -m mdscheck``."""

import os
import sys

if __name__ == "__main__":
    # Python puts the current folder first on the path, where a user's random.py would hide the real one.
    sys.path[:] = [entry for entry in sys.path if entry not in ("", os.getcwd())]  # noqa: PTH109
    from mdscheck.cli import main

    sys.exit(main())

"""``python -m mdscheck``."""

import sys

from mdscheck.cli import main

sys.exit(main())

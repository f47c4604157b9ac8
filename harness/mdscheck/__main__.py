import sys

from mdscheck.cli import main

sys.exit(main())

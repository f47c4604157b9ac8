"""Defaults that the command line and the library share. The command line reads them without loading the library."""

TIMEOUT = 30.0
"""Seconds allowed for one call."""
FUZZ_TIMEOUT = 10.0
"""The same when fuzzing, where inputs are small and shrinking may repeat a hang many times."""

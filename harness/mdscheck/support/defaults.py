"""Defaults that the command line and the library share. The command line reads them without loading the library."""

TIMEOUT = 30.0
"""Seconds allowed for one call, on up to `TIMEOUT_GROWS_FROM` objects."""
TIMEOUT_GROWS_FROM = 500
FUZZ_TIMEOUT = 10.0
"""The same when fuzzing, where inputs are small and shrinking may repeat a hang many times."""


def default_timeout(n: int) -> float:
    """Seconds allowed for a call on n objects: 50 minutes at 5,000, where a dense solver may need ten."""
    return round(TIMEOUT * max(1, n / TIMEOUT_GROWS_FROM) ** 2)

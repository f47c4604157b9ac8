"""Commands for people to paste into their shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:+-]+")


def quote(word: str, platform: str = sys.platform) -> str:
    """One word for that platform's shell. On Windows, double quotes serve both cmd and PowerShell."""
    if platform != "win32":
        return shlex.quote(word)
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are special only before a quote, and a doubled quote is one in both shells.
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'


def join(words: Iterable[str], platform: str = sys.platform) -> str:
    """A whole command. See `quote`."""
    return " ".join(quote(word, platform) for word in words)

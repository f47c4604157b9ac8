"""How much memory a target's process has used, as the system sees it. The target need not help."""

import contextlib
import re
import threading
from pathlib import Path
from typing import Self

import psutil

_SAMPLE_SECONDS = 0.1
"""The system keeps each process's peak, so samples are needed only to catch workers before they end."""
_HIGH_WATER_MARK = re.compile(rb"^VmHWM:\s*(\d+) kB", re.MULTILINE)


class Gauge:
    """Watches a process and its descendants during a block. Both figures are bytes of resident memory.

    ``before`` is the most that they had used when the block began, and ``peak`` when it ended.
    """

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._watch, daemon=True)
        self.before = self.peak = 0

    def __enter__(self) -> Self:
        """Start to watch."""
        self._sample()
        self.before = self.peak
        self._sampler.start()
        return self

    def __exit__(self, *error: object) -> None:
        """Take the last sample."""
        self._done.set()
        self._sampler.join()
        self._sample()

    def _watch(self) -> None:
        while not self._done.wait(_SAMPLE_SECONDS):
            self._sample()

    def _sample(self) -> None:
        with contextlib.suppress(psutil.Error):  # it has died
            head = psutil.Process(self._pid)
            self.peak = max(self.peak, sum(map(_peak, [head, *head.children(recursive=True)])))


def _peak(process: psutil.Process) -> int:
    """Linux and Windows keep a process's peak. Elsewhere there is only its present size."""
    try:
        if psutil.LINUX:
            mark = _HIGH_WATER_MARK.search(Path(f"/proc/{process.pid}/status").read_bytes())
            return int(mark[1]) << 10 if mark else 0
        memory = process.memory_info()
    except (psutil.Error, OSError):  # it has just ended
        return 0
    return int(getattr(memory, "peak_wset", memory.rss))

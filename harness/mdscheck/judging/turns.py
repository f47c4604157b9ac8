"""Letting one call have the machine to itself."""

import contextlib
import threading
from collections.abc import Iterator


class Turns:
    """Shared by the threads of a run. Calls go together, unless one is waiting to go alone."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running = 0
        self._loners = 0

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """A block that may overlap with others of its kind."""
        with self._changed:
            self._changed.wait_for(lambda: not self._loners)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """A block that overlaps with no other."""
        with self._changed:
            self._loners += 1
            self._changed.wait_for(lambda: not self._running)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._loners -= 1
                self._changed.notify_all()

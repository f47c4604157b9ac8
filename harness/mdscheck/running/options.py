"""The options of a run, and which of them go together."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mdscheck.cases.format import Metric
from mdscheck.errors import MdscheckError
from mdscheck.judging.selection import Paths
from mdscheck.running.runner import Progress
from mdscheck.support.destinations import Destinations

if TYPE_CHECKING:
    from mdscheck.files import Reading, Source


@dataclass(frozen=True, eq=False, kw_only=True)
class Options:
    """The keywords of `mdscheck.run`. Raises `MdscheckError` if they contradict each other."""

    operation: str | None = None
    cases: Paths = None
    pattern: str | None = None
    large: bool = False
    strict: bool = False
    timeout: float | None = None
    baseline: str | Path | None = None
    update_baseline: bool = False
    shard: str | None = None
    record: str | Path | None = None
    jobs: int | None = None
    python: str | None = None
    table: "Source | None" = None
    axes: int | None = None
    metric: Metric | None = None
    transpose: bool = False
    reading: "Reading | None" = None
    progress: Progress | None = None
    outputs: Destinations | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise MdscheckError(f"jobs must be at least 1, not {self.jobs!r}")
        if self.table is not None:
            self._check_for_a_table()
        elif self.axes is not None or self.metric or self.transpose or self.reading:
            raise MdscheckError("--axes and the options on reading a table need --table")
        if self.update_baseline and self.baseline is None:
            raise MdscheckError("updating the baseline needs a baseline file: give --baseline")

    def _check_for_a_table(self) -> None:
        selecting = {"--cases": self.cases, "-k": self.pattern, "--large": self.large, "--shard": self.shard}
        if given := [name for name, value in selecting.items() if value]:
            hint = ". For the number of axes, give --axes" if given[0] == "-k" else ""
            raise MdscheckError(f"{given[0]} selects cases, and --table runs in place of them{hint}")
        if self.baseline or self.update_baseline:
            raise MdscheckError(
                "a baseline lists cases, and --table runs in place of them. "
                "To gate on this table, name it under 'file' in a case file, or compare two reports with 'diff'"
            )

    @property
    def destinations(self) -> Destinations:
        """Every file that the run or its caller will write."""
        return {"record": self.record, **(self.outputs or {})}

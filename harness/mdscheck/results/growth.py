"""Time and correct digits against n, read from the large cases of a report."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from mdscheck.report import Result, TargetReport

_SIZE_IN_ID = re.compile(r"\[n=[^,\]]*\]|(?<=\[)n=[^,\]]*,|,n=[^,\]]*")


@dataclass(frozen=True)
class Series:
    """One kind of input at several ``sizes``. ``results`` holds each target's, by its label and then by n."""

    name: str
    operation: str
    sizes: tuple[int, ...]
    results: dict[str, dict[int, Result]]


def growth(targets: Mapping[str, TargetReport]) -> tuple[Series, ...]:
    """A series for each set of measured cases that differ only in n. Across kinds of input, n explains nothing."""
    found: dict[tuple[str, str], dict[str, dict[int, Result]]] = defaultdict(lambda: defaultdict(dict))
    for label, target in targets.items():
        for result in target.results:
            if result.measure and result.asked:
                found[_SIZE_IN_ID.sub("", result.case), result.operation][label][result.n] = result
    series = (
        Series(name, operation, tuple(sorted({n for own in results.values() for n in own})), dict(results))
        for (name, operation), results in found.items()
    )
    return tuple(one for one in series if len(one.sizes) > 1)

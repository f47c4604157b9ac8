"""Pairwise covering sets of cases: for any two factors of an operation, every pair of levels is in some case.

A released file of these is never made again from other factors, since ids are permanent. Add a new design instead.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import yaml

from mdscheck.errors import MdscheckError
from mdscheck.judging.audit import audit
from mdscheck.judging.selection import parse_cases

Keys = dict[str, Any]
Choice = dict[str, Any]
"""One level of each factor."""
Pair = tuple[tuple[str, Any], tuple[str, Any]]


@dataclass(frozen=True)
class Design:
    """``build`` gives the case keys for a choice, or None if those levels do not go together.

    A target may be exempt from all but the first level of an ``optional`` factor. So a pair counts as covered
    only by a case in which the optional factors outside that pair have their first levels.
    """

    operation: str
    factors: dict[str, list[Any]]
    build: Callable[[Choice], Keys | None]
    optional: tuple[str, ...] = ()


def pairs_of(design: Design, choice: Choice) -> set[Pair]:
    """The pairs of levels that the case for this choice covers."""
    special = {name for name in design.optional if choice[name] != design.factors[name][0]}
    levels = [(name, level) for name, level in choice.items() if name in special or name not in design.optional]
    return {pair for pair in itertools.combinations(levels, 2) if special <= dict(pair).keys()}


def entries(design: Design) -> list[Keys]:
    """Few cases that cover every pair of levels which can occur, chosen greedily."""
    every = (dict(zip(design.factors, levels, strict=True)) for levels in itertools.product(*design.factors.values()))
    candidates = [(pairs_of(design, choice), choice) for choice in every if design.build(choice) is not None]
    covered: set[Pair] = set()
    chosen = []
    while candidates := [(pairs, choice) for pairs, choice in candidates if not pairs <= covered]:
        pairs, choice = candidates.pop(max(range(len(candidates)), key=lambda i: len(candidates[i][0] - covered)))
        entry = _entry(design, choice)
        if _is_sound(entry):
            covered |= pairs
            chosen.append(entry)
    return chosen


def _entry(design: Design, choice: Choice) -> Keys:
    words = [f"{name}{level}" if isinstance(level, int) else level for name, level in choice.items()]
    shows = ", ".join(f"{name} {level}" for name, level in choice.items())
    heading = {"id": f"covering/{design.operation}/{'.'.join(words)}", "shows": f"A combination: {shows}."}
    return heading | {"operation": design.operation} | (design.build(choice) or {})


def _is_sound(entry: Keys) -> bool:
    try:
        audit(*parse_cases("covering", yaml.safe_dump({"version": 1, "cases": [entry]})))
    except MdscheckError:
        return False
    return True


def case_file(design: Design, edition: int = 2) -> str:
    """The text of the design's case file."""
    lines = [yaml.safe_dump(one, default_flow_style=True, sort_keys=False, width=10**4) for one in entries(design)]
    head = f"# Made by tools/generate.py from tools/designs.py.\nversion: 1\nedition: {edition}\ncases:\n"
    return head + "".join(f"  - {line}" for line in lines)

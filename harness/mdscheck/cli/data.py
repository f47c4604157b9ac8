"""The commands that check a user's own table and map."""

from argparse import Namespace
from typing import Any

from mdscheck.cli.console import prepare_destinations, save, say, stages


def table_options(options: Namespace) -> dict[str, Any]:
    """The keywords that say how to read the table."""
    from mdscheck.files import Reading

    raw = {"columns": options.columns, "labels": options.labels} if options.command != "verify" else {}
    reading = Reading(
        encoding=options.encoding, sheet=options.sheet, decimal=options.decimal, similarity=options.similarity, **raw
    )
    return {"reading": reading, "metric": options.metric, "transpose": options.transpose}


def _files(*names: str | None) -> list[str]:
    """The inputs that an output could land on. - is standard input here, and standard output there."""
    return [name for name in names if name and name != "-"]


def inspect(options: Namespace) -> int:
    """Examine a table. The exit status is 0 for any valid one."""
    import numpy as np

    from mdscheck.analysis import inspection
    from mdscheck.files import write_map
    from mdscheck.render.inspection import text

    prepare_destinations(options, _files(options.distances))
    with stages(inspection.STAGES) as progress:
        found = inspection.inspect(
            options.distances, options.k, quick=options.quick, progress=progress, **table_options(options)
        )
    save(found, options, html="datapages:inspection_html")
    if options.coordinates:
        write_map(options.coordinates, np.array(found.coordinates), found.labels)
    say(text(found), options)
    return 0


def verify(options: Namespace) -> int:
    """Judge one or two maps. The exit status is 0 if they pass, 1 if one fails, and 2 if one is undecided."""
    from mdscheck.analysis import verification
    from mdscheck.files import Reading
    from mdscheck.render.verification import text

    prepare_destinations(options, _files(options.distances, options.map, options.second, options.weights))
    map_reading = Reading(
        encoding=options.encoding,
        sheet=options.map_sheet,
        decimal=options.map_decimal or options.decimal,
        columns=options.columns,
        labels=options.labels,
    )
    with stages(verification.STAGES) as progress:
        found = verification.verify(
            options.distances,
            options.map,
            options.second,
            method=options.method,
            axes=options.axes,
            weights=options.weights,
            map_reading=map_reading,
            progress=progress,
            **table_options(options),
        )
    save(found, options, html="datapages:verification_html")
    say(text(found), options)
    verdicts = {one.verdict for one in (found, found.second) if one}
    return 1 if "fail" in verdicts else 0 if found.passed else 2

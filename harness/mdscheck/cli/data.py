"""The commands that check a user's own table and map."""

from argparse import Namespace

from mdscheck.cli.console import prepare_destinations, save, say, stages


def inspect(options: Namespace) -> int:
    """Examine a table. The exit status is 0 for any valid one."""
    import numpy as np

    from mdscheck.analysis import inspection
    from mdscheck.files import write_map
    from mdscheck.render.inspection import text

    prepare_destinations(options, [options.distances])
    with stages(inspection.STAGES) as progress:
        found = inspection.inspect(options.distances, options.k, progress=progress)
    save(found, options, html="datapages:inspection_html")
    if options.coordinates:
        write_map(options.coordinates, np.array(found.coordinates), found.labels)
    say(text(found), options)
    return 0


def verify(options: Namespace) -> int:
    """Judge one or two maps. The exit status is 0 if they are right, 1 if one is wrong, and 2 if undecided."""
    from mdscheck.analysis import verification
    from mdscheck.render.verification import text

    prepare_destinations(options, [options.distances, options.map, options.second])
    with stages(verification.STAGES) as progress:
        found = verification.verify(options.distances, options.map, options.second, progress=progress)
    save(found, options, html="datapages:verification_html")
    say(text(found), options)
    verdicts = {one.verdict for one in (found, found.second) if one}
    return 1 if "fail" in verdicts else 0 if found.passed else 2

"""The commands that read saved reports."""

from argparse import Namespace

from mdscheck.cli.console import exit_status, prepare_destinations, save, say
from mdscheck.render import difference, terminal
from mdscheck.results import saved
from mdscheck.results.difference import diff as compare_reports


def report(options: Namespace) -> int:
    """Merge saved reports and render them. The exit status is that of the whole run."""
    prepare_destinations(options, options.reports)
    merged = saved.merge([saved.load(path) for path in options.reports])
    save(merged, options)
    say(terminal.text(merged, verbose=options.verbose), options)
    return exit_status(merged)


def diff(options: Namespace) -> int:
    """List what changed between two reports. The exit status is 1 for a change for the worse."""
    differences = compare_reports(saved.load(options.old), saved.load(options.new))
    say(difference.text(differences, verbose=options.verbose), options)
    return 1 if any(one.regressed for one in differences) else 0

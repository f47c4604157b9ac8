"""The commands that read saved reports."""

from argparse import Namespace

from mdscheck.cli.console import check_destinations, save, say
from mdscheck.errors import MdscheckError
from mdscheck.render import difference, terminal
from mdscheck.results import saved


def report(options: Namespace) -> int:
    """Merge saved reports and render them. The exit status is that of the whole run."""
    check_destinations(options, options.reports)
    merged = saved.merge([saved.load(path) for path in options.reports])
    save(merged, options)
    say(terminal.text(merged, verbose=options.verbose), options)
    for target in merged.targets:
        if target.verdict == "incomplete":
            absent = ", ".join(str(i) for i in range(1, target.shard_count + 1) if i not in target.shards)
            raise MdscheckError(f"{target.title} has no verdict: of {target.shard_count} shards, {absent} missing")
    return 0 if merged.passed else 1


def diff(options: Namespace) -> int:
    """List what changed between two reports. The exit status is 1 if something broke."""
    differences = saved.diff(saved.load(options.old), saved.load(options.new))
    say(difference.text(differences, verbose=options.verbose), options)
    return 1 if any(one.regressed for one in differences) else 0

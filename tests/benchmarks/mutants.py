"""Tests the suite on mutants of the exemplary adapter and of scikit-learn's MDS. docs/suite.md has the method.

Exits 1 if a survivor has no reason in survivors.yaml, or a reason has no survivor.
"""

import argparse
import contextlib
import importlib
import inspect
import io
import itertools
import math
import multiprocessing
import pickle
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import CodeType, FrameType, SimpleNamespace

import joblib
import pytest
import yaml

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.mutation import Mutant, mutants
from mdscheck.adapters import exemplary, scikit_learn
from mdscheck.cases.case import AnyCase
from mdscheck.judging.plan import Plan
from mdscheck.judging.trial import Trial
from mdscheck.protocol.messages import Reply
from mdscheck.support.threads import thread_pools
from support import Inline, suite

REASONS = Path(__file__).with_name("survivors.yaml")

LARGEST_N = 40
"""A survivor meets every case that reaches it, and larger cases would take most of the time."""

ALWAYS = "slips/"
"""The cases whose ids start so were written for mutants, and run whatever they cost."""

HANG_SECONDS = 5
"""CPU time for the calls of one case. No original needs a fifth of it."""


@dataclass(frozen=True)
class Subject:
    """A module to mutate, and functions that make the targets that use it.

    Empty ``operations`` or ``functions`` mean all. ``tests`` is the module that holds the library's own tests.
    A case is left out if the original runs more than ``most_lines`` lines on it, counting repeats.
    """

    module: str
    targets: list[Callable[[], object]]
    operations: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    tests: str = ""
    most_lines: float = math.inf


def full_procrustes() -> object:
    """A target for the options of the exemplary `procrustes` that the ``numpy`` target leaves alone."""
    options = {"reflections": False, "scaling": True, "centres": True}
    return SimpleNamespace(procrustes=partial(exemplary.procrustes, **options), conventions=options)


SUBJECTS = {
    # The class is looked up late, because each mutant defines it anew.
    "exemplary": Subject("mdscheck.adapters.exemplary", [lambda: exemplary.Numpy(), full_procrustes]),
    "sklearn-classical": Subject(
        "sklearn.manifold._classical_mds",
        [scikit_learn.Sklearn],
        operations=("classical",),
        functions=("fit_transform",),
        tests="sklearn.manifold.tests.test_classical_mds",
    ),
    "sklearn-smacof": Subject(
        "sklearn.manifold._mds",
        [scikit_learn.Sklearn],
        operations=("metric", "nonmetric"),
        functions=("_smacof_single", "smacof", "fit_transform"),
        tests="sklearn.manifold.tests.test_mds",
        most_lines=1500,  # about 70 steps; a non-metric step takes a millisecond
    ),
}


class Hang(BaseException):
    """Not an `Exception`, so that neither the mutant nor the host takes it for a reply."""


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `Hang` in a block that uses more CPU time than this."""

    def interrupt(*_: object) -> None:
        raise Hang

    previous = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextlib.contextmanager
def tracing(filename: str) -> Iterator[Counter[int]]:
    """Counts how often each line of this file runs in the block."""
    lines = Counter[int]()

    def trace(frame: FrameType, *_: object) -> object:
        if frame.f_code.co_filename != filename:
            return None
        lines[frame.f_lineno] += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield lines
    finally:
        sys.settrace(previous)


@contextlib.contextmanager
def installed(name: str, code: CodeType) -> Iterator[None]:
    """Within the block, the module of this name and what its package takes from it are defined by ``code``."""
    module = vars(sys.modules[name])
    package = vars(sys.modules[module["__package__"] or name])
    originals = dict(module)
    defined = [key for key, value in module.items() if getattr(value, "__module__", None) == name]
    exported = [key for key in defined if package.get(key) is module[key]]
    try:
        exec(code, module)
        package.update({key: module[key] for key in exported})
        yield
    finally:
        module.update(originals)
        package.update({key: originals[key] for key in exported})


def ask(target: object, plan: Plan) -> list[Reply]:
    """The target's replies to the calls of a plan."""
    session = Inline(getattr(target, plan.operation), plan.operation)
    with time_limit(HANG_SECONDS), contextlib.redirect_stdout(io.StringIO()):
        return [session.ask(request) for request in plan.requests]


@dataclass(frozen=True, eq=False)
class Probe:
    """A function that makes a target, the original's trial on one case, and the lines that ran in it."""

    make: Callable[[], object]
    original: Trial
    lines: set[int]

    def catches(self) -> bool:
        """Whether the target now hangs, or fails what the original passes: a requirement, or the whole case."""
        plan = self.original.plan
        try:
            replies = ask(self.make(), plan)
        except Hang:
            return True
        if pickle.dumps(replies) == pickle.dumps(self.original.replies):
            return False
        failed = {ruling.rule for ruling in Trial.of(plan, replies).failures}
        if known := {ruling.rule for ruling in self.original.failures}:
            failed &= {ruling.rule for ruling in self.original.rulings if ruling.status == "pass"} - known
        return bool(failed)


def probes_of(subject: Subject, cases: list[AnyCase]) -> list[Probe]:
    """The original's results on those of the cases that are small and apply to it, smallest first."""
    filename, probes = importlib.import_module(subject.module).__file__, []
    for make, case in itertools.product(subject.targets, cases):
        target = make()
        if not hasattr(target, case.operation) or (subject.operations and case.operation not in subject.operations):
            continue
        session = Inline(None, case.operation, target.conventions)
        plan = Plan.of(case, session.examiner.conventions[case.operation])
        always = case.id.startswith(ALWAYS)
        if plan.exemption(session.hello) or not (always or plan.problems[0].n <= LARGEST_N):
            continue
        with tracing(filename) as lines:
            replies = ask(target, plan)
        if always or lines.total() <= subject.most_lines:
            probes.append(Probe(make, Trial.of(plan, replies), set(lines)))
    return sorted(probes, key=lambda probe: probe.original.problem.n)


def survives(subject: Subject, mutant: Mutant, probes: list[Probe]) -> bool:
    """Whether no probe catches the mutant. One that does moves to the front, as it may well catch the next."""
    reaching = [probe for probe in probes if mutant.lines is None or not probe.lines.isdisjoint(mutant.lines)]
    with installed(subject.module, mutant.code):
        catcher = next((probe for probe in reaching if probe.catches()), None)
    if catcher:
        probes.remove(catcher)
        probes.insert(0, catcher)
    return catcher is None


def mutants_of(subject: Subject) -> list[Mutant]:
    """Every mutant of the subject's source as it is installed."""
    module = importlib.import_module(subject.module)
    return list(mutants(inspect.getsource(module), module.__file__, subject.functions))


def passes_own_tests(subject: Subject, mutant: Mutant | None) -> bool:
    """Whether the library's own tests pass on a mutant, or on the original. They run in a fork of this process."""

    def run() -> None:
        change = installed(subject.module, mutant.code) if mutant else contextlib.nullcontext()
        # Threads, because another process would import the original.
        with change, joblib.parallel_config("threading"), contextlib.redirect_stdout(io.StringIO()):
            sys.exit(pytest.main(["-x", "--assert=plain", "-p", "no:cacheprovider", "--pyargs", subject.tests]))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    return child.exitcode == 0


def complaints(survivors: list[str], reasons: dict[str, list[str]]) -> list[str]:
    """What is amiss between the names of the survivors and ``reasons``, which maps each reason to names."""
    explained = [name for reason, names in reasons.items() if reason for name in names]
    unexplained = [f"survives with no reason: {name}" for name in survivors if name not in explained]
    return unexplained + [f"has a reason, but is no survivor: {name}" for name in explained if name not in survivors]


def main() -> int:
    """Run the subjects named on the command line, or all, and return the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subject", action="append", choices=SUBJECTS, help="mutate only this (repeatable)")
    parser.add_argument("--own-tests", action="store_true", help="list the survivors that scikit-learn's tests catch")
    options = parser.parse_args()
    reasons = yaml.safe_load(REASONS.read_text(encoding="utf-8"))
    status = 0
    for name in options.subject or SUBJECTS:
        subject = SUBJECTS[name]
        probes, every = probes_of(subject, suite()), mutants_of(subject)
        print(f"{name}: {len(every)} mutants, {len(probes)} cases", flush=True)
        survivors = [mutant for mutant in every if survives(subject, mutant, probes)]
        print(f"  {len(every) - len(survivors)} caught, {len(survivors)} survive")
        for complaint in complaints([mutant.name for mutant in survivors], reasons.get(name, {})):
            print(f"  {complaint}")
            status = 1
        if options.own_tests and subject.tests:
            if not passes_own_tests(subject, None):
                sys.exit(f"{subject.tests} fails without any mutation")
            for mutant in survivors:
                if not passes_own_tests(subject, mutant):
                    print(f"  only its own tests catch: {mutant.name}", flush=True)
    return status


if __name__ == "__main__":
    with thread_pools(with_scipy=True).limit(limits=1):
        sys.exit(main())

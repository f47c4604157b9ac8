"""The margin between right answers and the limits, on the suite and on fuzzed inputs.

Usage: python tests/benchmarks/calibrate.py [INPUTS [OPERATION ...]]. Exits 1 on any false alarm.
"""

import itertools
import math
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import msgspec

from mdscheck.diagnosis.faults import FAULTS
from mdscheck.fuzzing.search import explore
from mdscheck.operations import OPERATIONS
from mdscheck.support.threads import thread_pools
from right import serving
from support import Inline, failures, suite

BATCH = 500
SHARES = ["classical"] * 12 + list(OPERATIONS)
"""Batches go round this list, so that most inputs are for the operation that most libraries serve."""


def rounding_ratios(checks):
    return [(c.limit, c.ratio) for c in checks if c.level == "MUST" and c.ratio is not None and c.limit > 1]


def judge_right(case, worst, alarms):
    for name, session in serving(case.operation).items():
        checks = session.checks(case)
        entry = {key: value for key, value in msgspec.structs.asdict(case.entry).items() if value}
        alarms += [(name, requirement, entry) for requirement in failures(checks)]
        for limit, ratio in rounding_ratios(checks):
            key = case.operation, limit
            worst[key] = max(worst.get(key, (0,)), (ratio, name))


def fuzzed(seed, operation):
    worst, alarms = {}, []
    with thread_pools(with_scipy=True).limit(limits=1):
        tried, _ = explore([operation], lambda case: judge_right(case, worst, alarms), seed=seed, examples=BATCH)
    return operation, tried, worst, alarms


def on_suite(operations):
    worst, alarms = {}, []
    with thread_pools(with_scipy=True).limit(limits=1):
        for case in suite():
            if case.operation in operations:
                judge_right(case, worst, alarms)
    return worst, alarms


def exposure(fault):
    """The largest ratio that a fault reaches on the small cases; None if it shows in other ways."""
    session = Inline(fault.model, fault.operation, {"largest_n": 20, **fault.conventions})
    checks = [c for case in suite(fault.operation) for c in session.checks(case) if c.status == "fail"]
    return max((ratio for _, ratio in rounding_ratios(checks)), default=None)


def main(inputs, shares):
    tried, fuzz_worst = Counter(), defaultdict(lambda: (0, ""))
    with ProcessPoolExecutor() as pool:
        first = pool.submit(on_suite, shares)
        batches = pool.map(fuzzed, range(math.ceil(inputs / BATCH)), itertools.cycle(shares))
        suite_worst, alarms = first.result()
        for operation, count, worst, found in batches:
            tried[operation] += count
            alarms += found
            for key, value in worst.items():
                fuzz_worst[key] = max(fuzz_worst[key], value)
    print("| Operation | Limit | Worst right answer, suite | Fuzzed inputs | Worst right answer, fuzzed |")
    print("|---|--:|---|--:|---|")
    for (operation, limit), (ratio, name) in sorted(suite_worst.items()):
        fuzz = "{:g} ({})".format(*fuzz_worst[operation, limit]) if (operation, limit) in fuzz_worst else "–"
        print(f"| {operation} | {limit:g} | {ratio:g} ({name}) | {tried[operation]:,} | {fuzz} |")
    with thread_pools(with_scipy=True).limit(limits=1):
        ratios = sorted(
            (ratio, fault.id) for fault in FAULTS if fault.operation in shares and (ratio := exposure(fault))
        )
    print(f"\nThe subtlest faults, by their largest ratio on cases with n ≤ 20: {ratios[:3]}")
    used = {name for operation in shares for name in serving(operation)}
    print(f"{tried.total():,} fuzzed inputs, {len(used)} right implementations, {len(alarms)} false alarms")
    for alarm in alarms[:30]:
        print(*alarm)
    return 1 if alarms else 0


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000, sys.argv[2:] or SHARES))

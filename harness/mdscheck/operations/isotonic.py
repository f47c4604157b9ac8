"""``isotonic(x, y)``: the nondecreasing least-squares fit, judged against exact fractions."""

import math
from functools import cached_property

import numpy as np

from mdscheck.cases import inputs
from mdscheck.cases.case import Case
from mdscheck.operations.problem import SHOULD_LIMIT, Problem, Quantities, failed, shifted
from mdscheck.protocol.messages import Answer, Args
from mdscheck.report import Check
from mdsref import bounds
from mdsref.isotonic import isotonic
from mdsref.numbers import Array


class Isotonic(Problem):
    operation = "isotonic"
    keys = frozenset({"x", "y", "family", "offset"})
    outputs = ("fit",)
    scalable = ("y", "x")

    @classmethod
    def arguments(cls, case: Case, exact: bool = False) -> Args:
        """A family's first two columns are x and y. Without x, y is taken in order."""
        if case.entry.family:
            columns = inputs.plain_points(case).T
            if len(columns) < 2:
                raise case.error("family", "isotonic needs two columns")
            x, y = columns[:2]
        else:
            y = case.array("y", exact)
            x = np.arange(len(y)).astype(y.dtype) if case.entry.x is None else case.array("x", exact)
            y = y + inputs.number(case, "offset", y) if case.entry.offset else y
        return {"x": inputs.finished(case, x), "y": inputs.finished(case, y)}

    def find_defect(self) -> str | None:
        x, y = self.args["x"], self.main
        if x.shape != y.shape or not len(y):
            return f"{len(x)} values of x and {len(y)} of y"
        return None if np.isfinite(x).all() and np.isfinite(y).all() else "an entry that is not finite"

    def misshapen(self, values: dict[str, Array]) -> str | None:
        fit = values["fit"]
        return (
            None
            if fit.size == self.n == max(fit.shape, default=1)
            else f"the fit has shape {fit.shape} for {self.n} values"
        )

    @cached_property
    def _fit(self) -> Array:
        return isotonic(self.args["x"], self.main, self.conventions.ties)

    def judge(self, answer: Answer) -> list[Check]:
        y, true = shifted(self.main, self.magnitude), shifted(self._fit, self.magnitude)
        given = answer.values["fit"].ravel()
        errors = abs(shifted(given, self.magnitude) - true)
        grain = math.sqrt(self.n) * self.eps

        def at(i: int) -> str:
            return f"value {i + 1} is {given[i]:.17g}, and should be {float(self._fit[i]):.17g}"

        size, worst = float(abs(y).max()), int(errors.argmax())
        checks = [
            self.bounded("optimal", errors[worst], grain * size, size, lambda: at(worst), doubt=bounds.EPS * size)
        ]
        if failed(checks):
            return checks
        # Full accuracy means that a small value is not lost beside large ones in other blocks.
        block = np.unique(true, return_inverse=True)[1]
        sizes = np.full(self.n, bounds.EPS**2 * size)
        np.maximum.at(sizes, block, abs(y))
        i = int(np.nan_to_num(errors / sizes[block]).argmax())
        local = float(sizes[block[i]])
        return [
            *checks,
            self.bounded("accuracy", errors[i], grain * local, local, lambda: at(i), limit=SHOULD_LIMIT),
        ]

    def truth(self, digits: int) -> Quantities:
        return {"fit": lambda: self._fit}

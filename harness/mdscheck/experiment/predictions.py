"""The format of the predictions file, and reading it. docs/experiment.md explains the keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from mdscheck.cases.case import AnyCase
from mdscheck.cases.expressions import evaluate
from mdscheck.cases.loader import builtin_folder
from mdscheck.experiment import quantities
from mdscheck.judging.selection import load_cases
from mdscheck.operations import OPERATIONS, requirements
from mdscheck.protocol.messages import Answer
from mdscheck.support.yamlfile import Document, Place
from mdsref.numbers import Array

VERSION = 1
FOLDER = builtin_folder() / "experiment"

CaseIds = Annotated[list[str], Meta(min_length=1)]
Exponent = Annotated[int, Meta(ge=-450, le=450)]


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Prediction(_Strict, frozen=True):
    """A claim that a quantity has a value, within a tolerance, on each of some cases."""

    claim: str
    cases: CaseIds
    quantity: str
    value: str | list[str | list[str]]
    tolerance: str


class Step(_Strict, frozen=True):
    """One step of the lesson. It holds if all its predictions do."""

    title: str
    predictions: Annotated[list[Prediction], Meta(min_length=1)]

    @property
    def cases(self) -> list[str]:
        """The ids that its predictions use, each once."""
        return list(dict.fromkeys(case for prediction in self.predictions for case in prediction.cases))


class Collapse(_Strict, frozen=True):
    """A map has collapsed when its mean distance error, in units of the scale, is above ``error``."""

    claim: str
    case: str
    error: str
    between: tuple[str, str]
    value: str
    tolerance: str


class Span(_Strict, frozen=True):
    """Exponents from ``first`` to ``last``, inclusive."""

    first: Exponent
    last: Exponent
    step: Annotated[int, Meta(ge=1)] = 1


class Sweep(_Strict, frozen=True):
    """Cases by their titles, and the powers of two to scale them by."""

    shapes: dict[str, str]
    exponents: list[Span]

    @property
    def shifts(self) -> list[int]:
        """All the exponents, ascending."""
        return sorted({e for span in self.exponents for e in range(span.first, span.last + 1, span.step)})


class Shortcoming(_Strict, frozen=True):
    """A SHOULD that some cases are said to fail."""

    title: str
    requirement: str
    cases: CaseIds


class Predictions(_Strict, frozen=True):
    """A whole predictions file."""

    version: Literal[1]
    source: str
    steps: list[Step]
    collapse: Collapse
    sweep: Sweep
    shortcomings: list[Shortcoming] = []


def numbers(texts: Any) -> Array:
    """An expression, or nested lists of them, as doubles."""
    if isinstance(texts, str):
        return np.array(float(evaluate(texts)))
    return np.array([numbers(text) for text in texts])


def read(path: Path) -> tuple[Predictions, dict[str, AnyCase]]:
    """The predictions, checked so that a faulty one is never taken for a refuted one, and the cases by id."""
    document = Document.read(path)
    predictions = document.convert(Predictions, VERSION)
    cases = {case.id: case for case in load_cases()}
    for place, cause in _Audit(document, cases).faults(predictions):
        raise document.error(place, cause)
    return predictions, cases


@dataclass(frozen=True)
class _Audit:
    document: Document
    cases: dict[str, AnyCase]

    def faults(self, predictions: Predictions) -> Iterator[tuple[Place, str]]:
        for i, step in enumerate(predictions.steps):
            for j, prediction in enumerate(step.predictions):
                yield from self._prediction(prediction, ("steps", i, "predictions", j))
        collapse = predictions.collapse
        for key in ("error", "value", "tolerance"):
            self._numbers(getattr(collapse, key), ("collapse", key))
        low, high = self._numbers(collapse.between, ("collapse", "between"))
        if not 1e-100 < low < high < 1e100:
            yield ("collapse", "between"), "expected two scales from 1e-100 to 1e100, the smaller first"
        scaled: dict[Place, str] = {("sweep", "shapes", k): id for k, id in predictions.sweep.shapes.items()}
        for place, id in (scaled | {("collapse", "case"): collapse.case}).items():
            case = self._case(id, place)
            if case.operation not in quantities.QUANTITIES or case.entry.invalid:
                yield place, f"{id} is not a valid case of {' or '.join(quantities.QUANTITIES)}"
        for i, shortcoming in enumerate(predictions.shortcomings):
            for id in shortcoming.cases:
                self._case(id, ("shortcomings", i, "cases"))
            if shortcoming.requirement not in requirements():
                yield ("shortcomings", i, "requirement"), f"unknown requirement {shortcoming.requirement!r}"

    def _prediction(self, prediction: Prediction, place: Place) -> Iterator[tuple[Place, str]]:
        value = self._numbers(prediction.value, (*place, "value"))
        if self._numbers(prediction.tolerance, (*place, "tolerance")) < 0:
            yield (*place, "tolerance"), "a tolerance cannot be negative"
        for id in prediction.cases:
            case = self._case(id, (*place, "cases"))
            if prediction.quantity not in (known := quantities.names(case.operation)):
                yield (*place, "quantity"), f"the quantities of {id} are: {', '.join(known) or 'none'}"
            problem = OPERATIONS[case.operation].problem_of(case)
            if problem.defect and (prediction.quantity != "coordinates" or problem.args["k"] < 1):
                yield (*place, "quantity"), f"{id} is invalid: only coordinates, with k ≥ 1, can be predicted"
            blank = Answer({"Y": np.zeros((problem.n, 0)), "eigenvalues": np.zeros(problem.n)})
            shape = quantities.measure(prediction.quantity, problem, blank, 1).shape
            if value.shape != shape:
                yield (*place, "value"), f"the value has shape {value.shape}, and {id} needs {shape}"

    def _case(self, id: str, place: Place) -> AnyCase:
        if id not in self.cases:
            raise self.document.error(place, f"no built-in case has the id {id!r}")
        return self.cases[id]

    def _numbers(self, texts: Any, place: Place) -> Array:
        try:
            value = numbers(texts)
        except (ValueError, OverflowError) as error:
            raise self.document.error(place, f"{place[-1]}: {error}") from None
        if not np.isfinite(value).all():
            raise self.document.error(place, f"{place[-1]} must be finite")
        return value

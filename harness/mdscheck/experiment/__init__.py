"""The IX experiment: a lesson's predictions, tried on a target and kept apart from conformance."""

from mdscheck.experiment.conduct import run
from mdscheck.experiment.outcome import Experiment

__all__ = ["Experiment", "run"]

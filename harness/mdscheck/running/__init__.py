"""Whole runs: the runner, baselines, and the Python interface."""

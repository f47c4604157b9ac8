"""Right stress methods and isotonic regression."""

import math

import numpy as np
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import pdist, squareform

from mdscheck.adapters import exemplary
from support import Inline


def ordinal_goal(delta, d):
    _, group, counts = np.unique(delta, return_inverse=True, return_counts=True)
    return isotonic_regression(np.bincount(group, d) / counts, weights=counts).x[group]


def objective(flat, delta, k, ordinal):
    """Squared relative stress, and its gradient."""
    Y = flat.reshape(-1, k)
    d = pdist(Y)
    goal = ordinal_goal(delta, d) if ordinal else delta
    total = d @ d if ordinal else delta @ delta
    value = (d - goal) @ (d - goal) / total
    slope = squareform(2 * (d - goal - ordinal * value * d) / total / np.where(d > 0, d, np.inf))
    return value, (slope.sum(axis=1)[:, None] * Y - slope @ Y).ravel()


def lbfgs(flat, steps, *args):
    options = {"maxiter": steps, "ftol": 1e-13, "gtol": 1e-10}
    return minimize(objective, flat, args, "L-BFGS-B", jac=True, options=options).x


def gradient_descent(flat, steps, *args):
    length, (value, gradient) = 1.0, objective(flat, *args)
    for _ in range(steps):
        while length > 1e-9:
            trial = objective(flat - length * gradient, *args)
            if trial[0] <= value - 0.3 * length * gradient @ gradient:
                flat, (value, gradient), length = flat - length * gradient, trial, 1.5 * length
                break
            length /= 2
        if value < 1e-20:
            break
    return flat


def loose_smacof(flat, steps, delta, k, ordinal):
    """Stops as soon as a step gains less than 1e-4 of Σδ²."""
    value, gradient = objective(flat, delta, k, ordinal)
    for _ in range(steps):
        flat = flat - gradient * (delta @ delta) / (2 * len(flat) / k)
        before, (value, gradient) = value, objective(flat, delta, k, ordinal)
        if before - value < 1e-4:
            break
    return flat


def minimising(optimise, *, ordinal):
    def function(D, k, init, max_iter):
        D = np.asarray(D, dtype=float)
        start, unit = exemplary.classical(D, k)["Y"] if init is None else init, D.max()
        delta = squareform(D / unit, checks=False)
        flat = optimise((start / unit).ravel(), max_iter, delta, k, ordinal)
        value = objective(flat, delta, k, ordinal)[0]
        return flat.reshape(-1, k) * unit, math.sqrt(value) if ordinal else value * (delta @ delta) * unit**2

    return function


RIGHT = {
    "metric-lbfgs": Inline(minimising(lbfgs, ordinal=False), "metric"),
    "metric-gradient-descent": Inline(minimising(gradient_descent, ordinal=False), "metric"),
    "metric-loose-smacof": Inline(minimising(loose_smacof, ordinal=False), "metric"),
    "nonmetric-lbfgs": Inline(minimising(lbfgs, ordinal=True), "nonmetric"),
    "nonmetric-gradient-descent": Inline(minimising(gradient_descent, ordinal=True), "nonmetric"),
    "isotonic-scipy": Inline(ordinal_goal, "isotonic"),
}

"""Large tables of the kinds that studies have, made from seeded models."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

_ROWS = 1000


def _in_blocks(n, rows_of):
    """A table from its blocks of rows, which must be symmetric to the last bit."""
    D = np.empty((n, n))
    for start in range(0, n, _ROWS):
        rows = slice(start, start + _ROWS)
        D[rows] = rows_of(rows)
    np.fill_diagonal(D, 0)
    return D


def _counts(n, rng, *, taxa, clusters, gradients, scatter):
    """Communities in clusters of unequal size, along gradients that each taxon has its best place on."""
    cluster = rng.choice(clusters, n, p=rng.dirichlet(np.full(clusters, 2.0)))
    logs = rng.normal(0, 1.2, taxa) + rng.normal(0, 1.2, (clusters, taxa))[cluster]
    for strength in 6 / np.arange(1, gradients + 1):
        logs -= strength * (rng.random((n, 1)) - rng.random(taxa)) ** 2
    shares = np.exp(logs + rng.normal(0, scatter, logs.shape))
    return rng.poisson(2 * taxa * shares / shares.sum(axis=1, keepdims=True))


def _levels(counts):
    """Zeros and ones whose inner products are the sums of the smaller counts, exactly."""
    levels = np.hstack([counts > level for level in range(counts.max())])
    return levels[:, levels.any(axis=0)].astype(np.float32)


def bray_curtis(n, seed=0, **model):
    model = {"taxa": 300, "clusters": 6, "gradients": 3, "scatter": 0.8} | model
    counts = np.sqrt(_counts(n, np.random.default_rng(seed), **model)).round().astype(int).clip(max=8)
    X, sums = _levels(counts), counts.sum(axis=1).astype(float)
    return _in_blocks(n, lambda rows: 1 - 2 * (X[rows] @ X.T) / (sums[rows, None] + sums))


def jaccard(n, seed=0, **model):
    model = {"taxa": 1500, "clusters": 12, "gradients": 2, "scatter": 1.5} | model
    X = _levels(_counts(n, np.random.default_rng(seed), **model).clip(max=1))
    return _unshared(X, np.ones(X.shape[1], dtype=np.float32))


def _unshared(X, lengths):
    """Of the columns that either of two rows has, the share that only one has. Whole lengths keep the sums exact."""
    sums = (X @ lengths).astype(float)

    def rows_of(rows):
        shared = X[rows] * lengths @ X.T
        return 1 - shared / (sums[rows, None] + sums - shared)

    return _in_blocks(len(X), rows_of)


def _on_a_tree(counts, rng):
    """The counts below each branch of a random tree, and the lengths of the branches."""
    tops, branches = list(counts.T), []
    while len(tops) > 1:
        joined = [tops.pop(rng.integers(len(tops))) for _ in range(2)]
        branches += joined
        tops.append(sum(joined))
    return np.column_stack(branches), np.ceil(rng.exponential(20, len(branches)))


def unweighted_unifrac(n, seed=21):
    rng = np.random.default_rng(seed)
    below, lengths = _on_a_tree(_counts(n, rng, taxa=1000, clusters=5, gradients=3, scatter=1.0), rng)
    return _unshared((below > 0).astype(np.float32), lengths.astype(np.float32))


def weighted_unifrac(n, seed=22):
    rng = np.random.default_rng(seed)
    counts = _counts(n, rng, taxa=150, clusters=8, gradients=2, scatter=0.7)
    below, lengths = _on_a_tree(counts, rng)
    return squareform(pdist(below / counts.sum(axis=1, keepdims=True) * lengths, "cityblock"))


def aitchison(n, seed=23):
    logs = np.log1p(_counts(n, np.random.default_rng(seed), taxa=250, clusters=4, gradients=3, scatter=1.0))
    return squareform(pdist(logs - logs.mean(axis=1, keepdims=True)))


def genotypes(n, seed=0, *, markers=2000, populations=5):
    """One minus identity by state, in populations that have drifted apart and mixed."""
    rng = np.random.default_rng(seed)
    frequencies = (rng.uniform(0.1, 0.9, markers) + rng.normal(0, 0.12, (populations, markers))).clip(0.01, 0.99)
    counts = rng.binomial(2, rng.dirichlet(np.full(populations, 0.2), n) @ frequencies)
    X, sums = _levels(counts), counts.sum(axis=1).astype(float)
    return _in_blocks(n, lambda rows: (sums[rows, None] + sums - 2 * (X[rows] @ X.T)) / (2 * markers))


def noise(n, seed=0):
    """A flat spectrum, with no gap between its leading eigenvalues."""
    upper = np.triu(1 + np.random.default_rng(seed).random((n, n)), 1)
    return upper + upper.T

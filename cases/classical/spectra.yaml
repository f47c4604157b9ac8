# Tables built to have chosen eigenvalues, with random eigenvectors.
version: 1
cases:
  - id: spectra/tie-inside
    shows: A tie among the kept eigenvalues leaves a rotation free. At k = 1 and 2 it crosses the cut.
    family: spectrum
    spectrum: [4, 4, 4, 1]
    sweep: {n: [5, 6, 9, 16, 33], k: 1..5}

  - id: spectra/tie-across
    shows: Any subspace of a tie that crosses the cut is right.
    family: spectrum
    spectrum: [9, 3, 3, 3, 3, 1]
    sweep: {n: [7, 12, 25], k: 1..6}

  - id: spectra/near-tie-across
    shows: A gap at the cut that shrinks to rounding.
    family: spectrum
    spectrum: [3, 1 + 10^-gap, 1, 1/4]
    sweep: {n: [5, 10, 20], gap: 2..14, k: [2, 3]}

  - id: spectra/near-tie-on-top
    shows: Power iteration cannot separate the leading pair.
    family: spectrum
    spectrum: [1 + 10^-gap, 1, 1/2]
    sweep: {n: [6, 15], gap: 2..14, k: [1, 2]}

  - id: spectra/nested-clusters
    shows: Clusters inside clusters.
    family: spectrum
    spectrum: [1 + 1e-3, 1 + 1e-6, 1 + 1e-6 + 1e-10, 1 + 1e-9, 1 + 1e-12, 1]
    sweep: {n: [7, 14], k: 1..6}

  - id: spectra/thin
    shows: A second axis that thins down to rounding. Dropping it needs a declared cut-off.
    family: spectrum
    spectrum: [1, 10^-depth]
    sweep: {n: [3, 8, 20], depth: 1..18}

  - id: spectra/graded
    shows: Each axis is a fixed factor shorter than the last.
    family: spectrum
    spectrum: [1, step^-1, step^-2, step^-3, step^-4, step^-5]
    n: 12
    sweep: {step: [2, 10, 100, 1000, 10000], k: 1..7}

  - id: spectra/thin-and-large
    shows: Large units lift a thin axis over any absolute cut-off, so that only a relative one drops it.
    family: spectrum
    spectrum: [1, 1/2, 10^-depth]
    n: 9
    k: 3
    scale: 2^30
    sweep: {depth: 4..13}

  - id: spectra/dominant-negative
    shows: The eigenvalue of largest magnitude is negative, and the positive ones are distinct.
    family: bipartite
    noise: 1/10
    sweep: {n: [8, 11, 16, 30], seed: 1..2, k: [1, 2, 3, 5]}

  - id: spectra/small-negative
    shows: A negative eigenvalue from large down to rounding, where the fourth axis would be.
    family: spectrum
    spectrum: [3, 2, 1, -10^-depth]
    n: 5
    sweep: {depth: 1..15, k: [3, 4]}

  - id: spectra/balanced-signs
    shows: A positive and a negative eigenvalue of equal magnitude stall power iteration.
    family: spectrum
    spectrum: [5, 2, -2]
    rest: 1
    n: 40
    sweep: {k: 1..4}

  - id: spectra/flat
    shows: A few axes barely above a flat rest.
    family: spectrum
    spectrum: [1 + 3*10^-lift, 1 + 2*10^-lift, 1 + 10^-lift]
    rest: 1
    sweep: {n: [8, 24], lift: [1, 3, 6, 9, 12], k: [2, 4]}

  - id: spectra/every-k
    shows: Every k from 1 to n + 1 on a table with positive and negative eigenvalues.
    family: ratings
    levels: 9
    n: 12
    sweep: {seed: 1..3, k: 1..13}

  - id: spectra/full-rank
    shows: Every k on a Euclidean table of full rank.
    family: cloud
    axes: [5, 4, 3, 3, 2, 2, 1, 1, 1, 1, 1, 1]
    n: 11
    sweep: {k: 1..11}

  - id: spectra/beyond-rank
    shows: Axes past the rank of planar data are rounding noise of either sign.
    family: cloud
    axes: [2, 1]
    sweep: {n: [4, 5, 6, 7, 10, 17], seed: 1..4, k: [3, n-1]}

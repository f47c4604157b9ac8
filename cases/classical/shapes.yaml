version: 1
cases:
  - id: shapes/simplex
    shows: All n − 1 eigenvalues tie. Partial solvers lose pairs at sizes that change with the machine.
    family: simplex
    sweep: {n: 3..100, k: [2, 3]}

  - id: shapes/simplex-thirds
    shows: An inexact side makes B asymmetric in its last bits, and a general solver then skews the axes.
    family: simplex
    scale: 1/3
    k: n-1
    sweep: {n: 3..24}

  - id: shapes/near-simplex
    shows: One tight cluster that holds every eigenvalue.
    family: simplex
    noise: 10^-depth
    sweep: {n: [6, 13, 20], depth: [2, 5, 8, 11, 14, 15], k: [2, n-1]}

  - id: shapes/polygon
    shows: The two eigenvalues of a regular polygon tie.
    family: polygon
    sweep: {n: 3..40, k: [1, 2]}

  - id: shapes/cycle
    shows: Tied pairs of eigenvalues, positive and negative in turn.
    family: cycle
    sweep: {n: 3..26, k: [2, 3, n-1]}

  - id: shapes/star
    shows: One large tie and one negative eigenvalue.
    family: star
    sweep: {n: 3..18, k: [2, n-1]}

  - id: shapes/bipartite
    shows: One large tie under a dominant negative eigenvalue.
    family: bipartite
    sweep: {n: 4..20, k: [1, 3]}

  - id: shapes/tree
    shows: Path lengths in a tree, as in phylogenetics.
    family: tree
    sweep: {n: [5, 9, 14, 20, 45], seed: 1..3, k: [2, 4]}

  - id: shapes/grid
    shows: A rectangular grid under three metrics.
    family: grid
    axes: [width, 3]
    sweep: {metric: [euclidean, manhattan, chebyshev], width: 2..6, k: [2, 3]}

  - id: shapes/hypercube
    shows: Ties of high multiplicity, of both signs under hop counts.
    family: grid
    axes: [2, 2, 2, 2]
    sweep: {metric: [euclidean, manhattan], k: [1, 3, 4, 5, 15]}

  - id: shapes/petersen
    shows: A graph whose Gram matrix has just two nonzero eigenvalues, each many times.
    graph: [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0], [0, 5], [1, 6], [2, 7], [3, 8], [4, 9],
            [5, 7], [7, 9], [9, 6], [6, 8], [8, 5]]
    sweep: {k: [1, 2, 5, 6, 9]}

  - id: shapes/cloud
    shows: Generic points, at every small size. Unrolled loops and vector lanes end differently at each.
    family: cloud
    axes: [3, 2, 1]
    sweep: {n: 2..35, k: [1, 2, 3]}

  - id: shapes/duplicates
    shows: Coincident objects are valid, and each keeps its row.
    family: cloud
    axes: [2, 1]
    sweep: {n: [2, 3, 7], copies: [1, 2, 7, 12], k: [1, 2]}

  - id: shapes/duplicate-ratings
    shows: Coincident objects in a table that is not Euclidean.
    family: ratings
    levels: 5
    n: 7
    sweep: {copies: [1, 7], k: [2, 5]}

  - id: shapes/outlier
    shows: One far point makes every other axis thin.
    family: cloud
    axes: [1, 1, 1]
    outlier: 10^far
    sweep: {n: [6, 18], far: 1..9, k: [2, 3]}

  - id: shapes/far-origin
    shows: Distances between points far from the origin lie on a coarse grid.
    family: cloud
    axes: [2, 1]
    n: 10
    sweep: {offset: [1e3, 1e6, 1e9, 1e12, 1e15], k: [2, 3]}

  - id: shapes/triangle-violations
    shows: Powers of distances break the triangle inequality, and are still valid.
    family: cloud
    axes: [2, 1]
    sweep: {n: [4, 9, 19], power: [2, 3, 6], k: [1, 2, 4]}

  - id: shapes/zero-between-distinct
    shows: Two objects at distance 0 from each other, and at different distances from the rest.
    distances: [0, 2, 3, 4, 1, 2]
    sweep: {k: 1..3}

  - id: shapes/noisy-plane
    shows: Measured distances, with errors from 10% down to rounding.
    family: cloud
    axes: [2, 1]
    n: 15
    noise: 10^-depth
    sweep: {depth: 1..15, k: [2, 4]}

  - id: shapes/ecology
    shows: The dissimilarities that ecologists use, on counts of species at sites.
    family: counts
    levels: 25
    sweep: {metric: [bray-curtis, jaccard, correlation], n: [6, 12, 20, 60], seed: 1..2, k: [2, 3, 5]}

  - id: shapes/ratings
    shows: Ratings on a short scale, with many ties.
    family: ratings
    sweep: {levels: [2, 3, 7], n: [5, 8, 13, 20], seed: 1..2, k: [2, 3]}

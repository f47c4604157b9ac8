# Inputs on which a guess, a cap or a shortcut in otherwise right code shows.
version: 1
edition: 2
cases:
  - id: shortcuts/every-axis
    shows: Nothing caps the number of axes.
    family: ratings
    levels: 9
    n: 122
    k: 121
    sweep: {operation: [classical, lingoes, cailliez, weighted]}

  - {id: shortcuts/every-axis/place, shows: New objects get all of many axes., operation: place, family: returns, levels: 150, n: 124, held_out: 2, k: 110}
  - {id: shortcuts/every-axis/features, shows: Nothing caps the number of components., operation: features, family: returns, levels: 150, n: 122, k: 110}
  - {id: shortcuts/every-axis/isomap, shows: Nothing caps the axes or the neighbours., operation: isomap, family: returns, levels: 150, n: 122, k: 60, neighbours: 70}

  - &square
    id: shortcuts/points-like-a-table
    shows: Points are still points where they look like a table of distances.
    points: [[0, 3, 5, 4], [3, 0, 4, 7], [5, 4, 0, 2], [4, 7, 2, 0]]
    operation: features

  - {<<: *square, id: shortcuts/points-like-a-table/isomap, operation: isomap, neighbours: 2}
  - {id: shortcuts/one-column, shows: A single feature is centred too., operation: features, points: [[1], [2], [7]], sweep: {k: [1, 2]}}

  - id: shortcuts/one-weight-differs
    shows: Weights are not equal because most of them are.
    operation: weighted
    family: tree
    n: 6
    weights: [1, 1, 1, odd, 1, 1]
    sweep: {odd: [3, 1e-4, 1e-8, 1e-12, 1e-16]}

  - id: shortcuts/new-objects-repeat
    shows: Equal new objects each get their row.
    operation: place
    points: [[0, 0], [3, 0], [3, 4], [0, 4]]
    new: [[4, 5, 3, 1], [1, 2, 5, 4], [4, 5, 3, 1]]

  - id: shortcuts/long-edge
    shows: An edge to a remote point keeps its length.
    operation: isomap
    family: cloud
    axes: [3, 2]
    n: 16
    neighbours: 5
    sweep: {outlier: [300, 1e5]}

  - id: shortcuts/large-ties
    shows: Hundreds of tied values weigh as many as they are.
    operation: isotonic
    family: series
    levels: 3
    n: 1000
    seed: 1
    sweep: {outlier: [-3000, 3000]}

  - id: shortcuts/nearly-aligned
    shows: Maps that nearly agree still need their small turn.
    operation: procrustes
    points: [[1, 0], [0, 2], [-3, 1]]
    other: [[1, 10^-depth], [-2 * 10^-depth, 2], [-3, 1]]
    sweep: {depth: [3, 6, 9]}

  - id: shortcuts/checkerboard
    shows: A matrix with zeros beside its diagonal need not be diagonal.
    operation: eigen
    matrix: [[4, 0, -2, 0, 1], [0, 3, 0, 1, 0], [-2, 0, 1, 0, 3], [0, 1, 0, -1, 0], [1, 0, 3, 0, 2]]

  - id: shortcuts/one-entry
    shows: A test for a diagonal or a banded matrix must look at every entry, of either sign.
    operation: eigen
    matrix: [[5, 0, 0, corner], [0, 3, middle, 0], [0, middle, 2, 0], [corner, 0, 0, -1]]
    sweep: {corner: [-2, 0, 2], middle: [-1, 0, 1]}

  - id: shortcuts/nearly-tridiagonal
    shows: One entry outside the band counts, and so do the signs within it.
    operation: eigen
    matrix: [[2, -1, 0, 0, far], [-1, 3, 2, near, 0], [0, 2, 1, -3, 0], [0, near, -3, 4, 1], [far, 0, 0, 1, 5]]
    sweep: {far: [0, 1], near: [0, -1]}

  - id: shortcuts/arrow
    shows: Only the last row and column are full.
    operation: eigen
    matrix: [[1, 0, 0, 0, 2], [0, 2, 0, 0, -1], [0, 0, 2, 0, 3], [0, 0, 0, 4, 0], [2, -1, 3, 0, 5]]

  - id: shortcuts/lopsided
    shows: Nothing holds a map in a frame. One object lies much further than half the largest distance from the centroid.
    points: &lopsided [[0, 0], [2, 1], [1, 3], [4, 2], [3, 5], [5, 4], [2, 6], [6, 1], [40, 9]]
    init: [[-7, -3], [-5, -2], [-6, 0], [-3, -1], [-4, 2], [-2, 1], [-5, 3], [-1, -2], [33, 6]]
    sweep: {operation: [metric, nonmetric]}

  - id: shortcuts/start-far-away
    shows: A perfect start stays perfect, wherever its origin is.
    points: *lopsided
    init: [[900, 0], [902, 1], [901, 3], [904, 2], [903, 5], [905, 4], [902, 6], [906, 1], [940, 9]]
    sweep: {operation: [metric, nonmetric]}

# The forms that a start, weights and missing pairs take in practice, for both stress methods.
version: 1
edition: 2
cases:
  - &perfect
    id: stress/thin-axis
    shows: A perfect map keeps an axis that is much shorter than the others.
    family: cloud
    axes: [1, 1, 1/16]
    n: 16
    k: 3
    best: points
    init: best
    sweep: {operation: &both [metric, nonmetric]}

  - &plane
    <<: *perfect
    id: stress/gaps/one-object
    shows: Most pairs of one object are missing.
    axes: [3, 2]
    k: 2
    missing: [[0, 1], [0, 2], [0, 3], [0, 4], [0, 5], [0, 6], [0, 7], [0, 8], [0, 9], [0, 10], [0, 11]]

  - {<<: *plane, id: stress/gaps/most, shows: Most pairs are missing., n: 30, missing: 2/3}
  - {<<: *plane, id: stress/gaps/start-is-used, shows: A start counts where pairs are missing too., missing: 1/3, max_iter: 1, relation: restarted}
  - {<<: *plane, id: stress/weights/start-is-used, shows: A start counts under weights too., missing: null, noise: 1/50, weights: random, max_iter: 1, relation: restarted}

  - &graph
    id: stress/weights/inverse-square
    shows: The weights of graph drawing span orders of magnitude, and their size depends on the units.
    family: cloud
    axes: [3, 2]
    n: 14
    best: points
    init: best
    jitter: 0.7
    weights: inverse-square
    sweep: {operation: *both, scale: [1e-6, 1, 1e4, 1e7]}

  - {<<: *graph, id: stress/weights/remote-object, shows: One object is held only by very small weights., jitter: null, sweep: {operation: *both, outlier: [300, 3e4]}}

  - id: stress/start-units
    shows: A start is often in other units than the table.
    family: cloud
    axes: [3, 2]
    n: 14
    init: random
    relation: restarted
    sweep: {operation: *both, init_scale: [1e-4, 1e4]}

  - &whole
    id: stress/storage/types
    shows: A table and a start of whole numbers.
    points: [[0, 0], [8, 1], [2, 6], [12, 6], [5, 15], [15, 4], [9, 18], [20, 13]]
    grain: 1
    init: [[1, -2], [6, 2], [4, 8], [11, 4], [7, 14], [13, 6], [10, 19], [19, 15]]
    max_iter: 2
    relation: recast
    sweep: {operation: *both, dtype: [int8, int64]}

  - {<<: *whole, id: stress/storage/layouts, shows: Arrays by column or with gaps in memory., sweep: {operation: *both, layout: [fortran, strided, readonly]}}

  - id: stress/twelve-axes
    shows: The library's own start uses all of twelve axes.
    family: cloud
    axes: [2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1]
    n: 30
    k: 12
    best: points
    sweep: {operation: *both}

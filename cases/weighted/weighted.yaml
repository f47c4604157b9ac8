# The weights are divided by their sum. A case without them gets random ones.
version: 1
edition: 2
cases:
  - &line
    id: weighted/line
    shows: The origin is the weighted mean.
    operation: weighted
    points: [[0], [1], [3]]
    weights: [1/2, 1/4, 1/4]
    k: 1
    expect: {coordinates: [[-1], [0], [2]], eigenvalues: [3/2, 0, 0]}

  - {<<: *line, id: weighted/repeated, shows: A whole-number weight acts as a repeated object., copies: 1, weights: [1, 1, 1, 1], expect: {coordinates: [[-1], [0], [2], [-1]], eigenvalues: [3/2, 0, 0, 0]}}
  - {<<: *line, id: weighted/two-points, shows: The heavier point is nearer the origin., points: [[0], [4]], weights: [3, 1], expect: {coordinates: [[-1], [3]], eigenvalues: [3, 0]}}

  - id: weighted/equal
    shows: Equal weights give the classical map, and its eigenvalues divided by n.
    operation: weighted
    graph: [[0, 1], [1, 2], [2, 3], [3, 0]]
    weights: [1, 1, 1, 1]
    sweep: {k: [2, 3]}
    expect: {eigenvalues: [1/2, 1/2, 0, -1/4], distances: [sqrt(2), 2, sqrt(2), sqrt(2), 2, sqrt(2)]}

  - &cross
    id: weighted/axes-change-places
    shows: Heavy points make the short arm of a cross the first axis.
    operation: weighted
    points: [[2, 0], [-2, 0], [0, 1], [0, -1]]
    weights: [1, 1, 9, 9]
    k: 1
    expect: {coordinates: [[0], [0], [1], [-1]], eigenvalues: [9/10, 2/5, 0, 0]}

  - {<<: *cross, id: weighted/tie, shows: The weights make a tie at the cut., weights: [1, 1, 4, 4], expect: {eigenvalues: [4/5, 4/5, 0, 0]}}

  - id: weighted/cloud
    shows: Euclidean tables, with k below, at and above the rank.
    operation: weighted
    family: cloud
    axes: [3, 2, 1]
    sweep: {n: [6, 30], k: [2, 3, 4]}

  - &rated
    id: weighted/ratings
    shows: Negative eigenvalues give no axes.
    operation: weighted
    family: ratings
    levels: 120
    n: 8
    sweep: {k: [1, 3, 7]}

  - {<<: *rated, id: weighted/uneven, shows: Weights of very different sizes., sweep: {halvings: [8, 20, 40]}}
  - {<<: *rated, id: weighted/nearly-equal, shows: Weights that are nearly equal still count., weights: [1, 1, 1, 1, 1, 1, 1, 1 + 10^-depth], sweep: {depth: [2, 5, 8]}}
  - {id: weighted/many-objects, shows: "Past the sizes at which libraries change solver, with weights that are all small.", operation: weighted, family: roads, halvings: 0, sweep: {n: [257, 501]}}
  - {id: weighted/light-outlier, shows: A distant object of little weight., operation: weighted, points: [[1000, 0], [0, 0], [3, 0], [3, 4], [0, 4]], weights: [1e-6, 1, 2, 3, 4]}
  - {id: weighted/coincident, shows: All objects coincide., operation: weighted, distances: [0, 0, 0], k: 1}
  - {<<: *rated, id: weighted/scales, shows: The answer must not depend on the units., sweep: {scale: [2^-600, 2^-400, 2^-90, 2^-20, 2^20, 2^90, 2^400, 2^600]}}
  - {<<: *rated, id: weighted/types, shows: Other types of array., sweep: {dtype: [uint8, float32]}}
  - {<<: *rated, id: weighted/layout, shows: Other memory layouts., sweep: {layout: [readonly, strided]}}
  - {<<: *rated, id: weighted/one-ulp, shows: Asymmetry in the last bit., nudge: 1, sweep: {}}
  - {<<: *rated, id: weighted/relations, shows: A second call. The weights move with their objects., sweep: {relation: [repeated, similar, relabelled]}}
  - {<<: *rated, id: weighted/rescaled, shows: A second call in other units., relation: rescaled, factor: 2^10, sweep: {}}

  - &invalid
    id: weighted/invalid/negative-weight
    shows: A negative weight has no root.
    operation: weighted
    invalid: true
    distances: [3, 4, 5]
    weights: [2, -1, 2]

  - {<<: *invalid, id: weighted/invalid/nan-weight, shows: A missing weight., weights: [1/2, nan, 1/2]}
  - {<<: *invalid, id: weighted/invalid/too-few, shows: A short list must not be recycled., weights: [1]}
  - {<<: *invalid, id: weighted/invalid/negative, shows: A negative entry., distances: [3, -4, 5], weights: [1, 2, 3]}
  - {<<: *invalid, id: weighted/invalid/k, shows: No axis is asked for., weights: [1, 2, 3], k: 0}

version: 1
edition: 2
cases:
  - id: corrections/every-axis
    shows: Far enough down, an axis for the constant vector would put the map off centre.
    family: ratings
    levels: 9
    n: 7
    sweep: {operation: &both [lingoes, cailliez], k: [1, 2, 4, 5, 6]}

  - id: corrections/graphs
    shows: The smallest eigenvalue is tied, and so are others.
    sweep: {operation: *both, family: [cycle, star, bipartite], n: [6, 11]}

  - id: corrections/ecological
    shows: Bray–Curtis dissimilarities, where the corrections are most used.
    family: counts
    levels: 12
    metric: bray-curtis
    k: 3
    sweep: {operation: *both, n: [10, 45]}

  - id: corrections/many-objects
    shows: Past the sizes at which libraries change solver, the constant still depends on every object.
    family: roads
    n: 257
    sweep: {operation: *both}

  - id: corrections/far-from-euclidean
    shows: The constant is larger than most of the table.
    family: tree
    n: 9
    power: 3
    sweep: {operation: *both}

  - id: corrections/nearly-euclidean
    shows: A small constant is still needed.
    family: cloud
    axes: [3, 2]
    n: 8
    sweep: {operation: *both, noise: [0, 1e-3, 1e-6, 1e-11]}

  - id: corrections/duplicates
    shows: Repeated objects come apart if there is a constant, and make it a multiple root if there is none.
    family: cloud
    axes: [3, 2]
    n: 6
    copies: 2
    sweep: {operation: *both, metric: [euclidean, manhattan]}

  - id: corrections/large-units
    shows: The corrected table has two zero eigenvalues, whose rounding must not be taken for a failed correction.
    family: tree
    n: 8
    scale: 1e5
    sweep: {operation: *both, seed: 1..3}

  - {id: corrections/coincident, shows: All objects coincide., distances: [0, 0, 0], k: 1, sweep: {operation: *both}}

  - &rated
    id: corrections/scales
    shows: Lingoes' constant has the units of a squared length, and Cailliez's those of a length.
    family: ratings
    levels: 120
    n: 6
    sweep: {operation: *both, scale: [2^-600, 2^-400, 2^-90, 2^-20, 2^20, 2^90, 2^400, 2^600]}

  - {<<: *rated, id: corrections/types, shows: Other types of array., sweep: {operation: *both, dtype: [uint8, float32]}}
  - {<<: *rated, id: corrections/layout, shows: The table must not be corrected in place., sweep: {operation: *both, layout: [readonly, strided]}}
  - {<<: *rated, id: corrections/one-ulp, shows: Asymmetry in the last bit., nudge: 1, sweep: {operation: *both}}
  - {<<: *rated, id: corrections/relations, shows: A second call., sweep: {operation: *both, relation: [repeated, similar, relabelled]}}
  - {<<: *rated, id: corrections/rescaled, shows: A second call in other units., relation: rescaled, factor: 2^10, sweep: {operation: *both}}

  - &invalid
    id: corrections/invalid/negative
    shows: A constant could hide a negative entry.
    invalid: true
    distances: [-1, 3, 1]
    sweep: {operation: *both}

  - {<<: *invalid, id: corrections/invalid/nan, shows: A missing pair., distances: [1, nan, 1]}
  - {<<: *invalid, id: corrections/invalid/asymmetric, shows: The triangles differ., distances: [1, 3, 1], cells: [[0, 1, 2]]}
  - {<<: *invalid, id: corrections/invalid/k, shows: No axis is asked for., distances: [1, 3, 1], k: 0}

# The new objects are `new`, or the last `held_out` of the table. `new_distances` are those on the map.
version: 1
edition: 2
cases:
  - &rectangle
    id: place/centre
    shows: The point at 5/2 from each corner is the centre.
    operation: place
    points: [[0, 0], [3, 0], [3, 4], [0, 4]]
    new: [[5/2, 5/2, 5/2, 5/2]]
    expect: {new_distances: [[5/2, 5/2, 5/2, 5/2]]}

  - {<<: *rectangle, id: place/corner, shows: An old object lands on itself. Centred on its own mean it would not., new: [[0, 3, 5, 4]], expect: {new_distances: [[0, 3, 5, 4]]}}
  - {<<: *rectangle, id: place/above, shows: An object outside the plane lands on its foot. A third axis stays empty., new: [[13/2, 13/2, 13/2, 13/2], [12, sqrt(153), 13, sqrt(160)]], sweep: {k: [2, 3]}, expect: {new_distances: [[5/2, 5/2, 5/2, 5/2], [0, 3, 5, 4]]}}

  - id: place/two-points
    shows: Two old objects have one axis, so the second eigenvalue must not be divided by.
    operation: place
    distances: [4]
    new: [[1, 3], [5, 3]]
    sweep: {k: [1, 2]}
    expect: {new_distances: [[1, 3], [4, 0]]}

  - id: place/line
    shows: Beyond the rank the eigenvalues are rounding noise of either sign.
    operation: place
    points: [[0, 0], [0.1, 0], [0.3, 0], [0.7, 0], [1.5, 0], [0.2, 1], [2, 0]]
    held_out: 2
    sweep: {k: [1, 2, 3]}
    expect: {new_distances: [[1/5, 1/10, 1/10, 1/2, 13/10], [2, 19/10, 17/10, 13/10, 1/2]]}

  - id: place/all-again
    shows: Every old object lands on itself, also where the table is not Euclidean and the cut is in a tie.
    operation: place
    family: cycle
    n: 6
    copies: 6
    held_out: 6
    sweep: {k: [1, 2, 3, 5]}

  - id: place/landmarks
    shows: Landmark MDS, with fewer, as many and more new objects than landmarks.
    operation: place
    family: cloud
    axes: [3, 2, 1]
    n: 6 + held
    held_out: held
    sweep: {held: [1, 6, 40], k: [2, 3, 4]}

  - id: place/many-landmarks
    shows: Past 200 old objects, some libraries change their solver.
    operation: place
    family: counts
    levels: 12
    metric: bray-curtis
    n: 205
    held_out: 4

  - {id: place/more-landmarks, shows: Past 500 others do., operation: place, family: roads, n: 504, held_out: 3}

  - id: place/batches
    shows: More new objects than a batch holds.
    operation: place
    family: roads
    n: 8 + held
    held_out: held
    sweep: {held: [257, 1025]}

  - <<: *rectangle
    id: place/not-a-copy
    shows: An object at or near 0 from an old one, but not like it otherwise, has a place of its own.
    new: [[gap, 4, 5, 3]]
    expect: null
    sweep: {gap: [0, 1e-9]}

  - id: place/thin
    shows: A thin axis is real, and new objects have a place on it.
    operation: place
    family: cloud
    axes: [1, 10^-depth]
    n: 10
    held_out: 3
    sweep: {depth: [1, 2, 4, 7]}

  - {<<: *rectangle, id: place/far, shows: An object far outside the map., points: [[0, 0], [3, 0], [3, 4], [0, 4], [far, far/2]], new: null, expect: null, sweep: {far: [100, 1e5], k: [2, 3]}}
  - {id: place/coincident, shows: All old objects coincide., operation: place, distances: [0, 0, 0], new: [[1, 1, 1]], k: 1}

  - &rated
    id: place/ratings
    shows: An axis with a negative eigenvalue stays empty.
    operation: place
    family: ratings
    levels: 120
    n: 11
    held_out: 3
    sweep: {k: [1, 3, 7]}

  - {<<: *rated, id: place/scales, shows: The answer must not depend on the units., sweep: {scale: [2^-600, 2^-400, 2^-90, 2^-30, 2^30, 2^90, 2^400, 2^600]}}
  - {<<: *rated, id: place/types, shows: Other types of array., sweep: {dtype: [uint8, float32]}}
  - {<<: *rated, id: place/layout, shows: Other memory layouts., sweep: {layout: [fortran, readonly, strided]}}
  - {<<: *rated, id: place/one-ulp, shows: Asymmetry in the last bit., nudge: 1, sweep: {}}
  - {<<: *rated, id: place/relations, shows: A second call. The columns of new move with the old objects., sweep: {relation: [repeated, similar, relabelled]}}
  - {<<: *rated, id: place/rescaled, shows: A second call in other units., relation: rescaled, factor: 2^10, sweep: {}}

  - &invalid
    id: place/invalid/negative
    shows: Squaring hides a negative entry.
    operation: place
    invalid: true
    distances: [3, 4, 5]
    new: [[1, -2, 3]]

  - {<<: *invalid, id: place/invalid/nan, shows: A missing entry., new: [[1, nan, 3]]}
  - {<<: *invalid, id: place/invalid/transposed, shows: A column must not be broadcast., new: [[1], [2], [3]]}
  - {<<: *invalid, id: place/invalid/k, shows: No axis is asked for., new: [[1, 2, 3]], k: 0}

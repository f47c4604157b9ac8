# With both `init` and `best`, a case claims that the start lies near the best map.
version: 1
cases:
  - id: metric/doubled-rectangle
    shows: One Guttman step takes the stress from 100 to 0, so a stale stress shows.
    source: &reports Public bug reports on MDS libraries
    operation: metric
    points: &rectangle [[0, 0], [3, 0], [3, 4], [0, 4]]
    init: [[0, 0], [6, 0], [6, 8], [0, 8]]
    max_iter: 1
    expect:
      start_stress: 100
      guttman_step: [[-3/2, -2], [3/2, -2], [3/2, 2], [-3/2, 2]]

  - &near
    id: metric/near-perfect
    shows: From near a perfect map, the method gets near it.
    source: *reports
    operation: metric
    points: &p8 [[0, 0], [8, 1], [2, 6], [12, 6], [5, 15], [15, 4], [9, 18], [20, 13]]
    init: &j8 [[1, -2], [6, 2], [4, 8], [11, 4], [7, 14], [13, 6], [10, 19], [19, 15]]
    best: points

  - {<<: *near, id: metric/first-steps, shows: The reported stress after few steps., best: null, sweep: {max_iter: [1, 2, 3, 7]}}
  - {<<: *near, id: metric/never-rises, shows: The stress after each of 20 steps., best: null, max_iter: 20, relation: steps}
  - {<<: *near, id: metric/relabelled, shows: Row order must not matter., best: null, max_iter: 2, relation: relabelled}
  - {<<: *near, id: metric/repeated, shows: A second call gives the same map., best: null, max_iter: 5, relation: repeated}
  - {<<: *near, id: metric/similar, shows: A second call with a slightly different table., best: null, max_iter: 3, relation: similar}

  - <<: *near
    id: metric/rescaled
    shows: Neither the step nor the stopping rule may depend on the units.
    best: null
    max_iter: 5
    relation: rescaled
    sweep: {factor: [2^-90, 2^-40, 2^-20, 2^-10, 2^10, 2^40, 2^90]}

  - <<: *near
    id: metric/scales
    shows: The method converges in every unit.
    sweep: {scale: [2^-600, 2^-300, 1e-12, 2^-20, 2^10, 1e12, 1e85, 2^600]}

  - <<: *near
    id: metric/perfect
    shows: A perfect start stays perfect, and its stress is 0 and not 0/0.
    init: best
    sweep: {max_iter: [1, 2, 300]}
    expect: {start_stress: 0}

  - id: metric/near-ties
    shows: Dissimilarities one ulp apart.
    source: *reports
    operation: metric
    distances: [1, 1 + 2^-52, 1/2]
    init: [[0, 0], [1, 0], [0, 2]]

  - id: metric/three-axes
    shows: k is passed on when the library makes its own start.
    source: *reports
    operation: metric
    points: [[0, 0, 0], [4, 0, 0], [0, 3, 0], [0, 0, 2], [1, 2, 3]]
    k: 3
    best: points

  - id: metric/one-axis
    shows: A map on a line.
    operation: metric
    points: [[0], [1], [4], [9], [11]]
    k: 1
    best: points
    init: [[1/2], [3/2], [3], [9], [12]]

  - id: metric/near-clouds
    shows: Convergence in two and three dimensions.
    operation: metric
    family: cloud
    axes: [3, 2, 2]
    k: 3
    best: points
    init: best
    jitter: 0.5
    sweep: {n: [6, 12, 25, 60], seed: 1..2}

  - id: metric/random-start
    shows: From any start the stress does not end higher, and is reported truly.
    operation: metric
    family: ratings
    levels: 9
    init: random
    sweep: {n: [3, 7, 14], max_iter: [1, 4, 40]}

  - id: metric/random-start-relations
    shows: The relations between calls, on a table with ties that no map fits.
    operation: metric
    family: ratings
    levels: 5
    n: 9
    init: random
    max_iter: 4
    sweep: {relation: [relabelled, steps]}

  - &cloud
    id: metric/at-minimum/cloud
    shows: A method with another objective leaves the minimum of this one.
    operation: metric
    family: cloud
    axes: [3, 2, 1.5, 1]
    n: 10
    seed: 1
    init: best
    best: [[-2.8245, 1.6884], [-4.9976, -3.465], [3.3632, -0.1923], [-4.5091, -0.2766], [-0.4404, 0.3707],
           [-1.5437, 2.2129], [5.3219, 4.0069], [0.8952, -2.6586], [3.0312, -4.0962], [1.7037, 2.4099]]

  - &tree
    id: metric/at-minimum/tree
    shows: The same on a table that is not Euclidean.
    operation: metric
    family: tree
    n: 10
    seed: 3
    init: best
    best: [[-0.1997, -0.0852], [-0.5048, -1.0982], [-0.3202, -1.5509], [-0.0974, 0.5889], [-1.5006, -1.3996],
           [0.0191, -2.7927], [-0.9561, 1.2489], [0.6321, 1.1598], [1.044, 1.5323], [1.8836, 2.3967]]

  - {<<: *cloud, id: metric/near-minimum/cloud, shows: A minimum above zero is approached too., jitter: 0.5}
  - {<<: *tree, id: metric/near-minimum/tree, shows: A minimum above zero is approached too., jitter: 0.2}
  - {<<: *cloud, id: metric/own-start/cloud, shows: How close the target's own start gets., init: null}
  - {<<: *tree, id: metric/own-start/tree, shows: How close the target's own start gets., init: null}
  - {<<: *near, id: metric/own-start/planar, shows: A table that has a perfect map., init: null}
  - {<<: *near, id: metric/own-start/repeated, shows: The target's own start is seeded., init: null, best: null, max_iter: 3, relation: repeated}

  - <<: *cloud
    id: metric/at-minimum/zero
    shows: A dissimilarity of 0 between distinct objects is fitted, and not taken for missing.
    cells: [[0, 7, 0], [7, 0, 0]]
    best: [[-1.6029, -0.0448], [-6.1278, -1.0032], [3.1494, -1.4113], [-4.2538, 1.6377], [0.0403, 1.1177],
           [-1.0561, 2.8774], [6.5007, 1.6019], [-0.5039, -1.9511], [1.396, -4.8922], [2.4583, 2.0679]]

  - id: metric/duplicates
    shows: Coincident objects, at distance 0.
    operation: metric
    points: *rectangle
    copies: 2
    init: random
    max_iter: 30

  - id: metric/coincident-start
    shows: Two points of the start coincide, where the step would divide by 0.
    operation: metric
    points: *rectangle
    init: [[0, 0], [0, 0], [3, 4], [0, 4]]
    max_iter: 30

  - id: metric/zero-weight
    shows: A wrong diagonal of weight 0 does not count.
    source: *reports
    operation: metric
    distances: &spoiled [3, 9, 4, 4, 5, 3]
    weights: [1, 0, 1, 1, 1, 1]
    init: *rectangle
    expect: {start_stress: 0}

  - id: metric/weighted
    shows: Unequal weights enter the step and the stress.
    operation: metric
    distances: *spoiled
    weights: [1, 1/4, 2, 3, 1, 1/2]
    init: [[0, 0], [2, 1], [3, 5], [-1, 4]]
    sweep: {max_iter: [1, 30]}

  - {<<: *near, id: metric/missing, shows: A missing pair does not count., missing: [[0, 7]], init: best}
  - {<<: *near, id: metric/missing-near, shows: Convergence with missing pairs., missing: [[0, 7], [2, 5]]}

  - id: metric/arrays
    shows: Other memory layouts.
    operation: metric
    points: *p8
    init: *j8
    max_iter: 1
    sweep: {layout: [fortran, strided, readonly]}

  - {id: metric/integers, shows: A table of small integers., operation: metric, points: *rectangle, scale: 20, dtype: uint8, init: random, max_iter: 1}

  - &flawed {<<: *near, id: metric/invalid/negative, shows: A negative pair., invalid: true, best: null, cells: [[0, 1, -8], [1, 0, -8]]}
  - {<<: *flawed, id: metric/invalid/asymmetric, shows: An asymmetric table., cells: [[0, 1, 12]]}
  - {<<: *flawed, id: metric/invalid/infinite, shows: An infinite pair., cells: [[0, 1, inf], [1, 0, inf]]}
  - {<<: *flawed, id: metric/invalid/start, shows: A start with too few rows., cells: null, init: *rectangle}

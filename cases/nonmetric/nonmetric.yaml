# With both `init` and `best`, a case claims that the start lies near the best map.
version: 1
cases:
  - &near
    id: nonmetric/near-perfect
    shows: From near a perfect map, the method gets near it.
    source: &reports Public bug reports on MDS libraries
    operation: nonmetric
    points: &p8 [[0, 0], [8, 1], [2, 6], [12, 6], [5, 15], [15, 4], [9, 18], [20, 13]]
    init: &j8 [[1, -2], [6, 2], [4, 8], [11, 4], [7, 14], [13, 6], [10, 19], [19, 15]]
    best: points

  - {<<: *near, id: nonmetric/only-ordinal, shows: A table that is exact only in its order is fitted., sweep: {power: [2, 3]}}
  - {<<: *near, id: nonmetric/first-steps, shows: The reported stress after few steps., best: null, sweep: {max_iter: [1, 2, 5]}}
  - {<<: *near, id: nonmetric/never-rises, shows: The stress after each of 10 steps., best: null, max_iter: 10, relation: steps}
  - {<<: *near, id: nonmetric/relabelled, shows: Row order must not matter. A perfect start would hide that., best: null, max_iter: 2, relation: relabelled}
  - {<<: *near, id: nonmetric/transformed, shows: Cubing the table should change nothing., best: null, max_iter: 3, relation: transformed}
  - {<<: *near, id: nonmetric/repeated, shows: A second call gives the same map., best: null, max_iter: 3, relation: repeated}
  - {<<: *near, id: nonmetric/perfect, shows: A perfect start stays perfect., init: best, sweep: {max_iter: [1, 300]}, expect: {start_stress: 0}}

  - <<: *near
    id: nonmetric/rescaled
    shows: Neither the step nor the stopping rule may depend on the units.
    best: null
    max_iter: 5
    relation: rescaled
    sweep: {factor: [2^-60, 2^-20, 2^-10, 2^10, 2^60]}

  - <<: *near
    id: nonmetric/scales
    shows: The method converges in every unit.
    sweep: {scale: [1e-12, 2^-10, 2^10, 1e12, 1e85]}

  - id: nonmetric/thousandfold
    shows: The pooled example in large units, where a step of fixed length barely moves.
    source: *reports
    operation: nonmetric
    distances: [1, 8, 2]
    k: 1
    init: [[0], [2], [3]]
    best: [[0], [1], [3]]
    scale: 1000

  - id: nonmetric/tiny
    shows: Five points in very small units, from the library's own start.
    source: *reports
    operation: nonmetric
    points: [[0, 0], [3, 0], [0, 4], [1, 1], [5, 7]]
    scale: 1e-12

  - id: nonmetric/near-ties
    shows: Dissimilarities one ulp apart.
    source: *reports
    operation: nonmetric
    distances: [1, 1 + 2^-52, 1/2]
    init: [[0, 0], [1, 0], [0, 2]]

  - id: nonmetric/three-axes
    shows: k is passed on when the library makes its own start.
    source: *reports
    operation: nonmetric
    points: [[0, 0, 0], [4, 0, 0], [0, 3, 0], [0, 0, 2], [1, 2, 3]]
    k: 3

  - id: nonmetric/near-clouds
    shows: Convergence on a table that is exact only in its order.
    operation: nonmetric
    family: cloud
    axes: [3, 2]
    power: 2
    best: points
    init: best
    jitter: 0.6
    sweep: {n: [10, 16, 52]}

  - id: nonmetric/near-solid
    shows: Every axis of a map in three dimensions takes part.
    operation: nonmetric
    family: cloud
    axes: [3, 2, 2]
    n: 12
    k: 3
    power: 2
    best: points
    init: best
    jitter: 0.6

  - id: nonmetric/ties
    shows: With many ties, the reported stress depends on the declared tie rule.
    operation: nonmetric
    family: ratings
    n: 9
    init: random
    sweep: {levels: [3, 7], max_iter: [1, 4, 30]}

  - id: nonmetric/ties-relabelled
    shows: Ties must not be broken by label, unless that is declared.
    operation: nonmetric
    family: ratings
    levels: 4
    n: 8
    init: random
    max_iter: 2
    relation: relabelled

  - id: nonmetric/duplicates
    shows: Coincident objects, at distance 0.
    operation: nonmetric
    points: *p8
    copies: 2
    init: random
    max_iter: 20

  - &cloud
    id: nonmetric/near-minimum
    shows: A minimum above zero is approached too.
    operation: nonmetric
    family: cloud
    axes: [3, 2, 1.5, 1]
    n: 10
    seed: 1
    init: best
    jitter: 0.5
    best: [[-1.9719, 2.3334], [2.1415, 6.2014], [0.4996, -3.2661], [-0.4721, 4.3211], [-0.4794, 0.2938],
           [-1.0624, 1.5389], [-3.5245, -5.8816], [2.4927, -0.8901], [4.4697, -2.5863], [-2.0932, -2.0645]]

  - {<<: *cloud, id: nonmetric/at-minimum/cloud, shows: A method with another objective leaves the minimum of this one., jitter: null}

  - <<: *cloud
    id: nonmetric/at-minimum/zero
    shows: A dissimilarity of 0 between distinct objects is the smallest, and not missing.
    jitter: null
    cells: [[0, 7, 0], [7, 0, 0]]
    best: [[-1.7795, 0.6582], [-6.7278, -0.1188], [3.2033, -1.2475], [-4.2872, 1.0297], [0.007, 0.5125],
           [-0.9603, 2.3731], [6.406, 1.8666], [0.0611, -1.9959], [1.6217, -4.9172], [2.4557, 1.8393]]

  - {<<: *cloud, id: nonmetric/own-start/cloud, shows: How close the target's own start gets., init: null, jitter: null}
  - {<<: *near, id: nonmetric/own-start/ordinal, shows: A table that has a perfect map., init: null, power: 2}

  - id: nonmetric/missing-diagonal
    shows: The unit square without one diagonal is already perfect.
    source: *reports
    operation: nonmetric
    points: &square [[0, 0], [1, 0], [1, 1], [0, 1]]
    missing: [[0, 2]]
    init: *square

  - {<<: *near, id: nonmetric/missing, shows: A missing pair is not pulled together., missing: [[0, 7]], init: best}
  - {<<: *near, id: nonmetric/missing-near, shows: Convergence with missing pairs., missing: [[0, 7], [2, 5]]}

  - id: nonmetric/zero-weight
    shows: A pair of weight 0 does not count, although it is out of order.
    operation: nonmetric
    distances: [3, 1, 4, 4, 5, 3]
    weights: [1, 0, 2, 1, 1, 3]
    init: [[0, 0], [3, 0], [3, 4], [0, 4]]

  - &flawed {<<: *near, id: nonmetric/invalid/asymmetric, shows: An asymmetric table., invalid: true, best: null, max_iter: 5, cells: [[0, 1, 12]]}
  - {<<: *flawed, id: nonmetric/invalid/start, shows: A start with too few rows., cells: null, init: *square}

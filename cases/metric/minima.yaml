# Where a method ends. Each `best` is the lowest of twelve minima from random starts.
version: 1
edition: 2
cases:
  - &counts
    id: metric/settles/abundances
    shows: Communities converge slowly, so a run that is cut off ends far from a minimum.
    operation: metric
    family: counts
    levels: 30
    metric: bray-curtis
    n: 40
    init: random
    relation: restarted
    sweep: {k: [2, 3]}

  - {<<: *counts, id: metric/settles/own-start, shows: The same from the library's own start., init: null, sweep: {k: [2, 5]}}

  - &cloud
    id: metric/settles/perfect
    shows: From random starts to a perfect map, where any stress that is left shows.
    operation: metric
    family: cloud
    axes: [3, 2, 1]
    k: 3
    n: 24
    init: random
    relation: restarted
    sweep: {scale: [1, 1e-5, 1e5]}

  - {<<: *cloud, id: metric/settles/every-axis, shows: The own start uses every axis., axes: [3, 3, 2, 2, 2], k: 5, init: null, best: points, sweep: {}}
  - {<<: *cloud, id: metric/settles/squared, shows: A table whose classical map is far from a minimum., k: 2, power: 3, init: null, n: null, sweep: {n: [12, 24]}}
  - {<<: *cloud, id: metric/settles/gaps, shows: A third of the pairs are missing., missing: 1/3, sweep: {}}
  - {<<: *cloud, id: metric/settles/gaps-own-start, shows: The own start copes with missing pairs., missing: 1/3, init: null, sweep: {}}
  - {<<: *cloud, id: metric/settles/long-run, shows: A large table gets all its steps., n: 160, axes: [3, 2], k: 2, relation: null, best: points, init: best, jitter: 1, sweep: {}}

  - &weighted
    id: metric/at-minimum/weighted
    shows: A method that weighs the pairs otherwise leaves this minimum.
    operation: metric
    family: ratings
    levels: 9
    n: 9
    seed: 2
    weights: random
    init: best
    best: [[3.263, 3.575], [-3.27, -3.51], [-3.771, 1.754], [-0.401, -2.457], [2.862, -1.471], [-2.016, 4.171],
           [-1.307, -1.168], [2.988, -2.996], [1.653, 2.102]]

  - <<: *weighted
    id: metric/at-minimum/weighted-gaps
    shows: Weights and missing pairs count together.
    missing: 1/6
    best: [[3.929, -4.403], [-3.867, 2.451], [0.294, 4.803], [-1.867, 0.178], [-0.709, -3.036], [3.7, 4.06],
           [-1.471, 1.012], [-2.333, -3.186], [2.324, -1.88]]

  - &ratings
    id: metric/at-minimum/ratings
    shows: A method with another objective leaves this minimum, whose stress is high.
    operation: metric
    family: ratings
    levels: 9
    n: 9
    seed: 4
    init: best
    best: [[-2.426, 1.651], [-3.502, 0.361], [-0.999, 4.446], [1.36, -1.516], [-0.724, -5.861], [4.45, 1.151],
           [2.798, 0.056], [-1.826, -1.902], [0.868, 1.615]]
    sweep: {scale: [1e-12, 1, 1e12]}

  - <<: *ratings
    id: metric/at-minimum/wide-range
    shows: The same in three dimensions, with dissimilarities of very different sizes.
    family: tree
    levels: null
    n: 10
    seed: 5
    power: 2
    k: 3
    sweep: {}
    best: [[-0.114, 0.278, -0.474], [-0.072, 0.737, -1.1], [0.033, -0.093, 0.092], [0.506, -1.646, 0.035],
           [-0.032, 0.604, 2.677], [-0.16, 1.43, 5.349], [0.966, 2.513, -3.164], [-0.386, 0.393, -0.735],
           [-2.258, 1.011, -2.285], [1.517, -5.227, -0.395]]

  - id: metric/start-is-used
    shows: One step from a minimum and one from a random start differ.
    operation: metric
    family: tree
    n: 10
    seed: 3
    init: [[-0.1997, -0.0852], [-0.5048, -1.0982], [-0.3202, -1.5509], [-0.0974, 0.5889], [-1.5006, -1.3996],
           [0.0191, -2.7927], [-0.9561, 1.2489], [0.6321, 1.1598], [1.044, 1.5323], [1.8836, 2.3967]]
    max_iter: 1
    relation: restarted

  - <<: *ratings
    id: metric/at-minimum/sammon
    shows: A method that declares Sammon's stress, and minimises another, leaves this minimum of it.
    best: null
    init: [[2.797, 1.074], [2.727, 0.118], [1.757, 3.846], [-1.553, -1.202], [-0.862, -5.908], [-3.169, 2.283],
           [-1.895, 1.221], [0.181, -1.563], [0.017, 0.131]]
    sweep: {scale: [1e-12, 1, 1e12]}

# Where a method ends. Each `best` is the lowest of twelve minima from random starts, with secondary ties.
version: 1
edition: 2
cases:
  - &counts
    id: nonmetric/settles/abundances
    shows: Communities converge slowly, so a run that is cut off ends far from a minimum.
    operation: nonmetric
    family: counts
    levels: 30
    metric: bray-curtis
    n: 30
    init: random
    relation: restarted

  - {<<: *counts, id: nonmetric/settles/own-start, shows: The same from the library's own start., init: null}

  - &cloud
    id: nonmetric/settles/perfect
    shows: From random starts to a map that is perfect in its order, where any stress that is left shows.
    operation: nonmetric
    family: cloud
    axes: [3, 2, 1]
    power: 3
    k: 3
    n: 20
    init: random
    relation: restarted

  - {<<: *cloud, id: nonmetric/settles/every-axis, shows: The own start uses every axis., axes: [3, 3, 2, 2, 2], k: 5, n: 24, init: null}
  - {<<: *cloud, id: nonmetric/settles/gaps-own-start, shows: The own start copes with missing pairs., missing: 1/4, init: null}
  - {<<: *cloud, id: nonmetric/settles/long-run, shows: A large table gets all its steps., n: 140, axes: [3, 2], k: 2, relation: null, best: points, init: best, jitter: 1}

  - id: nonmetric/settles/ties
    shows: With three levels, the minima under the two tie rules lie far apart.
    operation: nonmetric
    family: judgements
    levels: 3
    n: 14
    relation: restarted

  - &ratings
    id: nonmetric/at-minimum/ratings
    shows: A method with another objective leaves this minimum, whose stress is high.
    operation: nonmetric
    family: ratings
    levels: 1000
    n: 9
    seed: 4
    init: best
    best: [[84.8, 376.4], [320.9, 296.4], [-332.1, 329.7], [54.2, -243.7], [376.3, -404.2], [-420.7, -279.2],
           [-177.3, -192.9], [282.9, 21.6], [-189.0, 95.8]]

  - {<<: *ratings, id: nonmetric/start-is-used, shows: One step from a minimum and one from a random start differ., max_iter: 1, relation: restarted}

  - &weighted
    <<: *ratings
    id: nonmetric/at-minimum/weighted
    shows: A method that weighs the pairs otherwise leaves this minimum.
    n: 10
    seed: 2
    weights: random
    best: [[-467.1, -351.3], [335.3, 412.1], [244.9, -30.1], [6.1, 117.2], [-136.7, -185.0], [-75.4, 575.5],
           [462.1, -243.3], [206.6, -312.7], [-211.3, -48.9], [-364.5, 66.5]]

  - <<: *weighted
    id: nonmetric/at-minimum/weighted-gaps
    shows: Weights and missing pairs count together.
    missing: 1/6
    best: [[519.5, 156.5], [-399.2, 313.4], [110.0, 296.8], [-51.1, -435.7], [169.4, -261.5], [-438.8, -206.2],
           [-112.5, 331.3], [218.2, -101.9], [-246.4, -107.0], [230.9, 14.3]]

  - <<: *weighted
    id: nonmetric/at-minimum/weighted-disparities
    shows: A method that weighs its steps, and not its isotonic fit, leaves this minimum.
    n: 8
    seed: 9
    best: [[-354.9, -321.8], [235.6, 222.9], [284.2, 158.6], [-29.6, -268.1], [161.2, -266.2], [-261.2, 190.8],
           [247.0, 86.5], [-282.3, 197.3]]

  - <<: *ratings
    id: nonmetric/at-minimum/ties
    shows: A method that unties equal ratings leaves the minimum in which they share a disparity.
    family: judgements
    levels: 3
    n: 12
    seed: 2
    best: [[1.408, 1.071], [0.263, -1.09], [1.001, 1.708], [0.858, 0.045], [-0.186, -1.914], [-0.427, -1.24],
           [-0.314, 0.089], [1.412, -0.215], [-0.654, -0.771], [-1.85, 1.521], [-2.11, 0.162], [0.598, 0.634]]

  - <<: *ratings
    id: nonmetric/at-minimum/primary-ties
    shows: A method that declares primary ties, and optimises with others, leaves this minimum under them.
    levels: 3
    n: 10
    seed: 6
    best: null
    init: [[0.341, 1.587], [-2.0, 0.36], [0.397, -0.626], [-0.668, -1.454], [1.285, -0.442], [-1.333, -0.233],
           [-0.21, 1.183], [1.406, -0.025], [1.031, -0.699], [-0.247, 0.349]]

  - <<: *ratings
    id: nonmetric/at-minimum/stress-2
    shows: A method that declares stress-2, and minimises stress-1, leaves this minimum of stress-2.
    seed: 5
    best: null
    init: [[-246.5, -238.1], [44.3, 428.0], [66.8, -239.0], [-45.7, -252.0], [-178.6, -224.9], [83.0, 392.8],
           [512.0, 107.4], [166.4, -246.3], [-401.8, 272.0]]

  - id: nonmetric/heavy-tail
    shows: The order of the small values counts, although the largest are a billion times larger.
    operation: nonmetric
    family: cloud
    axes: [3, 2]
    n: 16
    power: 9
    best: points
    init: best

# Inputs on which a one-token slip in otherwise right code shows. 'make mutants' finds such slips.
version: 1
edition: 2
cases:
  - id: slips/single-one-ulp
    shows: Asymmetry in the last bit of a single-precision table.
    points: &five [[0, 0], [3, 0], [3, 4], [0, 4], [1, 1]]
    dtype: float32
    nudge: 1

  - id: slips/no-positive-coordinate
    shows: The size of the input is not its largest value.
    points: [[0, 0], [-1, -2], [-4, -1], [-8, -5], [-3, -11]]
    operation: isomap
    neighbours: 3
    sweep: {scale: [2^-600, 2^600]}

  - id: slips/zero-in-gram
    shows: A table that needs a correction, and whose Gram matrix has an entry of exactly 0.
    distances: [1, 1, 1, 1, 2, 4]
    operation: cailliez

  - id: slips/place-on-noise
    shows: Rounding noise grows with the table, and an axis made of it must not magnify a new object.
    operation: place
    family: cloud
    axes: [1, thin]
    n: 251
    k: 3
    cells: [[250, 0, 9], [0, 250, 9]]
    sweep: {thin: [1, 1e-7]}

  - id: slips/flat-second-map
    shows: The map to be moved has a constant column.
    operation: procrustes
    points: [[0, 0], [3, 1], [5, 4], [9, 2]]
    other: [[0, 1], [1, 1], [2, 1], [5, 1]]

  - id: slips/own-start-units
    shows: The library's own start must suit a table in any units.
    points: &eight [[0, 0], [8, 1], [2, 6], [12, 6], [5, 15], [15, 4], [9, 18], [20, 13]]
    best: points
    sweep: {operation: &both [metric, nonmetric], scale: [2^-400, 2^400]}

  - id: slips/gap-in-tiny-units
    shows: Whatever stands in for a missing value must not set the units.
    operation: metric
    points: *eight
    best: points
    init: best
    jitter: 1
    missing: [[0, 1]]
    scale: 2^-600

  - id: slips/flat-start
    shows: A start with a constant column is valid.
    points: *five
    init: [[0, 0], [3, 0], [4, 0], [-1, 0], [1, 0]]
    max_iter: 1
    sweep: {operation: *both}

  - id: slips/start-is-one-point
    shows: A start without any spread gets a refusal or a finite map. It has a raw stress, though no stress-1.
    operation: metric
    points: *five
    init: [[1, 1], [1, 1], [1, 1], [1, 1], [1, 1]]
    max_iter: 2

  - id: slips/only-zeros-count
    shows: Where every weighted pair is at distance 0, the answer is a refusal or a finite map.
    distances: [0, 0, 5]
    weights: [1, 1, 0]
    init: [[0, 0], [1, 0], [0, 2]]
    max_iter: 2
    sweep: {operation: *both}

  - &flawed
    id: slips/invalid/negative-weight
    shows: One pair has a negative weight.
    invalid: true
    points: [[0, 0], [3, 0], [3, 4], [0, 4]]
    weights: [1, 1, -1/4, 1, 1, 1]
    max_iter: 2
    sweep: {operation: *both}

  - {<<: *flawed, id: slips/invalid/weights-shape, shows: Weights for too few objects., weights: [1, 1, 1]}
  - {<<: *flawed, id: slips/invalid/two-groups, shows: No weighted pair joins two groups., weights: [1, 0, 0, 0, 0, 2]}
  - {<<: *flawed, id: slips/invalid/nan-start, shows: A start with a missing value., weights: null, init: [[0, 0], [3, nan], [3, 4], [0, 4]]}
  - {id: slips/invalid/nan-x, shows: A missing value in x., operation: isotonic, invalid: true, x: [1, nan, 3], y: [3, 1, 2]}

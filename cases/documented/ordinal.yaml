version: 1
cases:
  - id: documented/ordinal-exact
    shows: A table that is no metric can still be fitted perfectly by its order.
    source: &lesson The GuitarAlchemist lesson on classical MDS
    operation: nonmetric
    distances: [1, 8, 2]
    k: 1
    init: [[0], [1], [3]]
    expect: {disparities: [1, 3, 2], start_stress: 0}

  - id: documented/ordinal-pooled
    shows: Two distances in the wrong order share a disparity.
    source: *lesson
    operation: nonmetric
    distances: [1, 8, 2]
    k: 1
    init: [[0], [2], [3]]
    best: [[0], [1], [3]]
    expect: {disparities: [3/2, 3, 3/2], start_stress: 1/sqrt(28)}

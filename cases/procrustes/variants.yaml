# For rotations alone, for scaling, and for what is reported. A target is held to the fit that it declares.
version: 1
edition: 2
cases:
  - id: procrustes/mirrored-triangle
    shows: Only a reflection fits. The best rotation gives up the short axis.
    operation: procrustes
    points: [[0, 0], [4, 0], [0, 1]]
    other: [[0, 0], [4, 0], [0, -1]]
    expect: {residual: 0, proper_rotation: [[1, 0], [0, 1]], proper_residual: 4}

  - id: procrustes/mirrored-tetrahedron
    shows: The same in space.
    operation: procrustes
    points: [[0, 0, 0], [4, 0, 0], [0, 2, 0], [0, 0, 1]]
    other: [[0, 0, 0], [-4, 0, 0], [0, 2, 0], [0, 0, 1]]
    expect: {residual: 0, proper_rotation: [[-1, 0, 0], [0, 1, 0], [0, 0, -1]], proper_residual: 4}

  - id: procrustes/rectangle-and-square
    shows: The least-squares scale is 7/2, and the ratio of the sizes is 5/√2.
    operation: procrustes
    points: [[0, 0], [3, 0], [3, 4], [0, 4]]
    other: [[0, 0], [1, 0], [1, 1], [0, 1]]
    expect: {fitted_scale: 7/2, fitted_shift: [-1/4, 1/4], standardised_residual: 1/50}

  - id: procrustes/similar-triangles
    shows: The shift is taken after B is turned and scaled.
    operation: procrustes
    points: [[5, 1], [5, 7], [1, 1]]
    other: [[1, 1], [4, 1], [1, 3]]
    expect: {fitted_scale: 2, fitted_shift: [7, -1], standardised_residual: 0}

  - id: procrustes/triangle-in-space
    shows: Flat points against themselves. BᵀA is singular, and R must not be.
    operation: procrustes
    points: [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    expect: {proper_rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], proper_residual: 0}

  - id: procrustes/flat-mirror
    shows: In space, a half turn mirrors a flat map. The determinant of BᵀA is 0, and does not say so.
    operation: procrustes
    points: [[0, 0, 0], [4, 0, 0], [0, 1, 0]]
    other: [[0, 0, 0], [4, 0, 0], [0, -1, 0]]
    expect: {proper_rotation: [[1, 0, 0], [0, -1, 0], [0, 0, -1]], proper_residual: 0}

  - id: procrustes/opposite
    shows: Points on a line in space against their opposites, which takes a half turn.
    operation: procrustes
    points: [[1, 2, 3], [-2, -4, -6]]
    other: [[-1, -2, -3], [2, 4, 6]]
    expect: {proper_residual: 0}

  - id: procrustes/one-point
    shows: A single pair. Only the difference of their lengths remains.
    operation: procrustes
    points: [[0, 3, 4]]
    other: [[2, 0, 0]]
    expect: {proper_residual: 9}

  - id: procrustes/flat
    shows: Lines and planes in space, turned.
    operation: procrustes
    family: cloud
    axes: [2, second, 0]
    n: 5
    sweep: {turn: [rotation, reflection], second: [0, 1], seed: [1, 2]}

  - id: procrustes/mirrored-cube
    shows: With tied singular values, many rotations are best.
    operation: procrustes
    family: grid
    axes: [2, 2, 2]
    offset: -1/2
    turn: reflection

  - &moved
    id: procrustes/moved
    shows: B has another size and another centre.
    operation: procrustes
    family: cloud
    axes: [3, 2, 1]
    n: 9
    noise: 1/2
    offset: 2
    move: -7
    sweep: {turn: [rotation, reflection], stretch: [1/1000, 3, 1e6]}

  - {<<: *moved, id: procrustes/moved-scales, shows: The shift and the residual have units. The scale has none., turn: reflection, stretch: 3, sweep: {scale: [2^-90, 2^-30, 2^30, 2^90]}}
  - {<<: *moved, id: procrustes/moved-relations, shows: A second call., turn: reflection, stretch: 3, sweep: {relation: [similar, relabelled]}}
  - {id: procrustes/invalid/in-space, shows: A missing value in three dimensions., operation: procrustes, invalid: true, points: [[1, 0, 0], [0, 2, 0]], other: [[1, 0, 0], [0, nan, 0]]}

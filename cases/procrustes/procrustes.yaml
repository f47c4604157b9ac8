# A is the points. B is `other`, or A after `turn` and `noise`.
version: 1
cases:
  - id: procrustes/quarter-turn
    shows: R takes B to A, and not A to B.
    operation: procrustes
    points: &triangle [[1, 0], [0, 2], [-1, -2]]
    other: [[0, 1], [-2, 0], [2, -1]]
    expect: {rotation: [[0, -1], [1, 0]]}

  - id: procrustes/mirror
    shows: Reflections are allowed.
    operation: procrustes
    points: *triangle
    other: [[-1, 0], [0, 2], [1, -2]]
    expect: {rotation: [[-1, 0], [0, 1]]}

  - {id: procrustes/identical, shows: A map against itself., operation: procrustes, points: *triangle, expect: {rotation: [[1, 0], [0, 1]]}}
  - {id: procrustes/one-axis, shows: On a line R is a sign., operation: procrustes, points: [[1], [2], [-3]], other: [[-1], [-1], [2]], expect: {rotation: [[-1]]}}

  - id: procrustes/cloud
    shows: Turned clouds, exact and noisy.
    operation: procrustes
    family: cloud
    axes: [3, 2, 1]
    sweep: {turn: [rotation, reflection], n: [4, 15, 200], noise: [0, 1e-6, 1]}

  - id: procrustes/off-centre
    shows: The maps are not centred first, unless that is declared.
    operation: procrustes
    points: [[5, 5], [6, 5], [5, 7], [8, 9]]
    other: [[-3, 4], [-2, 4], [-3, 6], [0, 8]]

  - id: procrustes/rank-deficient
    shows: Collinear or planar points leave part of R free.
    operation: procrustes
    family: cloud
    axes: [2, second, 0, 0]
    n: 8
    sweep: {turn: [rotation, reflection], second: [0, 1]}

  - id: procrustes/thin
    shows: A thin axis still fixes its sign. A polar factor from MᵀM loses it.
    operation: procrustes
    family: cloud
    axes: [1, 1/2, 10^-depth]
    n: 10
    turn: reflection
    sweep: {depth: [2, 4, 6, 9]}

  - {id: procrustes/fewer-points-than-axes, shows: Two points in five dimensions., operation: procrustes, family: cloud, axes: [1, 1, 1, 1, 1], n: 2, turn: rotation}
  - {id: procrustes/tied, shows: Tied singular values., operation: procrustes, family: polygon, n: 6, turn: reflection}
  - {id: procrustes/duplicates, shows: Coincident points., operation: procrustes, points: *triangle, copies: 4, turn: rotation}
  - {id: procrustes/zeros, shows: Any orthogonal matrix is right., operation: procrustes, points: *triangle, other: [[0, 0], [0, 0], [0, 0]]}

  - &noisy
    id: procrustes/scales
    shows: The answer must not depend on the units.
    operation: procrustes
    family: cloud
    axes: [1, 1/2]
    n: 7
    turn: rotation
    noise: 1/10
    sweep: {scale: [2^-600, 2^-400, 2^-98, 2^-30, 2^30, 2^98, 2^400, 2^600]}

  - {<<: *noisy, id: procrustes/layout, shows: Other memory layouts., sweep: {layout: [fortran, strided, readonly]}}
  - {<<: *noisy, id: procrustes/relations, shows: A second call with slightly different or reordered maps., sweep: {relation: [similar, relabelled]}}
  - {id: procrustes/invalid/rows, shows: The maps differ in size., operation: procrustes, invalid: true, points: *triangle, other: [[0, 1], [1, 0]]}
  - {id: procrustes/invalid/nan, shows: A missing value., operation: procrustes, invalid: true, points: *triangle, other: [[0, 1], [nan, 0], [2, 2]]}

version: 1
cases:
  - id: features/cloud
    shows: Points whose principal axes are not the coordinate axes.
    operation: features
    family: cloud
    axes: [4, 2, 1, 1/2]
    turn: rotation
    sweep: {n: [2, 3, 5, 12, 30, 120], k: [1, 2, 4, 5]}

  - id: features/wide
    shows: More features than points.
    operation: features
    family: counts
    levels: 40
    sweep: {n: [3, 8], k: [2, n-1]}

  - id: features/far-origin
    shows: Forming XᵀX before centring cancels every digit when the origin is far away.
    operation: features
    family: cloud
    axes: [2, 1, 1/2]
    turn: rotation
    sweep: {n: [10, 40], offset: [10, 1e3, 1e5, 1e7, 1e9]}

  - id: features/thin
    shows: An axis that thins down to rounding.
    operation: features
    family: cloud
    axes: [1, 10^-depth]
    turn: rotation
    n: 10
    sweep: {depth: 1..9}

  - id: features/small-feature
    shows: A feature in much smaller units than the others still has its axis.
    operation: features
    family: cloud
    axes: [1, 10^-depth]
    n: 10
    sweep: {depth: 3..6}

  - id: features/tied
    shows: Tied variances.
    operation: features
    family: polygon
    sweep: {n: [3, 6, 11], k: [1, 2]}

  - id: features/constant-column
    shows: A feature that does not vary.
    operation: features
    points: [[1, 7, 0], [2, 7, 5], [4, 7, 1], [8, 7, 3]]
    sweep: {k: [2, 3]}

  - {id: features/coincident, shows: All points coincide., operation: features, points: [[1, 2], [1, 2], [1, 2]], k: 1}

  - id: features/scales
    shows: The answer must not depend on the units.
    operation: features
    family: cloud
    axes: [0.3, 0.2]
    turn: rotation
    n: 12
    sweep: {scale: [2^-600, 2^-400, 2^-98, 2^-40, 2^-20, 2^-10, 2^20, 2^98, 2^400, 2^600]}

  - id: features/types
    shows: Integer and single-precision points.
    operation: features
    family: counts
    levels: 6
    n: 9
    sweep: {dtype: [uint8, int16, int64, float32]}

  - id: features/layout
    shows: A table that is not symmetric shows a mix-up of rows and columns.
    operation: features
    family: cloud
    axes: [3, 2, 1]
    n: 7
    sweep: {layout: [fortran, strided, readonly]}

  - id: features/relations
    shows: A second call with the same, slightly different or reordered points.
    operation: features
    family: cloud
    axes: [3, 2, 1]
    n: 8
    sweep: {relation: [repeated, similar, relabelled]}

  - {id: features/invalid/nan, shows: A missing value., operation: features, invalid: true, points: [[0, 1], [nan, 2], [3, 5]]}
  - {id: features/invalid/one-point, shows: A single point., operation: features, invalid: true, points: [[1, 2]], k: 1}
  - {id: features/invalid/k-zero, shows: No axis is asked for., operation: features, invalid: true, points: [[0, 1], [1, 2], [3, 5]], k: 0}

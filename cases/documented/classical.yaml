# Worked examples of classical MDS, each with its exact answer.
# Lists of distances run in the order 12, 13, ..., 23, ...
version: 1
cases:
  - id: documented/collinear
    shows: Three points on a line, with every step of the double centring.
    source: &lesson The GuitarAlchemist lesson on classical MDS
    distances: [1, 3, 2]
    k: 1
    expect:
      row_means: [10/3, 5/3, 13/3]
      grand_mean: 28/9
      gram:
        - [16/9, 4/9, -20/9]
        - [4/9, 1/9, -5/9]
        - [-20/9, -5/9, 25/9]
      eigenvalues: [14/3, 0, 0]
      coordinates: [[-4/3], [-1/3], [5/3]]
      euclidean: true
      rank: 1

  - id: documented/two-points
    shows: The smallest valid table.
    source: *lesson
    distances: [4]
    k: 1
    expect:
      gram: [[4, -4], [-4, 4]]
      eigenvalues: [8, 0]
      coordinates: [[-2], [2]]

  - id: documented/cross
    shows: Centred points on their own axes come back, up to the signs of the columns.
    source: *lesson
    points: &cross [[2, 0], [-2, 0], [0, 1], [0, -1]]
    sweep: {operation: [classical, features]}
    expect:
      eigenvalues: [8, 2, 0, 0]
      variances: [8/3, 2/3]
      coordinates: *cross

  - id: documented/unit-square
    shows: Two tied eigenvalues, so every rotation is right.
    source: *lesson
    distances: &square [1, sqrt(2), 1, 1, sqrt(2), 1]
    expect:
      eigenvalues: [1, 1, 0, 0]
      distances: *square
      euclidean: true
      rank: 2

  - id: documented/coplanar
    shows: Points in space that lie in a plane need only two axes.
    source: *lesson
    points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [1/2, 1/2, 0]]
    sweep: {operation: [classical, features]}
    expect: {rank: 2, strain: 0, mean_distance_error: 0}

  - id: documented/c4
    shows: A metric that is not Euclidean. A third axis does not help.
    source: *lesson
    graph: &c4 [[0, 1], [1, 2], [2, 3], [3, 0]]
    sweep: {k: [2, 3]}
    expect: &c4-answer
      gram:
        - [3/4, 1/4, -5/4, 1/4]
        - [1/4, 3/4, 1/4, -5/4]
        - [-5/4, 1/4, 3/4, 1/4]
        - [1/4, -5/4, 1/4, 3/4]
      eigenvalues: [2, 2, 0, -1]
      triangle_inequality: true
      euclidean: false
      witness: [1, -1, 1, -1]
      distances: [sqrt(2), 2, sqrt(2), sqrt(2), 2, sqrt(2)]
      strain: 1
      mardia: 4/5
      mean_distance_error: 2*(sqrt(2)-1)/3

  - id: documented/manhattan-square
    shows: The unit square under Manhattan distance is the 4-cycle.
    source: *lesson
    points: &corners [[0, 0], [1, 0], [1, 1], [0, 1]]
    metric: manhattan
    expect: *c4-answer

  - id: documented/star
    shows: A tree that is not Euclidean. The centre alone is a witness, since its diagonal entry is negative.
    source: *lesson
    graph: &star [[0, 1], [0, 2], [0, 3]]
    sweep: {k: [2, 3]}
    expect:
      gram:
        - [-3/16, 1/16, 1/16, 1/16]
        - [1/16, 21/16, -11/16, -11/16]
        - [1/16, -11/16, 21/16, -11/16]
        - [1/16, -11/16, -11/16, 21/16]
      eigenvalues: [2, 2, 0, -1/4]
      euclidean: false
      witness: [1, 0, 0, 0]
      distances: [2/sqrt(3), 2/sqrt(3), 2/sqrt(3), 2, 2, 2]
      mardia: 16/17
      mean_distance_error: (2/sqrt(3)-1)/2

  - id: documented/six-cycle
    shows: The fifth eigenvalue is negative, so the fifth column is zero.
    source: *lesson
    graph: [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0]]
    k: 5
    expect:
      eigenvalues: [6, 6, 3/2, 0, -2, -2]
      column_norms: [sqrt(6), sqrt(6), sqrt(3/2), 0, 0]

  - id: documented/scaled-square
    shows: The answer must not depend on the units.
    source: *lesson
    distances: *square
    sweep: &small {scale: [2^-19, 2^-20, 2^-21]}
    expect: &scaled-square
      eigenvalues: [scale^2, scale^2, 0, 0]
      distances: [scale, sqrt(2)*scale, scale, scale, sqrt(2)*scale, scale]

  - id: documented/scaled-corners
    shows: The same small squares, given by their corners.
    source: *lesson
    operation: features
    points: *corners
    sweep: *small
    expect: *scaled-square

  - id: documented/smith
    shows: Classical MDS of Euclidean distances gives the PCA scores.
    source: Lindsay I. Smith, A tutorial on Principal Components Analysis (2002)
    points:
      [[2.5, 2.4], [0.5, 0.7], [2.2, 2.9], [1.9, 2.2], [3.1, 3.0],
       [2.3, 2.7], [2, 1.6], [1, 1.1], [1.5, 1.6], [1.1, 0.9]]
    sweep: {operation: [classical, features]}
    expect:
      variances: [1.28402771, 0.0490834]

  - id: documented/truncation
    shows: Strain counts the discarded eigenvalue 2 and the negative eigenvalue −1.
    source: *lesson
    distances: [sqrt(7), 2, 1, 1, 2, sqrt(7)]
    k: 1
    expect:
      eigenvalues: [5, 2, 0, -1]
      euclidean: false
      strain: 5
      column_norms: [sqrt(5)]

  - id: documented/far-from-euclidean
    shows: With eigenvalues from 40 down to −25, Mardia's fraction in the plane is at most 80/105. This table attains it.
    source: *lesson
    distances: [sqrt(80), sqrt(15), sqrt(15), sqrt(15), sqrt(15), sqrt(80)]
    expect:
      eigenvalues: [40, 40, 0, -25]
      mardia: 80/105

  - id: documented/c4-gram
    shows: An eigensolver must keep the negative eigenvalue.
    source: *lesson
    operation: eigen
    graph: *c4
    expect: {eigenvalues: [2, 2, 0, -1]}

  - id: documented/star-gram
    shows: An eigensolver must keep a small negative eigenvalue.
    source: *lesson
    operation: eigen
    graph: *star
    expect: {eigenvalues: [2, 2, 0, -1/4]}

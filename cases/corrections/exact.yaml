# Lingoes' and Cailliez's corrections, with their exact answers.
version: 1
edition: 2
cases:
  - id: lingoes/c4
    shows: The 4-cycle becomes a square. Every eigenvalue gains c, but for the constant vector's.
    operation: lingoes
    graph: &c4 [[0, 1], [1, 2], [2, 3], [3, 0]]
    sweep: {k: [2, 3]}
    expect: {constant: 1, eigenvalues: [3, 3, 0, 0], distances: [sqrt(3), sqrt(6), sqrt(3), sqrt(3), sqrt(6), sqrt(3)]}

  - id: cailliez/c4
    shows: The 4-cycle becomes a square.
    operation: cailliez
    graph: *c4
    sweep: {k: [2, 3]}
    expect: {constant: sqrt(2), eigenvalues: [3+2*sqrt(2), 3+2*sqrt(2), 0, 0]}

  - id: lingoes/broken-triangle
    shows: The least constant puts the three objects on a line.
    operation: lingoes
    distances: [1, 3, 1]
    sweep: {k: [1, 2]}
    expect: {constant: 5/6, eigenvalues: [16/3, 0, 0]}

  - id: cailliez/broken-triangle
    shows: The least constant puts the three objects on a line.
    operation: cailliez
    distances: [1, 3, 1]
    sweep: {k: [1, 2]}
    expect: {constant: 1, eigenvalues: [8, 0, 0], distances: [2, 4, 2]}

  - id: corrections/rectangle
    shows: A Euclidean table needs no constant. Cailliez's is then a double root, and may have half its digits.
    points: [[0, 0], [3, 0], [3, 4], [0, 4]]
    sweep: {operation: &both [lingoes, cailliez], k: [1, 2, 3]}
    expect: {constant: 0, eigenvalues: [16, 9, 0, 0]}

  - id: corrections/two-points
    shows: The smallest valid table.
    distances: [4]
    k: 1
    sweep: {operation: *both}
    expect: {constant: 0, coordinates: [[2], [-2]]}

  - id: corrections/triangle
    shows: A table of full rank would stay Euclidean with a negative constant, which is not the least.
    distances: [3, 4, 5]
    sweep: {operation: *both}
    expect: {constant: 0, distances: [3, 4, 5]}

  - id: lingoes/twins
    shows: A dissimilarity of 0 off the diagonal is corrected like any other.
    operation: lingoes
    distances: [0, 1, 2]
    k: 1
    expect: {rank: 1, euclidean: true}

  - id: cailliez/twins
    shows: A dissimilarity of 0 off the diagonal is corrected like any other.
    operation: cailliez
    distances: [0, 1, 2]
    k: 1
    expect: {constant: 1, distances: [1, 2, 3]}

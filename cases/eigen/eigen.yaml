# Apart from `matrix`, each input stands for its Gram matrix.
version: 1
cases:
  - id: eigen/indefinite
    shows: Distinct eigenvalues of both signs.
    operation: eigen
    family: ratings
    levels: 9
    sweep: {n: [2, 3, 5, 8, 9, 17, 33, 70]}

  - id: eigen/tied
    shows: Vectors inside a tie must still be orthogonal.
    operation: eigen
    scale: 1/3
    sweep: {family: [simplex, cycle, bipartite], n: [4, 7, 12, 26]}

  - id: eigen/clustered
    shows: Near-ties down to rounding.
    operation: eigen
    family: simplex
    n: 10
    noise: 10^-depth
    sweep: {depth: [3, 6, 9, 12, 15]}

  - id: eigen/graded
    shows: Eigenvalues over fifteen decades.
    operation: eigen
    family: spectrum
    spectrum: [1, 1e-3, 1e-6, 1e-9, 1e-12, 1e-15]
    n: 8

  - id: eigen/opposite
    shows: Eigenvalues of equal size and opposite sign, on a zero diagonal.
    operation: eigen
    matrix: [[0, 1], [1, 0]]
    expect: {eigenvalues: [1, -1]}

  - id: eigen/tridiagonal
    shows: A matrix with a closed-form spectrum.
    operation: eigen
    matrix: &tridiagonal [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]
    expect: {eigenvalues: [2 + sqrt(2), 2, 2 - sqrt(2)]}

  - id: eigen/weak-coupling
    shows: A tiny entry off the diagonal splits a tie, and must not be taken for zero.
    operation: eigen
    matrix: [[1, 10^-depth], [10^-depth, 1]]
    sweep: {depth: [6, 8, 10, 11, 12]}

  - {id: eigen/diagonal, shows: Nothing to rotate., operation: eigen, matrix: [[1, 0, 0], [0, -3, 0], [0, 0, 2]]}
  - {id: eigen/zeros, shows: Any orthonormal basis is right., operation: eigen, matrix: [[0, 0], [0, 0]]}
  - {id: eigen/one-by-one, shows: The smallest matrix., operation: eigen, matrix: [[-5]]}

  - id: eigen/scales
    shows: The answer must not depend on the units.
    operation: eigen
    matrix: *tridiagonal
    sweep: {scale: [2^-600, 2^-400, 2^-98, 2^-60, 2^-40, 2^-20, 2^40, 2^98, 2^400, 2^600]}

  - id: eigen/relations
    shows: A second call with a slightly different or a reordered matrix.
    operation: eigen
    family: tree
    n: 6
    sweep: {relation: [similar, relabelled]}

  - {id: eigen/one-ulp, shows: Asymmetry in the last bit., operation: eigen, matrix: *tridiagonal, nudge: 1}
  - {id: eigen/invalid/asymmetric, shows: Not symmetric., operation: eigen, invalid: true, matrix: [[1, 2], [3, 4]]}
  - {id: eigen/invalid/not-square, shows: Not square., operation: eigen, invalid: true, matrix: [[1, 2, 3], [2, 1, 4]]}
  - {id: eigen/invalid/nan, shows: Not finite., operation: eigen, invalid: true, matrix: [[1, nan], [nan, 1]]}

version: 1
edition: 2
cases:
  - id: procrustes/swapped-axes
    shows: BᵀA is symmetric with a positive diagonal, and yet the maps are not aligned.
    operation: procrustes
    points: [[2, 1], [1, 2], [-3, -3]]
    other: [[1, 2], [2, 1], [-3, -3]]

# One flaw a case. A check with an absolute tolerance misses the flaw at the small scale.
version: 1
cases:
  - &flawed
    id: invalid/negative
    shows: One negative pair.
    invalid: true
    points: [[0, 0], [3, 0], [3, 4], [0, 4], [1, 1]]
    cells: [[1, 3, -5], [3, 1, -5]]
    sweep: {scale: [1, 2^-40, 2^-90]}

  - {<<: *flawed, id: invalid/upper-differs, shows: The upper triangle differs., cells: [[1, 3, 6]]}
  - {<<: *flawed, id: invalid/lower-differs, shows: The lower triangle differs., cells: [[3, 1, 6]]}
  - {<<: *flawed, id: invalid/slightly-asymmetric, shows: Asymmetry of one part in a thousand., cells: [[1, 3, 5.005]]}
  - {<<: *flawed, id: invalid/diagonal, shows: The last diagonal entry is not 0., cells: [[4, 4, 1]]}
  - {<<: *flawed, id: invalid/nan, shows: A missing pair., cells: [[1, 3, nan], [3, 1, nan]]}
  - {<<: *flawed, id: invalid/infinite, shows: An unreachable pair., cells: [[1, 3, inf], [3, 1, inf]]}

  - id: invalid/similarities
    shows: A table of correlations is not a table of distances.
    invalid: true
    table: [[1, 0.8, 0.3], [0.8, 1, 0.5], [0.3, 0.5, 1]]

  - id: invalid/one-triangle
    shows: Only the lower triangle is filled in.
    invalid: true
    table: [[0, 0, 0], [3, 0, 0], [4, 5, 0]]

  - {id: invalid/wide, shows: Three rows and four columns., invalid: true, table: [[0, 3, 4, 1], [3, 0, 5, 1], [4, 5, 0, 1]]}
  - {id: invalid/tall, shows: Points given in place of a table., invalid: true, table: [[0, 0], [3, 0], [3, 4]], k: 1}
  - {id: invalid/empty, shows: No objects., invalid: true, table: [], k: 1}
  - {id: invalid/one-object, shows: A single object has no distances., invalid: true, table: [[0]], k: 1}
  - {id: invalid/k, shows: k must be at least 1., invalid: true, distances: [3, 4, 5], sweep: {k: [0, -1]}}

# Each case makes two calls in a row to one process.
version: 1
cases:
  - id: relations/cloud
    shows: A second call with the same, a slightly different or a reordered table.
    family: cloud
    axes: [3, 2, 1]
    sweep: {relation: &relations [repeated, similar, relabelled], n: [3, 6, 12, 20, 40], k: [2, 3]}

  - id: relations/ratings
    shows: The same relations on a table that is not Euclidean.
    family: ratings
    levels: 7
    sweep: {relation: *relations, n: [5, 10, 18]}

  - id: relations/tied
    shows: The same relations where a tie crosses the cut.
    family: cycle
    k: 1
    sweep: {relation: *relations, n: [5, 8]}

  - id: relations/large
    shows: A solver with a random start should still repeat itself.
    family: cycle
    n: 201
    k: 1
    relation: repeated

  - id: relations/rescaled
    shows: The same table in other units, straight afterwards.
    family: tree
    n: 9
    relation: rescaled
    sweep: {factor: [2^-90, 2^-40, 2^-20, 2^-1, 2^1, 2^20, 2^40, 2^90]}

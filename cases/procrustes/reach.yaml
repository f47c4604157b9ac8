version: 1
edition: 2
cases:
  - id: procrustes/many-columns
    shows: Every column counts, with more points than columns and with fewer.
    operation: procrustes
    family: returns
    levels: 70
    turn: reflection
    noise: 1/200
    sweep: {n: [20, 90]}

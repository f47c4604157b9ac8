version: 1
edition: 2
cases:
  - id: features/many-columns
    shows: Every column counts, also where there are far more of them than points.
    operation: features
    family: genotypes
    levels: 1000
    sweep: {n: [12, 130]}

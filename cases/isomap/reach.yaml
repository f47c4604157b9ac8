version: 1
edition: 2
cases:
  - id: isomap/long-paths
    shows: Paths of up to 150 edges.
    operation: isomap
    family: polygon
    n: 301
    neighbours: 2

  - id: isomap/many-columns
    shows: Every column counts in the search for neighbours.
    operation: isomap
    family: returns
    n: 70
    neighbours: 8
    sweep: {levels: [30, 300]}

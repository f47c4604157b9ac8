# Run with --large. Each answer is known by construction, or is proven at a cost far below that of computing it.
version: 1
edition: 2
large: true
cases:
  - id: large/graded
    shows: Known eigenvalues, past the sizes at which libraries turn to approximate solvers.
    family: spectrum
    spectrum: [8, 4, 2, 1, 1/2, 1/4]
    k: 3
    sweep: {n: [1026, 2049, 5000]}

  - id: large/dominant-negative
    shows: The eigenvalue of largest size is negative.
    family: spectrum
    spectrum: [3, 2, 1, -5]
    rest: 1/10
    sweep: {n: [1500, 3001]}

  - id: large/tie-and-thin
    shows: A tie among the kept axes, and a thin one.
    family: spectrum
    spectrum: [1, 1, 1e-6]
    k: 3
    n: 2001

  - id: large/many-axes
    shows: Twelve axes of a table in small units.
    family: spectrum
    spectrum: [14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]
    k: 12
    n: 1200
    scale: 1e-3

  - {id: large/variants, shows: "Corrections, weights and new objects on a large table.", family: roads, n: 1027, sweep: {operation: [lingoes, cailliez, weighted, place]}}
  - {id: large/features, shows: More rows than a batch holds., operation: features, family: cloud, axes: [4, 2, 1, 1/2], offset: -7, sweep: {n: [1026, 5000]}}
  - {id: large/eigen, shows: Eigenvalues of both signs., operation: eigen, family: spectrum, spectrum: [3, 2, 1, -5], rest: 1/10, n: 1026}
  - {id: large/isotonic, shows: A long series of both signs., operation: isotonic, family: series, levels: 1000, offset: -400, n: 5000}
  - {id: large/procrustes, shows: A mirrored map with noise., operation: procrustes, family: cloud, axes: [3, 2, 1], turn: reflection, noise: 1/10, n: 5000}

  - id: large/stress
    shows: From near a perfect map, the method gets near it.
    family: cloud
    axes: [3, 2]
    n: 1026
    best: points
    init: best
    jitter: 0.5
    max_iter: 100
    sweep: {operation: [metric, nonmetric]}

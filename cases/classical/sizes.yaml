# Libraries change solver at round sizes: scikit-learn's KernelPCA past 200, others past 500 or 1,000.
version: 1
cases:
  - id: sizes/dominant-negative
    shows: A solver for large tables that picks by magnitude takes the negative eigenvalue.
    family: bipartite
    noise: 1/10
    sweep: {n: [50, 51, 100, 101, 128, 129, 200, 201, 256, 257, 500, 501, 1000, 1001]}

  - id: sizes/tied-pairs
    shows: A Lanczos solver can miss the second of two tied eigenvalues.
    family: cycle
    k: 3
    sweep: {n: [50, 51, 64, 65, 100, 101, 128, 129, 200, 201, 500, 501]}

  - id: sizes/near-tie-and-thin
    shows: A near-tie at the top, and a thin third axis that a loose solver loses.
    family: spectrum
    spectrum: [1 + 1e-4, 1, 1e-6]
    k: 3
    sweep: {n: [50, 51, 100, 101, 200, 201, 256, 257, 501, 1025]}

  - id: sizes/slow-decay
    shows: A full spectrum that decays slowly defeats a randomised solver.
    family: ratings
    levels: 9
    sweep: {n: [50, 51, 100, 101, 200, 201, 501]}

  - id: sizes/simplex
    shows: One very large tie.
    family: simplex
    sweep: {n: [128, 129, 200, 201, 257]}

# Every MUST holds from 2^-100 to 2^100. Out to 2^±450 it is a SHOULD, and beyond that a refusal will do.
version: 1
cases:
  - id: scales/square
    shows: The unit square, in units across the range of doubles.
    distances: [1, sqrt(2), 1, 1, sqrt(2), 1]
    sweep:
      scale: &scales
        [2^-1000, 2^-600, 2^-540, 2^-500, 2^-450, 2^-300, 2^-260, 2^-200, 2^-150, 2^-100, 2^-80, 2^-60, 2^-50,
         2^-40, 2^-30, 2^-26, 2^-22, 2^-18, 2^-16, 2^-14, 2^-12, 2^-10, 2^-8, 2^-4, 2^0, 2^4, 2^10, 2^20, 2^30,
         2^40, 2^60, 2^80, 2^100, 2^150, 2^200, 2^260, 2^300, 2^450, 2^500, 2^520, 2^600, 2^1000]

  - id: scales/cloud
    shows: A generic cloud loses digits to an absolute tolerance long before a square does.
    family: cloud
    axes: [0.3, 0.2]
    n: 12
    sweep: {scale: *scales}

  - id: scales/non-euclidean
    shows: Negative eigenvalues, and the signal that they exist, in every unit.
    family: tree
    n: 7
    k: 3
    sweep:
      scale: [2^-400, 2^-99, 2^-60, 2^-40, 2^-20, 2^-14, 2^-10, 2^10, 2^20, 2^40, 2^60, 2^96, 2^400]

  - id: scales/decimal
    shows: Units that are not powers of two, as from nanometres to light years.
    family: cloud
    axes: [3, 2, 1]
    n: 9
    k: 3
    sweep: {scale: [1e-27, 1e-15, 1e-12, 1e-9, 1e-6, 1e-4, 1e-3, 1e-2, 1e3, 1e6, 1e9, 1e16, 1e27]}

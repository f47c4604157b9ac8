version: 1
edition: 2
cases:
  - id: spectra/many-negative
    shows: Thirty negative eigenvalues outweigh the second and third positive ones, so spare vectors do not help.
    family: spectrum
    spectrum: [9, 1.5, 1.2, -2, -2.005, -2.01, -2.015, -2.02, -2.025, -2.03, -2.035, -2.04, -2.045, -2.05, -2.055, -2.06,
               -2.065, -2.07, -2.075, -2.08, -2.085, -2.09, -2.095, -2.1, -2.105, -2.11, -2.115, -2.12, -2.125, -2.13, -2.135, -2.14, -2.145]
    rest: 1
    k: 3
    sweep: {n: [260, 520]}

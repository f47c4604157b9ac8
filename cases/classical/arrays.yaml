# Sent only to adapters that can pass on the type or layout.
version: 1
cases:
  - id: arrays/integers
    shows: Squares and their sums overflow the small integer types.
    family: ratings
    levels: 120
    n: 9
    sweep: {dtype: [int8, uint8, int16, uint16, int32, uint32, int64, uint64], k: [2, 4]}

  - id: arrays/single
    shows: Single-precision input is judged to single precision.
    family: cloud
    axes: [3, 2, 1]
    dtype: float32
    sweep: {n: [4, 9, 20], scale: [2^-30, 1, 2^30], k: [2, 3]}

  - id: arrays/single-non-euclidean
    shows: Negative eigenvalues in single precision.
    family: cycle
    dtype: float32
    sweep: {n: [4, 6, 11], k: [2, 3]}

  - id: arrays/layout
    shows: The same table in column order, as a view with gaps, and read-only.
    family: tree
    sweep: {layout: [fortran, strided, readonly], n: [3, 8, 17, 40]}

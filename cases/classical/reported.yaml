# Inputs that exposed faults in released libraries.
version: 1
cases:
  - id: reported/rectangle
    shows: Distinct eigenvalues that are not 1, so unscaled axes and a misordered spectrum show.
    source: &reports Public bug reports on MDS libraries
    points: &rectangle [[0, 0], [3, 0], [3, 4], [0, 4]]
    sweep: {k: 1..4}
    expect: {eigenvalues: [16, 9, 0, 0], rank: 2}

  - id: reported/rectangle-share
    shows: The first axis explains 16/25 under every convention.
    source: *reports
    points: *rectangle
    k: 1
    scale: 2
    expect: {mardia: 16/25}

  - id: reported/c4-share
    shows: The first axis explains 2/3, 1/2 or 2/5 by convention, whatever k is.
    source: *reports
    family: cycle
    n: 4
    sweep: {k: [1, 4]}

  - id: reported/triangle
    shows: A triangle violation. The second column is zero, absent or refused, and never NaN.
    source: *reports
    distances: [1, 3, 1]
    sweep: {k: 1..3}
    expect: {eigenvalues: [9/2, 0, -5/6], triangle_inequality: false, euclidean: false}

  - id: reported/one-two-eight
    shows: The negative eigenvalue is large enough to pass for a second axis.
    source: *reports
    distances: [1, 8, 2]
    sweep: {k: 1..2}

  - id: reported/k44
    shows: The eigenvalue of largest magnitude is negative.
    source: *reports
    family: bipartite
    n: 8
    sweep: {k: 1..7}
    expect: {eigenvalues: [2, 2, 2, 2, 2, 2, 0, -4]}

  - id: reported/six-cycle
    shows: The third axis has the eigenvalue 3/2, although −2 is larger in magnitude.
    source: *reports
    family: cycle
    n: 6
    sweep: {k: 1..4}

  - id: reported/rank-one
    shows: A single positive eigenvalue.
    source: *reports
    points: [[0], [1], [3]]
    sweep: {k: 1..2}

  - id: reported/collinear-four
    shows: Axes beyond the rank have eigenvalues that rounding can make negative.
    source: *reports
    points: [[0], [1], [4], [8]]
    sweep: {k: 1..3}

  - id: reported/zeros
    shows: All objects coincide, so B = 0. The map is a single point, or is refused.
    source: *reports
    distances: [0, 0, 0]
    sweep: {k: 1..2}
    expect: {eigenvalues: [0, 0, 0], rank: 0}

  - id: reported/close-pair
    shows: An eigenvalue of 5e-9 falls under a common absolute cut-off.
    source: *reports
    distances: [1e-4]
    k: 1
    expect: {coordinates: [[1e-4/2], [-1e-4/2]]}

  - id: reported/small-rectangle
    shows: Small units.
    source: *reports
    points: *rectangle
    sweep: {scale: [1e-3, 1e-5, 1e-8]}

  - id: reported/eight-points
    shows: Large units make rounding noise exceed an absolute cut-off. The rank stays 2.
    source: *reports
    points: &p8 [[0, 0], [8, 1], [2, 6], [12, 6], [5, 15], [15, 4], [9, 18], [20, 13]]
    sweep: {scale: [1, 1e6], k: [2, 3]}
    expect: {rank: 2}

  - id: reported/eight-points-single
    shows: Rounding to single precision does not raise the rank.
    source: *reports
    points: *p8
    dtype: float32
    sweep: {k: [2, 3]}

  - id: reported/sixteen-in-a-byte
    shows: 16² is 0 in eight bits.
    source: *reports
    distances: [16]
    k: 1
    sweep: {dtype: [uint8, int8]}

  - id: reported/int16
    shows: Squares that overflow 16 bits.
    source: *reports
    distances: [100, 300, 200]
    k: 1
    sweep: {dtype: [int16, uint16]}

  - id: reported/int32
    shows: A square that overflows 32 bits.
    source: *reports
    distances: [50000]
    k: 1
    dtype: int32

  - id: reported/int64
    shows: Squares that overflow 64 bits.
    source: *reports
    points: *rectangle
    scale: 1e9
    sweep: {dtype: [int64, uint64]}

  - id: reported/one-ulp
    shows: Asymmetry in the last bit is rounding, and should be accepted.
    source: *reports
    points: *rectangle
    nudge: 1
    sweep: {scale: [1, 2^-40, 2^40]}

  - id: reported/ten-percent
    shows: Real asymmetry should be refused at every scale.
    source: *reports
    invalid: true
    points: *rectangle
    cells: [[0, 1, 3.3]]
    sweep: {scale: [1, 2^-40, 2^40]}

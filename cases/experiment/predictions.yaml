# What a lesson predicted about IX from reading its source. docs/experiment.md explains the format.
# These are predictions of behaviour, and some of that behaviour is wrong.
#
# Where the lesson gives no tolerance, an exact figure has 1e-12, and a figure given as "about" has half
# a unit in its last digit.
version: 1
source: the GuitarAlchemist lesson on classical MDS, from reading IX at commit e35138b9
steps:
  - title: Euclidean tables
    predictions:
      - claim: The collinear points come back as ±(−4/3, −1/3, 5/3).
        cases: [documented/collinear]
        quantity: coordinates
        value: [[-4/3], [-1/3], [5/3]]
        tolerance: 1e-12
      - claim: The four points of the cross come back, up to the signs of the columns.
        cases: ["documented/cross[classical]"]
        quantity: coordinates
        value: [[2, 0], [-2, 0], [0, 1], [0, -1]]
        tolerance: 1e-12

  - title: PCA
    predictions:
      - claim: Smith's points give the scores from the SVD of the centred data, up to signs.
        cases: ["documented/smith[features]"]
        quantity: error_against_pca
        value: 0
        tolerance: 1e-12

  - title: The unit square
    predictions:
      - claim: The mean distance error is below 1e-15.
        cases: [documented/unit-square]
        quantity: mean_distance_error
        value: 0
        tolerance: 1e-15
      - claim: The mean distance error is about 1.5e-16.
        cases: [documented/unit-square]
        quantity: mean_distance_error
        value: 1.5e-16
        tolerance: 0.05e-16

  - title: Graphs
    predictions:
      - claim: The Gram matrix of C4 has the eigenvalues 2, 2, 0, −1.
        cases: [documented/c4-gram]
        quantity: eigenvalues
        value: [2, 2, 0, -1]
        tolerance: 1e-12
      - claim: C4 becomes a square of side √2.
        cases: &c4 ["documented/c4[k=2]", "documented/c4[k=3]"]
        quantity: distances
        value: [sqrt(2), 2, sqrt(2), sqrt(2), 2, sqrt(2)]
        tolerance: 1e-12
      - claim: C4 has a mean distance error of about 0.276.
        cases: *c4
        quantity: mean_distance_error
        value: 0.276
        tolerance: 0.0005
      - claim: The Gram matrix of the star has the eigenvalues 2, 2, 0, −1/4.
        cases: [documented/star-gram]
        quantity: eigenvalues
        value: [2, 2, 0, -1/4]
        tolerance: 1e-12
      - claim: The star's leaves lie 2/√3, about 1.155, from its centre, and 2 apart.
        cases: &star ["documented/star[k=2]", "documented/star[k=3]"]
        quantity: distances
        value: [2/sqrt(3), 2/sqrt(3), 2/sqrt(3), 2, 2, 2]
        tolerance: 1e-12
      - claim: The star has a mean distance error of about 0.077.
        cases: *star
        quantity: mean_distance_error
        value: 0.077
        tolerance: 0.0005
      - claim: The map of the 6-cycle has the eigenvalues 6, 6, 3/2, 0, 0.
        cases: [documented/six-cycle]
        quantity: column_squares
        value: [6, 6, 3/2, 0, 0]
        tolerance: 1e-12
      - claim: The fifth column of that map is all zeros.
        cases: [documented/six-cycle]
        quantity: last_column
        value: [0, 0, 0, 0, 0, 0]
        tolerance: 0

  - title: Invalid tables
    predictions:
      - claim: A negative table, a valid one and an asymmetric one are all accepted, and give ±0.5.
        cases: [documented/invalid/negative, documented/invalid/control, documented/invalid/asymmetric]
        quantity: coordinates
        value: [[1/2], [-1/2]]
        tolerance: 1e-12

  - title: Small scales
    predictions:
      - claim: The square of side s = 2^-19 is recovered. Its mean distance error, in units of s, is 0.
        cases: ["documented/scaled-square[2^-19]", "documented/scaled-corners[2^-19]"]
        quantity: mean_distance_error
        value: 0
        tolerance: 1e-12
      - claim: Below that, two corners sit at the origin and two lie s/√2 from it (in units of s).
        cases: &collapsed
          - documented/scaled-square[2^-20]
          - documented/scaled-square[2^-21]
          - documented/scaled-corners[2^-20]
        quantity: radii
        value: [0, 0, 1/sqrt(2), 1/sqrt(2)]
        tolerance: 1e-12
      - claim: The mean distance error is then 0.5 in units of s.
        cases: *collapsed
        quantity: mean_distance_error
        value: 1/2
        tolerance: 1e-12

collapse:
  claim: The square collapses below the side s = (√2 · 1e-12)^½, about 1.19e-6.
  case: documented/unit-square
  error: 1/4
  between: [2^-40, 1]
  value: sqrt(sqrt(2) * 1e-12)
  tolerance: 0.005e-6

sweep:
  shapes:
    unit square: documented/unit-square
    cloud of 12 points: scales/cloud[2^0]
  exponents:
    - {first: -96, last: 96, step: 8}
    - {first: -32, last: 0, step: 1}

shortcomings:
  - title: Invalid input is accepted.
    requirement: classical.refuses-invalid
    cases: [documented/invalid/negative, documented/invalid/asymmetric, documented/invalid/diagonal]
  - title: Negative eigenvalues are dropped without a signal.
    requirement: classical.signals-non-euclidean
    cases: ["documented/c4[k=2]", "documented/star[k=2]", documented/six-cycle]

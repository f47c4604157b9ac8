version: 1
cases:
  - id: documented/invalid/control
    shows: The valid table that the invalid ones turn into when they are squared or averaged.
    source: &lesson The GuitarAlchemist lesson on classical MDS
    table: [[0, 1], [1, 0]]
    k: 1
    expect: {coordinates: [[1/2], [-1/2]]}

  - &invalid
    id: documented/invalid/negative
    shows: Squaring hides a negative entry.
    source: *lesson
    invalid: true
    table: [[0, -1], [-1, 0]]
    k: 1

  - {<<: *invalid, id: documented/invalid/asymmetric, shows: Averaging hides asymmetry., table: [[0, 0], [2, 0]]}
  - {<<: *invalid, id: documented/invalid/diagonal, shows: An object is not at distance 0 from itself., table: [[1, 2], [2, 0]]}
  - {<<: *invalid, id: documented/invalid/not-square, shows: Two rows and three columns., table: [[0, 1, 2], [1, 0, 3]]}
  - {<<: *invalid, id: documented/invalid/k-zero, shows: No axis is asked for., table: [[0, 1], [1, 0]], k: 0}

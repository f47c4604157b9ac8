version: 1
edition: 2
cases:
  - id: procrustes/many-columns
    shows: Every column counts, with more points than columns and with fewer.
    operation: procrustes
    family: returns
    levels: 70
    turn: reflection
    noise: 1/200
    sweep: {n: [20, 90]}

  - &solid
    id: procrustes/half-turn
    shows: At or near a half turn, a formula for the axis or the quaternion divides by zero.
    operation: procrustes
    points: [[1, 0, 0], [0, 2, 0], [0, 0, 3], [-1, -2, -3]]
    other: [[-1, tilt, 0], [-2 * tilt, -2, 0], [0, 0, 3], [1 + 2 * tilt, 2 - tilt, -3]]
    sweep: {tilt: [0, 1e-3, 1e-6, 1e-9]}

  - <<: *solid
    id: procrustes/half-turn/slanted
    other: [[tilt, 1, 0], [2, -2 * tilt, 0], [0, 0, -3], [-2 - tilt, -1 + 2 * tilt, 3]]

  - <<: *solid
    id: procrustes/slight-turn
    shows: Near no turn at all, the angle from its cosine has half the digits.
    other: [[1, tilt, 0], [-2 * tilt, 2, 0], [0, 0, 3], [-1 + 2 * tilt, -2 - tilt, -3]]
    sweep: {tilt: [1e-3, 1e-6, 1e-9]}

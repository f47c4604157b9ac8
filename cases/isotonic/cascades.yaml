version: 1
edition: 2
cases:
  - id: isotonic/long-cascade
    shows: One value at an end is pooled with hundreds of others, one after another.
    operation: isotonic
    family: ramp
    n: 600
    sweep: {outlier: [-1e6, -5e4, 5e4, 1e6]}

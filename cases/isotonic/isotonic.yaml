# Stated fits follow the default rule, in which tied x values share a value.
version: 1
cases:
  - {id: isotonic/one-violation, shows: Two values are pooled., operation: isotonic, y: [2, 1, 3], expect: {fit: [3/2, 3/2, 3]}}
  - {id: isotonic/sorted, shows: Nothing to pool., operation: isotonic, y: [1, 2, 2, 5], expect: {fit: [1, 2, 2, 5]}}
  - {id: isotonic/reversed, shows: Everything is pooled., operation: isotonic, y: [9, 5, 3, -1], expect: {fit: [4, 4, 4, 4]}}
  - {id: isotonic/one-value, shows: The smallest input., operation: isotonic, y: [7], expect: {fit: [7]}}

  - id: isotonic/cascade
    shows: Pooling the last pair creates a violation further back.
    operation: isotonic
    y: [1, 5, 6, 7, -2]
    expect: {fit: [1, 4, 4, 4, 4]}

  - id: isotonic/unsorted
    shows: The fit comes back in input order.
    operation: isotonic
    x: [30, 10, 40, 20]
    y: [2, 1, 6, 4]
    expect: {fit: [3, 1, 6, 3]}

  - id: isotonic/ties
    shows: Tied x values share a value, and weigh as many as they are.
    operation: isotonic
    x: [1, 1, 1, 2, 3, 3]
    y: [5, 1, 3, 1, 9, 4]
    expect: {fit: [5/2, 5/2, 5/2, 5/2, 13/2, 13/2]}

  - {id: isotonic/all-tied, shows: One x value., operation: isotonic, x: [2, 2, 2], y: [3, 1, 8], expect: {fit: [4, 4, 4]}}
  - {id: isotonic/near-ties, shows: x values one ulp apart are distinct., operation: isotonic, x: [1/4, 1/4 + 2^-54, 2], y: [1, 2, 3]}
  - {id: isotonic/wide-range, shows: Cumulative sums lose small values beside a large one., operation: isotonic, y: [-1e17, 1, 2]}

  - id: isotonic/series
    shows: Noisy series with many ties, or few.
    operation: isotonic
    family: series
    sweep: {n: [5, 12, 40, 300], levels: [3, 20, 1000]}

  - id: isotonic/far-origin
    shows: Small differences between large values.
    operation: isotonic
    family: series
    n: 20
    levels: 50
    sweep: {offset: [1e6, 1e12]}

  - id: isotonic/scales
    shows: The answer must not depend on the units.
    operation: isotonic
    family: series
    n: 10
    levels: 30
    sweep: {scale: [2^-600, 2^-400, 2^-98, 2^-60, 2^-30, 2^30, 2^96, 2^400, 2^600]}

  - id: isotonic/integers
    shows: Means of integers are not integers, and their sums overflow.
    operation: isotonic
    y: [100, 120, 90, 127, 110]
    sweep: {dtype: [int8, int64, float32]}

  - id: isotonic/layout
    shows: Other memory layouts.
    operation: isotonic
    y: [3, 1, 4, 1, 5]
    sweep: {layout: [strided, readonly]}

  - id: isotonic/relations
    shows: A second call with slightly different or reordered values.
    operation: isotonic
    family: series
    n: 12
    levels: 6
    sweep: {relation: [similar, relabelled]}

  - {id: isotonic/invalid/nan, shows: A missing value., operation: isotonic, invalid: true, y: [1, nan, 0]}
  - {id: isotonic/invalid/lengths, shows: x and y differ in length., operation: isotonic, invalid: true, x: [1, 2], y: [3, 1, 2]}

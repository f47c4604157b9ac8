version: 1
cases:
  - id: isomap/hexagon
    shows: With two neighbours, the paths around a hexagon are those of the 6-cycle.
    operation: isomap
    points: [[1, 0], [1/2, sqrt(3)/2], [-1/2, sqrt(3)/2], [-1, 0], [-1/2, -sqrt(3)/2], [1/2, -sqrt(3)/2]]
    neighbours: 2
    sweep: {k: [2, 3, 5]}
    expect: {eigenvalues: [6, 6, 3/2, 0, -2, -2]}

  - id: isomap/line
    shows: On a line the map is exact.
    operation: isomap
    points: [[0], [1], [3]]
    neighbours: 2
    k: 1
    expect: {coordinates: [[-4/3], [-1/3], [5/3]]}

  - id: isomap/lopsided
    shows: Only the first pair is mutual. Each later point chooses the one before, and is not chosen back.
    operation: isomap
    points: [[0, 0], [1, 0], [1, 2], [5, 2], [5, 10]]
    neighbours: 1
    k: 1
    expect: {geodesics: [1, 3, 7, 15, 2, 6, 14, 4, 12, 8], rank: 1}

  - id: isomap/hub
    shows: Three points choose the same neighbour, so paths run against the direction of choice.
    operation: isomap
    points: [[0, 0], [2, 0], [-1, 2], [-1, -3], [1/2, 1/4]]
    sweep: {neighbours: [1, 2]}

  - id: isomap/spiral
    shows: A rolled strip.
    operation: isomap
    family: spiral
    sweep: {n: [20, 45, 90], neighbours: [4, 7], k: [1, 2]}

  - id: isomap/cloud
    shows: From a sparse graph to the complete one, where Isomap is PCA.
    operation: isomap
    family: cloud
    axes: [3, 2, 1]
    n: 12
    sweep: {neighbours: [3, 5, 11], k: [2, 3]}

  - id: isomap/many-axes
    shows: Every feature counts, and k can exceed 3. Libraries search for neighbours otherwise past 15 features.
    operation: isomap
    family: cloud
    axes: [3, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    n: 24
    neighbours: 5
    sweep: {k: [2, 6]}

  - {id: isomap/large, shows: Past the size at which solvers change., operation: isomap, family: spiral, n: 201, neighbours: 6}

  - id: isomap/tied-neighbours
    shows: Either of two equally near points may be chosen.
    operation: isomap
    family: grid
    axes: [2, 3]
    sweep: {neighbours: [2, 4]}

  - id: isomap/duplicates
    shows: An edge of length 0 is still an edge.
    operation: isomap
    points: [[0, 0], [1, 0], [1, 2], [4, 2], [4, 7]]
    copies: 2
    neighbours: 3

  - id: isomap/disconnected
    shows: Unreachable pairs are refused or bridged, and never put at distance 0.
    source: Public bug reports on MDS libraries
    operation: isomap
    points: [[0], [1], [10], [11]]
    neighbours: 1
    k: 1

  - id: isomap/three-islands
    shows: Every two components are bridged.
    operation: isomap
    points: [[0, 0], [1, 0], [10, 1], [11, 3], [3, 20], [4, 22]]
    neighbours: 1

  - &cloud
    id: isomap/scales
    shows: The answer must not depend on the units.
    operation: isomap
    family: cloud
    axes: [1, 1/2, 1/4]
    n: 10
    neighbours: 4
    sweep: {scale: [2^-600, 2^-200, 2^-98, 2^-30, 2^30, 2^97, 2^200, 2^600]}

  - {<<: *cloud, id: isomap/far-origin, shows: Distances from inner products cancel far from the origin., sweep: {offset: [1e4, 1e8]}}
  - {<<: *cloud, id: isomap/relations, shows: A second call with slightly different or reordered points., sweep: {relation: [repeated, similar, relabelled]}}
  - {<<: *cloud, id: isomap/invalid/neighbours, shows: Too few or too many neighbours., invalid: true, neighbours: null, sweep: {neighbours: [0, 10]}}
  - {<<: *cloud, id: isomap/invalid/nan, shows: A missing value., invalid: true, cells: [[2, 1, nan]], sweep: {}}

# Everyday input for the operations other than classical MDS. All of it is generated.
version: 1
edition: 2
cases:
  - id: everyday/stress/abundances
    shows: An ordination of communities, from the library's own start.
    family: counts
    levels: 40
    metric: bray-curtis
    sweep: {operation: [metric, nonmetric], n: [20, 36], k: [2, 3]}

  - id: everyday/stress/strains
    shows: Substitutions per site between close strains.
    family: genotypes
    levels: 60
    metric: manhattan
    scale: 1/16569
    sweep: {operation: [metric, nonmetric], n: [12, 25]}

  - id: everyday/stress/roads
    shows: Road distances in whole kilometres.
    family: roads
    sweep: {operation: [metric, nonmetric], n: [10, 21, 50]}

  - id: everyday/stress/assets
    shows: One minus the correlation between daily returns.
    family: returns
    levels: 120
    metric: correlation
    sweep: {operation: [metric, nonmetric], n: [15, 30]}

  - id: everyday/stress/ratings
    shows: Rated differences on a scale of seven, with many ties.
    family: judgements
    levels: 7
    sweep: {operation: [metric, nonmetric], n: [10, 14, 24]}

  - id: everyday/stress/unrated-pairs
    shows: A tenth of the pairs were not rated.
    family: judgements
    levels: 7
    n: 14
    missing: 1/10
    sweep: {operation: [metric, nonmetric]}

  - id: everyday/features/genotypes
    shows: PCA of genotypes, with more loci than individuals.
    operation: features
    family: genotypes
    levels: 100
    sweep: {n: [16, 40], k: [2, 10], dtype: [int8, float64]}

  - id: everyday/features/returns
    shows: PCA of daily returns.
    operation: features
    family: returns
    levels: 30
    sweep: {n: [20, 150], k: [2, 5]}

  - id: everyday/eigen
    shows: The Gram matrix of a community table, and of correlations.
    operation: eigen
    levels: 40
    family: counts
    sweep: {metric: [bray-curtis, correlation], n: [12, 36, 110]}

  - id: everyday/isomap
    shows: Assets in five sectors, joined by their nearest neighbours.
    operation: isomap
    family: returns
    levels: 6
    sweep: {n: [30, 80], neighbours: [6, 10]}

  - id: everyday/isotonic
    shows: Distances against ratings, as in a Shepard diagram.
    operation: isotonic
    family: series
    sweep: {n: [45, 435], levels: [7, 100]}

  - id: everyday/procrustes
    shows: Two ordinations of the same samples.
    operation: procrustes
    family: cloud
    axes: [0.3, 0.2, 0.1]
    noise: 0.05
    sweep: {n: [20, 150], turn: [rotation, reflection]}

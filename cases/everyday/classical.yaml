# Input as users really bring it, at the sizes and k that they use. All of it is generated.
version: 1
edition: 2
cases:
  - id: everyday/abundances
    shows: Bray–Curtis and Jaccard dissimilarities between communities along a gradient.
    family: counts
    levels: 40
    sweep: {metric: [bray-curtis, jaccard], n: [12, 20, 36, 70, 150], k: [2, 3, 10]}

  - id: everyday/microbiome
    shows: A study with some hundreds of samples.
    family: counts
    levels: 30
    metric: bray-curtis
    sweep: {n: [240, 520], k: [3, 10]}

  - id: everyday/allele-sharing
    shows: The share of alleles that differ, as in a genome-wide study.
    family: genotypes
    levels: 100
    metric: manhattan
    scale: 1/200
    sweep: {n: [16, 40, 90, 210], k: [2, 4, 10]}

  - id: everyday/substitutions-per-site
    shows: Close strains, whose few differences are divided by the length of a genome.
    family: genotypes
    levels: 60
    metric: manhattan
    sweep: {n: [10, 25, 60], k: [2, 3], scale: [1/16569, 1/4641652]}

  - id: everyday/variant-counts
    shows: Numbers of differing sites, in the integer types that they are counted in.
    family: genotypes
    levels: 400
    metric: manhattan
    sweep: {n: [10, 25, 60], dtype: [int16, int32, int64, float64]}

  - id: everyday/roads
    shows: Road distances in whole kilometres and in metres.
    family: roads
    sweep: {n: [8, 21, 50, 120], k: [2, 3], scale: [1, 1000]}

  - id: everyday/road-metres
    shows: Road distances in metres, as the integers that a route planner returns.
    family: roads
    scale: 1000
    sweep: {n: [10, 30], dtype: [int32, int64]}

  - id: everyday/assets
    shows: One minus the correlation between daily returns.
    family: returns
    levels: 120
    metric: correlation
    sweep: {n: [10, 30, 100], k: [2, 3, 5]}

  - id: everyday/assets-printed
    shows: The same, copied from a table with two decimals.
    family: returns
    levels: 120
    metric: correlation
    grain: 1/100
    sweep: {n: [12, 30], k: [2, 3]}

  - id: everyday/ratings
    shows: Rated differences between products or stimuli.
    family: judgements
    sweep: {levels: [5, 7, 100], n: [8, 14, 30], k: [2, 3]}
